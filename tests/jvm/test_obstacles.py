"""A JVM that cannot be had: "auto" does without it, and "jvm" says why."""

import sys

import pytest

from redlib.jvm import runtime
from tests.engines.scripts import run_script

SCRIPT = """
    import os, resource, tempfile
    from redlib import EngineError, Job, Lines, Sum
    from redlib.engines.auto import candidates

    os.environ.pop("REDLIB_JVM_OPTIONS", None)
    os.environ["REDLIB_CACHE"] = "cache"
    candidates.PLAINLY_LARGE["B"] = 1
    with open("ones.txt", "w") as file:
        file.write("1\\n" * 100)
    {obstacle}
    job = Job(lambda line: int(line), Sum())
    print(job.run(Lines("ones.txt")))
    try:
        job.run(Lines("ones.txt"), engine="jvm")
    except EngineError as error:
        print(error)
"""


@pytest.mark.parametrize(
    ("obstacle", "message"),
    [
        ("os.environ['REDLIB_JVM_OPTIONS'] = '-Xmx1x'; os.dup2(1, 2)", "the JVM did not start"),
        ("tempfile.tempdir = 'ones.txt'", "Not a directory"),
        pytest.param(
            "resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))",
            "ulimit -v",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces it"),
        ),
    ],
)
def test_auto_goes_on_in_python(obstacle, message, tmp_path):
    *_, result, error = run_script(SCRIPT.format(obstacle=obstacle), tmp_path).splitlines()
    assert result == "100"
    assert message in error


@pytest.mark.parametrize(
    ("version", "home", "is_old"), [("1.8.0_392", "jre/lib", True), ("17.0.9", "", False)]
)
def test_an_old_java_is_named(version, home, is_old, tmp_path, monkeypatch):
    (tmp_path / "release").write_text(f'IMPLEMENTOR="x"\nJAVA_VERSION="{version}"\n')
    monkeypatch.setattr(runtime, "java_home", lambda: tmp_path / home)
    assert ("too old" in (runtime._obstacle_to_starting() or "")) == is_old


@pytest.mark.parametrize("module", ["numpy", "startup"])
def test_ctrl_c_while_java_is_being_started(module, tmp_path):
    script = f"""
        import signal, sys
        from redlib import Job, Sum

        def interrupt(frame, event, argument):
            starting = frame.f_back and frame.f_back.f_code.co_name == "startJVM"
            is_up = starting and sys.modules["_jpype"].isStarted()
            if frame.f_globals.get("__name__") == {module!r} or is_up:
                sys.setprofile(None)
                signal.raise_signal(signal.SIGINT)

        job = Job(lambda n: n, Sum())
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.setprofile(interrupt)
        try:
            job.run([1], engine="jvm")
        except KeyboardInterrupt:
            print(job.run([1, 2], engine="jvm"))
    """
    assert run_script(script, tmp_path) == "3\n"


def test_two_processes_fill_the_class_cache_at_once(tmp_path):
    script = """
        import os, subprocess, sys
        from redlib import Job, Sum

        os.environ["REDLIB_CACHE"] = "cache"
        twin = None if sys.argv[1:] else subprocess.Popen([sys.executable, __file__, "twin"])
        assert Job(lambda n: n * 3, Sum()).run(range(4), engine="jvm") == 18
        if twin:
            print(twin.wait(), os.listdir("cache"), len(os.listdir("cache/classes")))
    """
    assert run_script(script, tmp_path) == "0 ['classes'] 1\n"

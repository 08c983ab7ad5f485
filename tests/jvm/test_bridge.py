import math
import operator
import pickle
import re
import shutil
import subprocess
import threading
from pathlib import Path

import pytest

from redlib import (
    Aggregation,
    Combine,
    Count,
    DoubleAverage,
    Each,
    EmptyError,
    IntegerSum,
    Job,
    MapUnion,
    Reducible,
    SetUnion,
    Together,
)
from redlib.jvm import JavaReduction, java_class, mirror
from redlib.jvm.runtime import CORE_JAR, java_home

GCD = """
public class Gcd implements redlib.Reduction<Integer> {
    public Integer reduce(Integer a, Integer b) { return b == 0 ? a : reduce(b, a % b); }
    public boolean commutative() { return true; }
}
"""

STRICT = """
public class Strict implements redlib.Reduction<String> {
    public String reduce(String a, String b) {
        if (b.isEmpty()) throw new IllegalArgumentException();
        if (b.startsWith("!")) throw new AssertionError(b);
        return "" + Integer.parseInt(b);
    }
}
"""


class MeanLength(Aggregation):
    def start(self):
        return 0, 0

    def add(self, state, word):
        return state[0] + len(word), state[1] + 1

    def merge(self, first, second):
        return first[0] + second[0], first[1] + second[1]

    def finish(self, state):
        return state[0] / state[1]


def tool(name):
    return shutil.which(name, path=java_home() / "bin")


def java_list(items):
    return java_class("java.util.ArrayList")(list(items))


def java_map(key, value):
    return java_class("java.util.Map").of(key, value)


@pytest.fixture
def pool():
    executor = java_class("java.util.concurrent.Executors").newFixedThreadPool(2)
    yield executor
    executor.shutdownNow()


@pytest.fixture(scope="module")
def user_classes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gcd")
    (folder / "Gcd.java").write_text(GCD)
    (folder / "Strict.java").write_text(STRICT)
    (folder / "META-INF/services").mkdir(parents=True)
    (folder / "META-INF/services/redlib.Reduction").write_text("Gcd\nStrict\n")
    command = [tool("javac"), "-cp", CORE_JAR, "Gcd.java", "Strict.java"]
    subprocess.run(command, cwd=folder, check=True)
    return folder


def test_a_mirror_reduces_java_collections():
    java_set = java_class("java.util.Set").of
    index = mirror(MapUnion(SetUnion()))
    result = index.reduce(java_map("owl", java_set(1)), java_map("owl", java_set(2)))
    assert set(result["owl"]) == {1, 2}
    assert java_list([1, 2, 6]).stream().collect(mirror(DoubleAverage()).collector()) == 3.0


def test_a_mirror_narrows_unless_it_is_wide():
    values = java_list([2**31 - 1, 1])
    with pytest.raises(java_class("java.lang.ArithmeticException")):
        mirror(IntegerSum()).reduceAll(values)
    assert mirror(IntegerSum(), wide=True).reduceAll(values) == 2**31


def test_python_threads_share_a_java_reducible():
    counts = java_class("redlib.Reducible")(mirror(MapUnion(Count())))

    def write():
        java_class("redlib.Reducible")  # Makes the thread detach as it ends.
        for number in range(500):
            counts.add("key", number)

    threads = [threading.Thread(target=write) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert counts.reduce()["key"] == 1500


def test_python_reductions_run_on_java_threads_in_order(pool):
    words = [str(number) for number in range(300)]
    reduction = MapUnion(Together(text=Combine(operator.add), length=MeanLength(), n=Count()))
    result = mirror(reduction).reduceAll(java_list(java_map("k", word) for word in words), pool)
    assert dict(result["k"]) == {"text": "".join(words), "length": 790 / 300, "n": 300}


def test_a_proxy_is_a_java_reduction_of_plain_values():
    gcd = mirror(Combine(math.gcd, commutative=True))
    assert isinstance(gcd, java_class("redlib.Reduction"))
    assert gcd.commutative()
    assert gcd.reduce(12, 18) == 6
    seconds = java_class("java.time.Duration").ofSeconds
    with pytest.raises(java_class("redlib.WrongValueException"), match="cross to Python"):
        gcd.reduce(seconds(1), seconds(2))


def test_a_proxy_shares_saved_state_with_python():
    reduction = Each(MeanLength(), Count())
    python = reduction.accumulator()
    python.add("owl", 0)
    java = mirror(reduction).accumulator(python.to_bytes()).add("heron", 0)
    assert reduction.accumulator(bytes(java.toBytes())).result() == (4.0, 2)


def test_a_proxy_passes_errors_on(pool):
    with pytest.raises(ZeroDivisionError):
        mirror(Combine(operator.floordiv)).reduceAll(java_list([1, 0]), pool)
    with pytest.raises(java_class("redlib.EmptyException")):
        mirror(Combine(max)).reduceAll(java_list([]))


def test_a_java_reduction_nests_pickles_and_is_shared(user_classes):
    gcd = JavaReduction(" Gcd( ) ", user_classes)
    assert (gcd.reduce(12, 18), gcd.commutative, gcd.class_path) == (6, True, (str(user_classes),))
    assert pickle.loads(pickle.dumps(gcd)) == gcd
    assert repr(MapUnion(gcd)) == "MapUnion(Gcd())"
    shared = Reducible(MapUnion(gcd))
    shared.add_all([("a", 12), ("a", 18), ("b", 5)])
    assert pickle.loads(pickle.dumps(shared.drain_accumulator())).result() == {"a": 6, "b": 5}


def test_a_class_comes_from_the_path_that_is_given(user_classes, tmp_path):
    copies = [shutil.copytree(user_classes, tmp_path / name) for name in "abc"]
    for folder in [*copies, copies[0], user_classes]:
        assert JavaReduction("Gcd()", folder).class_path == (str(folder),)


def test_another_version_of_a_class_is_refused(user_classes, tmp_path):
    JavaReduction("Gcd()", user_classes)
    other = shutil.copytree(user_classes, tmp_path / "other")
    (other / "Gcd.java").write_text(GCD.replace("return true", "return false"))
    subprocess.run([tool("javac"), "-cp", CORE_JAR, "Gcd.java"], cwd=other, check=True)
    with pytest.raises(ValueError, match="other has another version of Gcd"):
        JavaReduction("Gcd()", other)
    assert JavaReduction("Gcd()", user_classes).commutative


def by_parity(number):
    yield number % 2, 6 * number


@pytest.mark.parametrize("engine", ["serial", "threads", "processes", "jvm"])
def test_a_java_reduction_runs_in_jobs(user_classes, engine):
    job = Job(by_parity, MapUnion(JavaReduction("Gcd()", user_classes)))
    assert job.run(list(range(1, 200)), engine=engine, workers=2) == {0: 12, 1: 6}


def test_a_java_mean_chains_without_a_mean_of_means():
    mean = JavaReduction("Average()")
    assert mean.reduce(mean.reduce(mean.reduce(1, 2), 3), 10) == 4


def test_a_lone_surrogate_in_an_error_does_not_crash_the_process():
    with pytest.raises(TypeError, match="ud800"):
        JavaReduction("Sum()").reduce_all(["\ud800"])
    with pytest.raises(TypeError, match="𝄞"):
        JavaReduction("Sum()").reduce_all(["𝄞" * 100])


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("\ud800", ValueError, "NumberFormatException.*ud800"),
        ("!\ud800", RuntimeError, "AssertionError.*ud800"),
        ("", ValueError, "IllegalArgumentException"),
    ],
    ids=["surrogate", "error", "no message"],
)
def test_any_exception_of_a_users_reduction_reaches_python(user_classes, text, error, message):
    with pytest.raises(error, match=message):
        JavaReduction("Strict()", user_classes).reduce("1", text)


def test_a_java_reduction_raises_pythons_errors(user_classes):
    gcds = MapUnion(JavaReduction("Gcd()", user_classes))
    with pytest.raises(TypeError, match=r"Gcd\(\) takes .*\"six\".*\['a'\]"):
        gcds.reduce_all([("a", "six")])
    with pytest.raises(TypeError, match="cross to Java"):
        gcds.reduce_all([("a", object())])
    with pytest.raises(EmptyError):
        gcds.inner.reduce_all([])
    with pytest.raises(ValueError, match="no reduction is named Lcm"):
        JavaReduction("Lcm()")
    with pytest.raises(FileNotFoundError):
        JavaReduction("Gcd()", user_classes / "missing.jar")


def test_the_manuals_java_runs_and_gives_what_it_says(tmp_path):
    """A line that ends in `// => text` is an expression whose `toString` must be that text."""
    manual = (Path(__file__).parents[2] / "docs/java.md").read_text("utf-8")
    code = "".join(re.findall(r"```java\n(.*?)```", manual, re.DOTALL))
    claim = re.compile(r"^(\S.*);\s+// => (.*)$", re.MULTILINE)
    packages = "redlib java.math java.util java.util.concurrent java.util.stream"
    (tmp_path / "Manual.java").write_text(
        "".join(f"import {package}.*;\n" for package in packages.split())
        + "class Manual { public static void main(String[] arguments) throws Exception {\n"
        + claim.sub(r"System.out.println(\1);", code)
        + "}}"
    )
    command = [tool("java"), "-cp", CORE_JAR, tmp_path / "Manual.java"]
    printed = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    assert printed.splitlines() == [text for _, text in claim.findall(code)] != []

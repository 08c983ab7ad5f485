"""Which Hadoop to use: the one that is installed, or else jars fetched by their coordinates."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from redlib.engines.cluster.code import java_sources
from redlib.engines.errors import EngineError

VERSION = "3.5.0"
STREAMING = "org.apache.hadoop:hadoop-streaming:3.4.2"
_LOGGING = (
    "org.slf4j:slf4j-api:1.7.36",
    "org.slf4j:slf4j-reload4j:1.7.36",
    "org.slf4j:jcl-over-slf4j:1.7.36",
    "ch.qos.reload4j:reload4j:1.2.22",
)


class Installation(NamedTuple):
    """Where Hadoop's launcher and configuration are. With neither, jobs run on the local runner."""

    launcher: str | None
    conf_dir: str | None

    def class_path(self) -> tuple[Path, ...]:
        """The configuration folder, then the jars."""
        jars = _installed(self.launcher, self.conf_dir) if self.launcher else fetch(client())
        return (*([Path(self.conf_dir)] if self.conf_dir else []), *jars)

    def streaming_jar(self) -> Path:
        if self.launcher is not None:
            home = Path(self.launcher).resolve().parents[1]
            for folder in (home / "share/hadoop/tools/lib", home.with_name("hadoop-mapreduce")):
                for jar in sorted(folder.glob("hadoop-streaming*.jar")):
                    return jar
        return fetch([STREAMING])[0]


def find_installation(conf_dir: str | None = None) -> Installation:
    conf_dir = conf_dir or os.environ.get("HADOOP_CONF_DIR")
    if conf_dir and not os.path.isdir(conf_dir):
        raise EngineError(f"Hadoop's configuration folder, {conf_dir}, does not exist")
    home = os.environ.get("HADOOP_HOME")
    launcher = shutil.which("hadoop", path=os.path.join(home, "bin") if home else None)
    if home and launcher is None:
        raise EngineError(f"HADOOP_HOME is {home}, which has no bin/hadoop")
    return Installation(launcher, os.path.abspath(conf_dir) if conf_dir else None)


def client(version: str = VERSION) -> list[str]:
    """The coordinates of all that a client and the local runner need."""
    shaded = [f"org.apache.hadoop:hadoop-client-{part}:{version}" for part in ("api", "runtime")]
    return [*shaded, *_LOGGING]


def fetch(coordinates: Iterable[str]) -> list[Path]:
    """Jars by `group:name:version[:classifier]`, from or into the local Maven repository."""
    return [_fetch(each) for each in coordinates]


def adapter_sources() -> dict[str, str]:
    return java_sources("hadoop", "redlib/hadoop/engine/*.java", "redlib/hadoop/TaskMemory.java")


@cache
def _installed(launcher: str, conf_dir: str | None) -> list[Path]:
    command = [launcher, *(["--config", conf_dir] if conf_dir else []), "classpath", "--glob"]
    answer = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if answer.returncode != 0 or not answer.stdout.strip():
        raise EngineError(f"`{' '.join(command)}` failed: {answer.stderr.strip()}")
    entries = answer.stdout.strip().splitlines()[-1].split(os.pathsep)
    return [Path(entry) for entry in entries if os.path.exists(entry)]


def _fetch(coordinates: str) -> Path:
    try:
        from jgo.config import GlobalSettings
        from jgo.constants import MAVEN_CENTRAL_URL
        from jgo.maven import MavenContext
    except ImportError:
        raise EngineError(
            f"{coordinates} is needed: set HADOOP_HOME to a Hadoop 3.3 or later, or install "
            "RedLib's `hadoop` extra, which fetches the jars"
        ) from None
    settings = GlobalSettings.load()
    group, name, version, classifier = f"{coordinates}:".split(":")[:4]
    stem = "-".join(filter(None, [name, version, classifier]))
    jar = Path(settings.repo_cache, *group.split("."), name, version, f"{stem}.jar")
    if not jar.exists():
        repositories = {"central": MAVEN_CENTRAL_URL, **settings.repositories}
        jar.parent.mkdir(parents=True, exist_ok=True)
        # jgo writes in place, so a download that was cut short would pass for the jar.
        with tempfile.TemporaryDirectory(dir=jar.parent) as scratch:
            maven = MavenContext(repo_cache=Path(scratch), remote_repos=repositories, timeout=60)
            component = maven.project(group, name).at_version(version)
            try:
                component.artifact(classifier).resolve().replace(jar)
            except (OSError, RuntimeError, ValueError) as error:
                raise EngineError(f"could not fetch {coordinates}: {error}") from error
    return jar

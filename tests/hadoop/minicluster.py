"""Real HDFS and YARN daemons, in one child JVM."""

import os
import subprocess
import zipfile
from contextlib import contextmanager
from pathlib import Path

import jgo

from redlib.engines.hadoop import jars
from redlib.jvm.javac import compile_jar
from redlib.jvm.runtime import java_home

# The shaded minicluster jar lacks MapReduce's application master and its shuffle service.
_MINICLUSTER = f"org.apache.hadoop:hadoop-minicluster:{jars.VERSION}"
_JUNIT = ["org.junit.jupiter:junit-jupiter-api:5.13.4", "org.opentest4j:opentest4j:1.3.0"]
_ASM = "org.ow2.asm:asm:9.8"


def whole_hadoop(cache):
    """Hadoop's unshaded jars and all that they need. The list is cached, being slow to make."""
    key = f"hadoop/minicluster-{jars.VERSION}"
    coordinates = cache.get(key, None)
    if coordinates is None:
        coordinates = [
            f"{jar.groupId}:{jar.artifactId}:{jar.version}:"
            + ("tests" if jar.packaging == "test-jar" else jar.classifier or "")
            for jar in jgo.resolve(_MINICLUSTER)
        ]
        cache.set(key, coordinates)
    return jars.fetch([_ASM, *coordinates, *_JUNIT])


def without_tests(paths):
    return [path for path in paths if not path.name.endswith("-tests.jar")]


def class_path(paths):
    return os.pathsep.join(map(str, paths))


def _loopback_agent(folder):
    source, jar = Path(__file__).with_name("LoopbackOnly.java"), folder / "loopback.jar"
    jar.write_bytes(compile_jar({source.name: source.read_text()}, jars.fetch([_ASM])))
    manifest = "Premain-Class: LoopbackOnly\nCan-Retransform-Classes: true\n"
    with zipfile.ZipFile(jar, "a") as packed:
        packed.writestr("META-INF/MANIFEST.MF", manifest)
    return f"-javaagent:{jar}"


@contextmanager
def minicluster(folder, hadoop):
    """Gives the configuration folder of a cluster that runs until the end of the block."""
    conf = folder / "conf"
    conf.mkdir()
    agent = _loopback_agent(folder)
    command = [
        *(java_home() / "bin/java", agent),
        *("-Xmx1g", "-XX:TieredStopAtLevel=1", "--add-opens=java.base/java.lang=ALL-UNNAMED"),
        *("-cp", class_path(hadoop), Path(__file__).with_name("MiniCluster.java")),
        *(conf, ",".join(map(str, without_tests(hadoop))), agent),
    ]
    # Nothing of this checkout may reach the containers unless it is shipped.
    environment = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
    environment |= {"JAVA_HOME": str(java_home()), "LANG": "C.UTF-8"}
    log = folder / "minicluster.log"
    with (
        log.open("wb") as errors,
        subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
        ) as process,
    ):
        assert b"ready\n" in process.stdout, log.read_text()[-5000:]
        yield conf

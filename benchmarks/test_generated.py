"""What mapred-gen writes for the five examples, against the programs in `handwritten`.

Each run is a whole process. The hand-written programs take only ASCII with single spaces, check
nothing, and add doubles with rounding; the generated ones do what the language says.
"""

from itertools import count
from pathlib import Path

import pytest

from benchmarks import data
from benchmarks.rows import Rows
from redlib.cli import mapred_gen
from tests.mr.targets import build_cpp, build_java, finished, hadoop_rows, needs_phoenix

EXAMPLES = Path(__file__).parents[1] / "examples"
HANDWRITTEN = Path(__file__).with_name("handwritten")
CLASSES = {
    "word_count": "WordCount",
    "word_length": "WordLength",
    "histogram": "Histogram",
    "linear_regression": "LinearRegression",
    "kmeans": "KMeans",
}
CENTRES = [f"{c * 7 % 40} {c * 11 % 40} {c * 17 % 40}" for c in range(16)]
HADOOP_SETTINGS = [
    "-Dmapreduce.local.map.tasks.maximum=2",
    "-Dmapreduce.client.completion.pollinterval=50",
    "-Dmapreduce.client.progressmonitor.pollinterval=50",
    "-Dmapreduce.task.io.sort.mb=32",
]


def input_for(name):
    if name.startswith("word"):
        if not data.GCIDE.exists():
            pytest.skip("needs Debian's dict-gcide")
        text = data.english(1)
        return data.cached(
            "ascii-5.txt", lambda: [text.read_bytes().decode().encode("ascii", "ignore")] * 5
        )
    rows, columns = {
        "histogram": (20_000_000, lambda: [data.choice(range(256))] * 3),
        "linear_regression": (15_000_000, lambda: [data.decimals(2), data.decimals(3)]),
        "kmeans": (8_000_000, lambda: [*[data.decimals(2)] * 3, data.choice(range(16))]),
    }[name]
    return data.table(f"{name}-{rows}.txt", rows, columns, " ")


def generate(name, target, folder):
    assert mapred_gen.main([str(EXAMPLES / f"{name}.mr"), target, "-o", str(folder)]) == 0
    return ["--set", f"centres={';'.join(CENTRES)}"] * (name == "kmeans")


def phoenix_program(name, entrant, folder):
    if entrant == "redlib":
        arguments = generate(name, "-phoenixpp", folder)
        source = folder / f"{CLASSES[name]}.cpp"
    else:
        source, arguments = HANDWRITTEN / f"{name}.cpp", [folder / "centres"]
        arguments[0].write_text("\n".join(CENTRES) + "\n")
    command = [*build_cpp(source, folder / "program", "-O3"), input_for(name), *arguments]
    return lambda: finished(command, check=True).stdout


def hadoop_program(name, entrant, folder):
    if entrant == "redlib":
        arguments = generate(name, "-hadoop", folder)
        sources = folder.glob("*.java")
    else:
        arguments = [f"-Dcentres={';'.join(CENTRES)}"]
        sources = HANDWRITTEN / "Summing.java", HANDWRITTEN / f"{CLASSES[name]}.java"
    command = [*build_java(sources, folder), CLASSES[name], *HADOOP_SETTINGS, *arguments]
    command.append(input_for(name))
    outputs = (folder / f"out-{n}" for n in count())

    def run():
        finished([*command, output := next(outputs)], check=True)
        return hadoop_rows(output)

    return run


@pytest.mark.parametrize("entrant", ["redlib", "hand-written"])
@pytest.mark.parametrize("name", CLASSES)
@pytest.mark.parametrize("target", [pytest.param("Phoenix++", marks=needs_phoenix), "Hadoop"])
def test_program(race, target, name, entrant, tmp_path):
    run = (hadoop_program if target == "Hadoop" else phoenix_program)(name, entrant, tmp_path)
    rounds = 3 if target == "Hadoop" else 5
    race(f"{name} on {target}", entrant, lambda: Rows(run(), keys=1), rounds=rounds)

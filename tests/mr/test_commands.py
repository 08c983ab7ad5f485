import json
import shutil

import pytest

from redlib import cli
from redlib.cli import mapred_gen
from tests.mr.cases import EXAMPLES

KMEANS = str(EXAMPLES / "kmeans.mr")


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "points.csv").write_text("1 2 0\n9 9 0\n")
    (tmp_path / "centres").write_bytes(b"\xef\xbb\xbf0 0\r\n\r\n[10, 10]\r\n")


def test_run_reports_flags_beside_the_result(capsys):
    assert cli.main(["run", KMEANS, "points.csv", "--set", "centres=@centres"]) == 0
    assert capsys.readouterr() == ("0\t[1.0, 2.0]\t1\n1\t[9.0, 9.0]\t1\n", "moved = true\n")


def test_csv_and_json(capsys):
    arguments = ["run", KMEANS, "points.csv", "--set", "centres=0 0"]
    assert cli.main([*arguments, "--csv"]) == 0
    assert capsys.readouterr().out == 'key,sum,size\n0,"[10.0, 11.0]",2\n'
    assert cli.main([*arguments, "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"0": [[10, 11], 2]}


def test_explain(capsys):
    assert cli.main(["explain", KMEANS, "points.csv", "--set", "centres=0 0", "--java"]) == 0
    assert "class KMeansMapper" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("flags", "suffixes"),
    [([], {".java", ".cpp"}), (["-hadoop"], {".java"}), (["-phoenixpp"], {".cpp"})],
)
def test_targets_go_in_the_current_folder(flags, suffixes, tmp_path):
    for _ in range(2):
        assert mapred_gen.main([KMEANS, *flags]) == 0
    assert {path.suffix for path in tmp_path.glob("KMeans.*")} == suffixes


@pytest.mark.parametrize(
    ("distribution", "container"),
    [
        ("*:*", "= hash_container<"),
        ("*:9", "<array_container<"),
        ("1:1", "<common_array_container<"),
    ],
)
def test_the_distribution_picks_the_container(distribution, container, tmp_path):
    text = (EXAMPLES / "histogram.mr").read_text().replace("*:768", distribution)
    (tmp_path / "p.mr").write_text(text)
    assert mapred_gen.main(["p.mr", "-phoenixpp", "-o", "out"]) == 0
    assert container in (tmp_path / "out/Histogram.cpp").read_text()


def test_a_file_of_the_users_is_not_overwritten(tmp_path, capsys):
    (tmp_path / "KMeans.cpp").write_text("mine")
    assert mapred_gen.main([KMEANS]) == 1
    assert "KMeans.cpp is not generated code" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.glob("KMeans*")] == ["mine"]


def test_a_python_job_has_no_cpp(capsys):
    shutil.copy(EXAMPLES / "word_count.py", ".")
    assert mapred_gen.main(["word_count.py", "-phoenixpp"]) == 1
    assert "only a .mr program" in capsys.readouterr().err

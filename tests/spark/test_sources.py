"""Every kind of source. The tests are in classes so that `test_cluster` can run them again."""

import bz2
import gzip
import json
import math
import threading
from dataclasses import dataclass
from datetime import date

import pytest
from pyspark.sql import Row

from redlib import (
    Count,
    CsvRows,
    EngineError,
    FloatAverage,
    IntegerSum,
    Job,
    JobError,
    JsonLines,
    Lines,
    ListJoin,
    MapUnion,
    PdfPages,
    SetUnion,
    Spark,
    load,
    read_result,
)
from tests.engines import mappers
from tests.engines.suite import means, save, weather_lines
from tests.search.pdfs import pdf

MEANS = MapUnion(FloatAverage())
LINES = [*weather_lines(2000), "odd;1_0", "odd;٣"]


def cells(row):
    yield row["station"], float(row["degrees"])


def cells_in_python(row):
    with threading.Lock():
        yield from cells(row)


def columns(row):
    if row.valid:
        yield row["name"], row[1] + int(row.weight)


class TestFiles:
    @pytest.mark.parametrize("mapper", [mappers.readings, mappers.readings_in_python])
    def test_compressed_and_plain(self, spark, mapper, tmp_path):
        text = save(tmp_path / "plain.txt", LINES).read_bytes()
        (tmp_path / "a.txt.gz").write_bytes(gzip.compress(text) * 2)
        (tmp_path / "b.txt.bz2").write_bytes(bz2.compress(text))
        result = Job(mapper, MEANS).run(Lines(tmp_path), engine=Spark(spark), split_size=20_000)
        assert result == means(LINES * 4)

    @pytest.mark.parametrize("mapper", [cells, cells_in_python])
    def test_csv_and_json(self, spark, mapper, tmp_path):
        rows = [(f"two\nlines {n % 3}", str(n / 7)) for n in range(600)]
        table = save(
            tmp_path / "a.csv", ["\ufeffstation,degrees", *(f'"{a}",{b}' for a, b in rows)]
        )
        values = save(
            tmp_path / "a.jsonl", (json.dumps({"station": a, "degrees": b}) for a, b in rows)
        )
        for source in (CsvRows(table, split_size=9000), JsonLines(values, split_size=20_000)):
            assert Job(mapper, MEANS).run(source, engine=Spark(spark)) == means(map(";".join, rows))

    def test_pdf_pages(self, spark, tmp_path):
        pdf(tmp_path / "a.pdf", "one", "", "three")
        job = Job(lambda page: (page.text.strip(), {page.number}), MapUnion(SetUnion()))
        result = job.run(PdfPages(tmp_path), engine=Spark(spark), split_size=2)
        assert result == {"one": {1}, "": {2}, "three": {3}}


class TestRddsAndDataFrames:
    def test_a_text_file_needs_no_python(self, spark, tmp_path):
        lines = spark.sparkContext.textFile(str(save(tmp_path / "weather.txt", LINES)), 3)
        engine = Spark(spark)
        assert Job(mappers.readings, MEANS).run(lines, engine=engine) == means(LINES)
        assert engine.last_job.in_python == 0
        assert engine.last_job.in_java >= 2000
        assert engine.last_job.in_java + engine.last_job.handed_back == len(LINES)

    def test_python_objects_keep_their_order(self, spark):
        numbers = spark.sparkContext.parallelize(range(50), 4).filter(lambda n: not 10 < n < 30)
        job = Job(lambda n: [n], ListJoin())
        assert "Python objects" in job.explain(numbers).compile_error
        assert job.run(numbers) == [*range(11), *range(30, 50)]

    def test_no_partitions(self, spark):
        assert Job(mappers.readings, MEANS).run(spark.sparkContext.emptyRDD()) == {}
        assert Job(lambda row: 1, Count()).run(spark.range(0)) == 0

    def test_rows_need_no_python(self, spark):
        frame = spark.sql("""SELECT * FROM VALUES
            ('é𝄞', 1L, 2.5F, true), ('é𝄞', -9223372036854775808L, -1.5F, true),
            ('big', 9223372036854775807L, 1.5F, true), ('big', -4294967296L, 0F, true),
            (NULL, 2147483648L, 1F, true), ('no', NULL, NULL, NULL),
            (repeat('x', 999999), 1L, 1F, true)
            AS t(name, amount, weight, valid)""")
        job, engine = Job(columns, MapUnion(IntegerSum())), Spark(spark)
        assert job.run(frame, engine=engine) == job.run(frame.collect(), engine="serial")
        assert (engine.last_job.in_python, engine.last_job.handed_back) == (0, 2)

    def test_rows_mean_what_they_do_in_python(self, spark):
        def has_column(row):
            yield "count" in row, 1

        def method_or_column(row):
            yield row.count == 7, 1

        frame = spark.sql("SELECT 7 AS count")
        assert Job(has_column, MapUnion(Count())).run(frame) == {True: 1}
        assert Job(method_or_column, MapUnion(Count())).run(frame) == {False: 1}

    def test_other_columns_go_to_python(self, spark, tmp_path):
        frame = spark.sql("SELECT DATE '2020-02-29' AS day, double('nan') AS x FROM range(3)")
        job = Job(lambda row: (row.day, row.x), MEANS)
        assert "column 'day' is date" in job.explain(frame).compile_error
        job.write(frame, tmp_path / "out")
        [(day, mean)] = read_result(tmp_path / "out")
        assert (day, math.isnan(mean)) == (date(2020, 2, 29), True)

    def test_rows_as_keys_group_with_tuples(self, spark):
        keys = spark.sparkContext.parallelize([Row(a=1, b=None), (1, None), Row(a=2, b=None)], 3)
        result = Job(lambda key: (key, 1), MapUnion(Count())).run(keys)
        assert result == {(1, None): 2, (2, None): 1}

    def test_a_program_reads_any_records_as_lines(self, spark, tmp_path):
        def program(body):
            head = "@type pair(x: int, y: int)\n@MapReduce<Pairs, long, pair, int, int>"
            return load(save(tmp_path / "p.mr", [f"{head} @Map(at, p) {body}"]))

        frame = spark.createDataFrame([(1, 2), (3, 4), (1, 6)], "x INT, y INT")
        text = spark.sparkContext.textFile(str(save(tmp_path / "in.txt", ["1 2", "3 4", "1 6"])), 2)
        assert program("emit(p.x, p.y) @SumReducer").run(frame.rdd.map(tuple)) == {1: 8, 3: 4}
        assert program("emit(p.x, p.y) @IdentityReducer").run(frame) == {1: [2, 6], 3: [4]}
        assert program("emit(p.x, at) @IdentityReducer").run(text) == {1: [0, 2], 3: [1]}

    def test_a_class_of_the_script_stays_one_class(self, spark):
        @dataclass(frozen=True)
        class Parity:
            odd: int

        keys = spark.sparkContext.parallelize(range(8), 4).map(lambda n: Parity(n % 2))
        result = Job(lambda key: (key, 1), MapUnion(Count())).run(keys)
        assert result == {Parity(0): 4, Parity(1): 4}

    @pytest.mark.parametrize("in_python", [False, True])
    def test_a_failing_record_is_named(self, spark, in_python):
        def inverse(row):
            yield 1 // (row.id - 15_000)

        frame = spark.range(0, 20_000, 1, 2)
        source, job, errors = frame.rdd if in_python else frame, Job(inverse, IntegerSum()), []
        assert job.explain(source).compiled != in_python
        with pytest.raises(JobError, match="partition 1, index 5000: ZeroDivisionError") as raised:
            job.run(source)
        assert type(raised.value.__cause__) is ZeroDivisionError
        assert job.run(source, on_error=errors.append) == 1 - 15_000
        assert [error.number for error in errors] == [5000]

    def test_a_failure_before_the_mapper(self, spark, tmp_path):
        job = Job(lambda n: n, IntegerSum())
        with pytest.raises(JobError, match="ZeroDivisionError"):
            job.run(spark.sparkContext.parallelize([0], 1).map(lambda n: 1 // n))
        with pytest.raises(EngineError, match=r"missing\.txt"):
            job.run(spark.sparkContext.textFile(str(tmp_path / "missing.txt")))


def test_other_engines_refuse_a_dataframe(spark):
    with pytest.raises(TypeError, match='only for engine="spark"'):
        Job(lambda row: 1, Count()).run(spark.range(3), engine="serial")


def test_a_stream_is_refused(spark):
    with pytest.raises(EngineError, match="foreachBatch"):
        Job(lambda row: 1, Count()).run(spark.readStream.format("rate").load())

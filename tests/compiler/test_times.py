"""Dates and times: read, written and computed with as in Python."""

import datetime as dt
import random
import time
from datetime import UTC, date, datetime, timedelta, timezone

import pytest

from redlib import Job, MapUnion, Maximum, SetUnion, Sum
from redlib.compiler import CompileError, compile_mapper
from tests.compiler.harness import assert_same, compare, define

MAXIMA = MapUnion(Maximum())
INDIA = timezone(timedelta(hours=5, minutes=30))
ZONES = [UTC, INDIA, timezone(timedelta(hours=-11))]
NAMES = {**vars(dt), "INDIA": INDIA, "START": datetime(2020, 2, 29, 12), "DAYS": {date(1970, 1, 1)}}
FORMATS = [
    "%d/%b/%Y:%H:%M:%S %z",
    "%Y-%m-%dT%H:%M:%S.%fZ",
    "%A, %B %d %y %I:%M %p",
    "%Y%m%d%H%M",
    "%a %m/%d/%Y  é%% %z",
]


def moments(count):
    rng = random.Random(7)
    for _ in range(count):
        day = datetime(rng.choice((1969, 2000, 2024, rng.randint(1100, 3000))), 1, 1)
        day += timedelta(rng.choice((-1, 0, 2, 59, rng.randrange(365))), rng.randrange(86400))
        yield day.replace(microsecond=rng.choice((0, 500, rng.randrange(10**6))))


def damaged(texts):
    rng = random.Random(8)
    for text in texts:
        at = rng.randrange(len(text))
        new = rng.choice(["", "", *"0012369 \t:-+.TtZz٣", text[at].swapcase(), text[at] * 2])
        yield rng.choice([text[:at] + new + text[at + 1 :]] * 4 + [text[:at], text + new])


def reader(call, **names):
    source = f"""
        def mapper(record):
            at, text = record
            try:
                yield at, {call}.isoformat()
            except ValueError:
                yield at, "unfit"
        """
    return define(source, **NAMES, **names)


@pytest.mark.parametrize("format", FORMATS)
def test_strptime(format):
    mapper = reader("datetime.strptime(text, FORMAT)", FORMAT=format)
    aware = (each.replace(tzinfo=ZONES[each.day % 3]) for each in moments(2000))
    texts = [each.strftime(format) for each in aware]
    assert_same(mapper, MAXIMA, [*enumerate([*texts[:200], "", "N/A"])])
    left = compare(mapper, MAXIMA, [*enumerate(damaged(texts))])
    assert len(left) < 400


@pytest.mark.parametrize("cls", ["date", "datetime"])
def test_fromisoformat(cls):
    mapper = reader(f"{cls}.fromisoformat(text)")
    texts = [each.date().isoformat() for each in moments(500)]
    if cls == "datetime":
        texts += [f"{each}{end}" for each in moments(300) for end in ("", "Z", "-0330", "+01:00")]
        texts += ["2024-01-31T10:20", "2024-01-31T10:20:30,123456789Z"]
    assert_same(mapper, MAXIMA, [*enumerate([*texts, "", "N/A", "2023-02-29"])])
    compare(mapper, MAXIMA, [*enumerate(damaged(texts))])


@pytest.mark.parametrize(
    "expression",
    [
        "t.year, t.month, t.day, t.hour, t.minute, t.second, t.microsecond, t.toordinal()",
        "t.weekday(), t.isoweekday(), tuple(t.isocalendar()), t.date().isocalendar().week",
        "t.strftime('%F %T %y %b %B %a %A %I%p %f %j %u %w %U %W %G %V %z %%F é')",
        "str(t), str(t.date()), t.isoformat(timespec='minutes'), f'{t.replace(tzinfo=INDIA):%z}'",
        "t, t.date(), t.replace(day=1, hour=0), t.date().replace(year=2023)",
        "date(t.year, n % 14, 30), f'{t.date():%H%m}'",
        "t + timedelta(n, hours=-n), timedelta(weeks=1) * 2 + t, t.date() - timedelta(hours=n)",
        "(d := t - START).days, d.seconds, d.microseconds, abs(d).total_seconds(), bool(-d // n)",
        "(t - START) / timedelta(1), (t - START) // timedelta(minutes=n)",
        "(t - START) % timedelta(7) > timedelta(3), (t.date() - START.date()).days",
        "t < START, t.date() == START.date(), t.date() in DAYS, max(t, START), sorted([t, START])",
        "str(a := t.replace(tzinfo=INDIA)), a.timestamp(), str(b := a.astimezone(UTC))",
        "len({a := t.replace(tzinfo=INDIA), a.astimezone(UTC), a + timedelta(n % 2)})",
        "str(datetime.fromtimestamp(n * 1e7 / 7, INDIA)), str(datetime.fromtimestamp(n, tz=UTC))",
    ],
)
def test_an_expression(expression):
    source = f"""
        def mapper(record):
            at, n, text = record
            t = datetime.fromisoformat(text)
            yield at, ({expression})
        """
    records = [(at, at - 150, str(each)) for at, each in enumerate(moments(300))]
    assert_same(define(source, **NAMES), MAXIMA, records)


def test_what_does_not_fit_is_left_to_python():
    def mapper(text):
        return (datetime.fromisoformat(text) - datetime(2000, 1, 1)).days

    odd = ["9999-12-31", "0001-01-01", "2024-W01-1"]
    assert compare(mapper, Sum(), ["2024-01-01", "2024-01-01T00:00Z", *odd]) == odd


@pytest.mark.parametrize("reduction", [MapUnion(Maximum()), MapUnion(SetUnion())])
def test_times_as_keys_and_values(reduction):
    def mapper(text):
        moment = datetime.fromisoformat(text)
        value = {moment.date()} if as_sets else moment.date()
        yield moment, value
        yield moment.date(), value
        yield ("hour", moment.replace(minute=0)), value

    as_sets = reduction == MapUnion(SetUnion())
    usual = ["2024-03-01", "2024-03-01 10:20", "2024-03-01 10:30Z", "1969-12-31 23:59:59.5"] * 2
    assert_same(mapper, reduction, usual)
    job, texts = (
        Job(mapper, reduction),
        [*usual, "9999-12-31", "2024-03-01 12:30+02:00", "20240301"],
    )
    assert job.run(texts, engine="jvm") == job.run(texts, engine="serial")


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the zone cannot be changed here")
def test_local_time_is_compiled_only_where_it_is_utc():
    def mapper(seconds):
        return seconds, (datetime.fromtimestamp(seconds).timestamp(), date.fromtimestamp(seconds))

    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("TZ", "UTC")
            time.tzset()
            assert_same(mapper, MAXIMA, [0.0000005, 1.0000015, -1.25, -1e-8, 1.7e9 + 0.1])
            patch.setenv("TZ", "GMT0BST")
            time.tzset()
            with pytest.raises(CompileError, match="local time zone"):
                compile_mapper(mapper, MAXIMA, [0.5])
    finally:
        time.tzset()

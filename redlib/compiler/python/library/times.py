"""`date`, `datetime` and `timedelta`. Their text is in `time_texts`."""

from __future__ import annotations

import math
import time
from datetime import UTC, date, datetime, timedelta
from functools import partial

from redlib.compiler.ir.nodes import Expr
from redlib.compiler.ir.types import DATE, DATETIME, INT, TIMEDELTA
from redlib.compiler.python.conversions import as_float, expect, retyped
from redlib.compiler.python.data import NAIVE, zone_code
from redlib.compiler.python.flow import Flow
from redlib.compiler.python.library.registry import attribute, function, method
from redlib.compiler.python.values import (
    NO_VALUE,
    ZERO,
    Items,
    Known,
    UnsupportedError,
    Value,
    const,
    describe,
    flavour,
    kind_of,
)

TIMES = ("date", "datetime", "timedelta")
_CALENDAR = ("year", "month", "day")
_CLOCK = ("hour", "minute", "second", "microsecond")
_UNITS = {
    unit: const(timedelta(**{unit: 1}) // timedelta.resolution)
    for unit in ("days", "seconds", "microseconds", "milliseconds", "minutes", "hours", "weeks")
}
_LOCAL_ZONE = (
    "the local time zone is compiled only where it is UTC; name one, as in tz=timezone.utc"
)


def _zone(tzinfo: Value) -> Expr:
    if tzinfo == NO_VALUE:
        return const(NAIVE)
    if not isinstance(tzinfo, Known):
        raise UnsupportedError("a compiled time zone is one that the mapper captured")
    return const(zone_code(tzinfo.value))


def _local_is_utc() -> bool:
    return time.tzname == ("UTC", "UTC") and time.timezone == time.altzone == 0


@function(date)
def new_date(flow: Flow, year: Value, month: Value, day: Value) -> Expr:
    return flow.call("time.of_date", *(expect(flow, part, "int") for part in (year, month, day)))


@function(datetime)
def new_datetime(
    flow: Flow,
    year: Value,
    month: Value,
    day: Value,
    hour: Value = ZERO,
    minute: Value = ZERO,
    second: Value = ZERO,
    microsecond: Value = ZERO,
    tzinfo: Value = NO_VALUE,
) -> Expr:
    clock = [expect(flow, part, "int") for part in (hour, minute, second, microsecond)]
    midnight = new_date(flow, year, month, day)
    naive = flow.call("time.plus", midnight, flow.call("time.of_clock", *clock), type=DATETIME)
    return naive if tzinfo == NO_VALUE else flow.call("time.with_zone", naive, _zone(tzinfo))


@function(timedelta)
def new_timedelta(flow: Flow, *args: Value, **named: Value) -> Expr:
    given = dict(zip(_UNITS, args, strict=False)) | named
    if len(given) < len(args) + len(named) or given.keys() - _UNITS.keys():
        raise UnsupportedError("timedelta() is not compiled with these arguments")
    total: Expr = ZERO
    for unit, count in given.items():
        part = flow.call("int.multiply", expect(flow, count, "int"), _UNITS[unit])
        total = flow.call("int.add", total, part)
    return retyped(flow, total, TIMEDELTA)


@function(datetime.fromtimestamp)
def from_timestamp(flow: Flow, timestamp: Value, tz: Value = NO_VALUE) -> Expr:
    if tz == NO_VALUE and not _local_is_utc():
        raise UnsupportedError(_LOCAL_ZONE)
    if kind_of(timestamp) == "decimal":
        raise UnsupportedError("a timestamp is an int or a float")
    utc = flow.call("time.of_timestamp", as_float(flow, timestamp))
    return flow.call("time.with_zone" if tz == NO_VALUE else "time.in_zone", utc, _zone(tz))


@function(date.fromtimestamp)
def date_from_timestamp(flow: Flow, timestamp: Value, /) -> Expr:
    whole = flow.invoke(math.floor, timestamp)
    return flow.call("time.date", from_timestamp(flow, whole))


@function(datetime.utcfromtimestamp)
def from_utc_timestamp(flow: Flow, timestamp: Value, /) -> Expr:
    utc = from_timestamp(flow, timestamp, Known(UTC))
    return flow.call("time.with_zone", utc, const(NAIVE))


@method("datetime", "timestamp")
def to_timestamp(flow: Flow, moment: Expr, /) -> Expr:
    return flow.call("time.timestamp", moment, const(_local_is_utc()))


@method("datetime", "astimezone")
def in_zone(flow: Flow, moment: Expr, /, tz: Value) -> Expr:
    if tz == NO_VALUE:
        raise UnsupportedError("astimezone() is compiled with a time zone")
    return flow.call("time.in_zone", moment, _zone(tz))


@method("date datetime", "replace")
def replace(flow: Flow, moment: Expr, /, **changes: Value) -> Expr:
    fields = _CALENDAR if moment.type == DATE else _CALENDAR + _CLOCK
    if unknown := changes.keys() - {*fields, *["tzinfo"] * (moment.type == DATETIME)}:
        raise UnsupportedError(f"replace() is not compiled with {min(unknown)}")
    parts = [changes.get(name) or _field(name, flow, moment) for name in fields]
    if moment.type == DATE:
        return new_date(flow, *parts)
    zone = _zone(changes["tzinfo"]) if "tzinfo" in changes else flow.call("time.zone", moment)
    return flow.call("time.with_zone", new_datetime(flow, *parts), zone)


@method("date datetime", "isocalendar")
def iso_calendar(flow: Flow, moment: Expr, /) -> Value:
    parts = (_field(name, flow, moment) for name in ("iso_year", "iso_week", "isoweekday"))
    return Items(tuple(parts), ("year", "week", "weekday"))


def _field(name: str, flow: Flow, moment: Expr, /) -> Expr:
    return flow.call(f"time.{name}", moment)


for _name in _CALENDAR:
    attribute("date datetime", _name)(partial(_field, _name))
for _name in _CLOCK:
    attribute("datetime", _name)(partial(_field, _name))
for _name in ("weekday", "isoweekday", "toordinal"):
    method("date datetime", _name)(partial(_field, _name))
method("datetime", "date")(partial(_field, "date"))


def ticks(flow: Flow, duration: Value) -> Expr:
    """A timedelta's microseconds."""
    return retyped(flow, expect(flow, duration, "timedelta"), INT)


@attribute("timedelta", "days")
def days(flow: Flow, duration: Value) -> Expr:
    return flow.call("int.floor_divide", ticks(flow, duration), _UNITS["days"])


@attribute("timedelta", "seconds")
def seconds(flow: Flow, duration: Value) -> Expr:
    rest = flow.call("int.modulo", ticks(flow, duration), _UNITS["days"])
    return flow.call("int.floor_divide", rest, _UNITS["seconds"])


@attribute("timedelta", "microseconds")
def microseconds(flow: Flow, duration: Value) -> Expr:
    return flow.call("int.modulo", ticks(flow, duration), _UNITS["seconds"])


@method("timedelta", "total_seconds")
def total_seconds(flow: Flow, duration: Value, /) -> Expr:
    return flow.call("int.divide", ticks(flow, duration), _UNITS["seconds"])


def time_arithmetic(flow: Flow, op: str, left: Value, right: Value) -> Value:
    match op, kind_of(left), kind_of(right):
        case ("add", "timedelta", "date" | "datetime") | ("multiply", "int", "timedelta"):
            return time_arithmetic(flow, op, right, left)
        case "add" | "subtract", "date" | "datetime" as kind, "timedelta":
            moment, step = expect(flow, left, kind), ticks(flow, right)
            if kind == "date":
                step = flow.call("int.multiply", days(flow, right), _UNITS["days"])
            step = step if op == "add" else flow.call("int.negate", step)
            return flow.call("time.plus", moment, step, type=moment.type)
        case "subtract", "date" | "datetime" as kind, other if other == kind:
            return flow.call("time.minus", expect(flow, left, kind), expect(flow, right, kind))
        case "add" | "subtract" | "modulo", "timedelta", "timedelta":
            return flow.call(f"int.{op}", ticks(flow, left), ticks(flow, right), type=TIMEDELTA)
        case "divide" | "floor_divide", "timedelta", "timedelta":
            return flow.call(f"int.{op}", ticks(flow, left), ticks(flow, right))
        case "multiply" | "floor_divide", "timedelta", "int" if not flavour(right):
            factor = expect(flow, right, "int")
            return flow.call(f"int.{op}", ticks(flow, left), factor, type=TIMEDELTA)
    raise UnsupportedError(f"this is not compiled for {describe(left)} and {describe(right)}")

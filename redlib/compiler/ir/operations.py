"""The operations of the IR. Each has Python's meaning, or hands the record back."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple


class Effect(IntEnum):
    """What running an operation may do besides giving its result."""

    PURE = 0
    """Nothing, or hand back a record only because the result does not fit."""
    READS = 1
    """Read or make a container that may change."""
    FAILS = 2
    """Hand back a record on which Python might raise."""
    RAISES = 3
    """Raise one of Python's exceptions, which a `Try` can catch."""
    WRITES = 4
    """Change a container, and perhaps raise."""


class Operation(NamedTuple):
    parameters: tuple[str, ...]
    result: str
    effect: Effect


# A parameter or result is a scalar's name, or:
#   seq     a tuple or sequence that is not mutable     list   a mutable sequence
#   table   a dict or set                               any    as the call's types say
#   item    any type, as a container holds it           key    an item that is compared or hashed
#   keys    a seq whose items are compared              void   no result
# A last parameter that ends in "*" repeats. Names that share a signature share a line.
_SIGNATURES = {
    Effect.PURE: """
        eq ne lt le gt ge: any any -> bool
        not: bool -> bool
        select: bool any any -> any
        retype: any -> any
        pair: any any -> any
        member: any -> any
        row: any* -> any
        bool.and bool.or bool.xor: bool bool -> bool
        bool.to_int: bool -> int
        int.add int.subtract int.multiply int.and int.or int.xor int.gcd int.round: int int -> int
        int.negate int.abs int.invert int.bit_length int.bit_count: int -> int
        int.step: int int int -> int
        int.to_float int.exact_float: int -> float
        int.compare_float: int float -> float
        float.add float.subtract float.multiply float.copysign: float float -> float
        float.rounding_error float.compensated: float float -> float
        float.negate float.abs: float -> float
        math.exp math.expm1 math.log math.log2 math.log10 math.log1p: float -> float
        math.sin math.cos math.tan math.asin math.acos math.atan: float -> float
        math.sinh math.cosh math.tanh: float -> float
        math.atan2: float float -> float
        float.is_nan float.is_infinite float.is_finite float.is_integer: float -> bool
        number.pack: float bool -> number
        number.value: number -> float
        number.is_int: number -> bool
        number.checked: float bool -> float
        optional.some: item -> any
        optional.is_none: any -> bool
        decimal.add decimal.subtract decimal.multiply: decimal decimal -> decimal
        decimal.negate decimal.abs: decimal -> decimal
        decimal.compare: decimal decimal -> int
        decimal.of_int: int -> decimal
        decimal.truncate decimal.places: decimal -> int
        decimal.to_float: decimal -> float
        time.year time.month time.day time.hour time.minute time.second time.microsecond: any -> int
        time.toordinal time.weekday time.isoweekday time.iso_year time.iso_week: any -> int
        time.zone: datetime -> int
        time.date: datetime -> date
        time.with_zone: datetime int -> datetime
        time_formats.format: any text -> text
        text.is_empty text.is_ascii: text -> bool
        text.equal text.contains text.starts_with text.ends_with: text text -> bool
        text.compare text.count: text text -> int
        text.find: text text int int bool -> int
        text.concat text.after text.remove_prefix text.remove_suffix: text text -> text
        text.before_cut text.after_cut: text text -> text
        text.replace: text text text int -> text
        text.repeat: text int -> text
        text.change_case: cases text -> text
        text.translate: translation text -> text
        text.title: cases text cases bytes -> text
        text.test: text bytes -> bool
        strip.both strip.left strip.right: text -> text
        strip.both_of strip.left_of strip.right_of: text text -> text
        chars.length: text -> int
        chars.first: text -> text
        chars.slice: text int int -> text
        chars.index_of_part: text text bool -> int
        chars.all: text -> seq
        split.on_whitespace: text int -> seq
        fields.count: int -> int
        fields.at: text text int int -> text
        format.integer: int -> text
        format.real: float -> text
        format.fixed: float int -> text
        regex.match regex.search regex.fullmatch: regex text -> any
        regex.find_all regex.find_matches regex.split: regex text -> seq
        regex.replace_all: regex text text -> text
        seq.make: item* -> seq
        seq.length: seq -> int
        seq.slice: seq int int -> seq
        record.empty: -> any
        record.has_field: any int -> bool
    """,
    Effect.READS: """
        seq.at: seq int -> item
        seq.copy: seq -> seq
        seq.concat: seq seq -> seq
        seq.repeat: seq int -> seq
        list.empty: -> list
        list.of: seq -> list
        list.items: list -> seq
        table.empty: -> table
        table.keys table.values: table -> seq
        table.find: table key -> int
        text.join: text seq -> text
        math.norm: seq -> float
        value.equal: key item -> bool
    """,
    Effect.FAILS: """
        require: bool -> void
        record.is_true: any -> bool
        optional.present: any -> item
        int.power: int int -> int
        float.square: float -> float
        float.power math.fmod: float float -> float
        float.round_to: float int -> float
        libm.power libm.square libm.gap: float float -> float
        decimal.round: decimal int bool -> decimal
        decimal.parse: text -> decimal
        time.of_timestamp: float -> datetime
        time.timestamp: datetime bool -> float
        time.in_zone: datetime int -> datetime
        time.plus: any int -> any
        time.minus: any any -> timedelta
        text.percent_decode: text -> text
        json.load: text -> any
        chars.ord: text -> int
        chars.chr: int -> text
        format.pad: text int text int -> text
        value.compare: key item -> int
        value.sort: seq keys bool -> seq
    """,
    Effect.RAISES: """
        int.floor_divide int.modulo int.shift_left int.shift_right: int int -> int
        int.divide: int int -> float
        int.isqrt: int -> int
        int.range_length: int int int -> int
        float.divide float.floor_divide float.modulo: float float -> float
        float.truncate float.floor float.ceil float.round: float -> int
        math.sqrt: float -> float
        math.checked: float float -> float
        time.of_date: int int int -> date
        time.of_clock: int int int int -> int
        time_parser.iso: text bool -> any
        time_parser.by_format: text text -> any
        parse.to_int: text -> int
        parse.to_float: text -> float
        chars.get: text int -> text
        text.cut: text text bool -> text
        fields.cut: text text int int -> int
        fields.get: text text int int -> text
        split.on text.split_back: text text int -> seq
        seq.get: seq int -> item
        seq.expect: int int bool -> void
        seq.stride: seq int int int -> seq
        table.get: table key -> item
        record.field: any int -> item
    """,
    Effect.WRITES: """
        seq.set: seq int item -> void
        list.append: list item -> void
        list.extend list.replace: list seq -> void
        list.pop: list int -> item
        table.add: table key -> void
        table.put: table key item -> void
    """,
}


def _parse() -> dict[str, Operation]:
    operations = {}
    for effect, lines in _SIGNATURES.items():
        for line in lines.strip().splitlines():
            names, signature = line.split(":")
            *parameters, _, result = signature.split()
            for name in names.split():
                operations[name] = Operation(tuple(parameters), result, effect)
    return operations


OPERATIONS = _parse()

TRANSCENDENTAL = [
    op for op, each in OPERATIONS.items() if op.startswith("math.") and not each.effect
]
LIBM = {"float.power": "libm.power"} | {op: op.replace("math.", "libm.") for op in TRANSCENDENTAL}
"""Operations whose last bit is the target's own, and the twin of each that has Python's."""
OPERATIONS |= {LIBM[op]: OPERATIONS[op] for op in TRANSCENDENTAL}

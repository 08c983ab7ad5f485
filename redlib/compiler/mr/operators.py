"""C's conversions and operators, as Python."""

from __future__ import annotations

from redlib.compiler.mr.types import BOOLEAN, INTEGER, NUMBERS, REAL, STRING, Type, has_vector
from redlib.compiler.mr.writer import Code

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_BITS = ("&", "|", "^", "<<", ">>")


def converted(code: Code, type: Type) -> Code | None:
    """What assignment does, if it is allowed."""
    if code.type == type:
        return code
    if code.type not in NUMBERS or type not in NUMBERS:
        return None
    if type == BOOLEAN:
        return Code(f"{code} != {'0.0' if code.type == REAL else '0'}", type, False)
    if type == REAL and code.text.isdecimal():
        return Code(repr(float(code.text)), type)
    return Code(f"{'int' if type == INTEGER else 'float'}({code.text})", type)


def cast(code: Code, type: Type) -> Code | None:
    """What a program may ask for by name, which takes in parsing and printing."""
    if code.type == STRING and type in NUMBERS:
        parser = {INTEGER: "int", REAL: "float", BOOLEAN: "truth"}[type]
        return Code(f"{parser}({code.text})", type)
    if type == STRING and code.type == BOOLEAN:
        return Code(f"'true' if {code} else 'false'", type, False)
    if type == STRING and code.type in NUMBERS:
        return Code(f"str({code.text})", type)
    return converted(code, type)


def common(left: Code, right: Code) -> tuple[Code, Code] | None:
    """Two values in one type."""
    if left.type == right.type:
        return left, right
    type = REAL if REAL in (left.type, right.type) else INTEGER
    first, second = converted(left, type), converted(right, type)
    return (first, second) if first and second else None


def number(code: Code) -> Code:
    """A boolean counts as an integer."""
    return (code.type == BOOLEAN and converted(code, INTEGER)) or code


def binary(operator: str, left: Code, right: Code) -> Code | None:
    if operator == "+" and STRING in (left.type, right.type):
        first, second = cast(left, STRING), cast(right, STRING)
        return Code(f"{first} + {second}", STRING, False) if first and second else None
    if operator in "&|^" and left.type == right.type == BOOLEAN:
        return Code(f"{left} {operator} {right}", BOOLEAN, False)
    if not (pair := common(number(left), number(right))):
        return None
    left, right = pair
    type = left.type
    if operator in _COMPARISONS:
        ordered = type in (*NUMBERS, STRING)
        allowed = ordered or (operator in ("==", "!=") and not has_vector(type))
        return Code(f"{left} {operator} {right}", BOOLEAN, False) if allowed else None
    if type not in NUMBERS or (operator in _BITS and type != INTEGER):
        return None
    if operator in "/%":
        helpers = {"/": "quotient", "%": "remainder"}, {"/": "ratio", "%": "fmod"}
        return Code(f"{helpers[type == REAL][operator]}({left.text}, {right.text})", type)
    natural = operator in "+*" and left.is_natural and right.is_natural
    return Code(f"{left} {operator} {right}", type, False, is_natural=natural)


def prefixed(operator: str, operand: Code) -> Code | None:
    if operator == "!":
        test = converted(operand, BOOLEAN)
        return test and Code(f"not {test}", BOOLEAN, False)
    operand = number(operand)
    if operand.type not in ((INTEGER,) if operator == "~" else NUMBERS):
        return None
    return Code(f"{operator}{operand}", operand.type, False)

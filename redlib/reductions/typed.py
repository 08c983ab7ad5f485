"""The typed families. A name says what kind of value goes in, and nothing wraps.

In Python the four integer families are all `int`, and `Float` and `Double` are both `float`.
"""

from decimal import Decimal

from redlib.reductions.extremes import MaximumOf, MinimumOf
from redlib.reductions.products import DecimalProduct, FloatProduct, IntegerProduct
from redlib.reductions.sums import AverageOf, SubtractionOf, SumOf


class ShortSum(SumOf[int, int], family=int):
    """The exact sum of integers."""


class ShortSubtraction(SubtractionOf[int, int], family=int):
    """The first of some integers, minus all the rest."""


class ShortMultiplication(IntegerProduct):
    """The exact product of integers."""


class ShortAverage(AverageOf[int, int], family=int):
    """The mean of integers, truncated toward zero."""


class ShortMinimum(MinimumOf[int, int], family=int):
    """The least of some integers."""


class ShortMaximum(MaximumOf[int, int], family=int):
    """The greatest of some integers."""


class IntegerSum(SumOf[int, int], family=int):
    """The exact sum of integers."""


class IntegerSubtraction(SubtractionOf[int, int], family=int):
    """The first of some integers, minus all the rest."""


class IntegerMultiplication(IntegerProduct):
    """The exact product of integers."""


class IntegerAverage(AverageOf[int, int], family=int):
    """The mean of integers, truncated toward zero."""


class IntegerMinimum(MinimumOf[int, int], family=int):
    """The least of some integers."""


class IntegerMaximum(MaximumOf[int, int], family=int):
    """The greatest of some integers."""


class LongSum(SumOf[int, int], family=int):
    """The exact sum of integers."""


class LongSubtraction(SubtractionOf[int, int], family=int):
    """The first of some integers, minus all the rest."""


class LongMultiplication(IntegerProduct):
    """The exact product of integers."""


class LongAverage(AverageOf[int, int], family=int):
    """The mean of integers, truncated toward zero."""


class LongMinimum(MinimumOf[int, int], family=int):
    """The least of some integers."""


class LongMaximum(MaximumOf[int, int], family=int):
    """The greatest of some integers."""


class BigIntegerSum(SumOf[int, int], family=int):
    """The exact sum of integers."""


class BigIntegerSubtraction(SubtractionOf[int, int], family=int):
    """The first of some integers, minus all the rest."""


class BigIntegerMultiplication(IntegerProduct):
    """The exact product of integers."""


class BigIntegerAverage(AverageOf[int, int], family=int):
    """The mean of integers, truncated toward zero."""


class BigIntegerMinimum(MinimumOf[int, int], family=int):
    """The least of some integers."""


class BigIntegerMaximum(MaximumOf[int, int], family=int):
    """The greatest of some integers."""


class FloatSum(SumOf[float, float], family=float):
    """The exact sum of floats, rounded once."""


class FloatSubtraction(SubtractionOf[float, float], family=float):
    """The first of some floats, minus all the rest."""


class FloatMultiplication(FloatProduct):
    """The product of floats, which cannot overflow on the way."""


class FloatAverage(AverageOf[float, float], family=float):
    """The exact mean of floats, rounded once."""


class FloatMinimum(MinimumOf[float, float], family=float):
    """The least of some floats."""


class FloatMaximum(MaximumOf[float, float], family=float):
    """The greatest of some floats."""


class DoubleSum(SumOf[float, float], family=float):
    """The exact sum of floats, rounded once."""


class DoubleSubtraction(SubtractionOf[float, float], family=float):
    """The first of some floats, minus all the rest."""


class DoubleMultiplication(FloatProduct):
    """The product of floats, which cannot overflow on the way."""


class DoubleAverage(AverageOf[float, float], family=float):
    """The exact mean of floats, rounded once."""


class DoubleMinimum(MinimumOf[float, float], family=float):
    """The least of some floats."""


class DoubleMaximum(MaximumOf[float, float], family=float):
    """The greatest of some floats."""


class BigDecimalSum(SumOf[Decimal | int, Decimal], family=Decimal):
    """The exact sum of decimals."""


class BigDecimalSubtraction(SubtractionOf[Decimal | int, Decimal], family=Decimal):
    """The first of some decimals, minus all the rest."""


class BigDecimalMultiplication(DecimalProduct):
    """The exact product of decimals."""


class BigDecimalAverage(AverageOf[Decimal | int, Decimal], family=Decimal):
    """The mean of decimals, to 34 digits."""


class BigDecimalMinimum(MinimumOf[Decimal | int, Decimal], family=Decimal):
    """The least of some decimals."""


class BigDecimalMaximum(MaximumOf[Decimal | int, Decimal], family=Decimal):
    """The greatest of some decimals."""

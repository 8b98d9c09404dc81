"""Exact integers: from arguments, from typed text, and back to text at any size."""

import math
import numbers
import operator
import re
from decimal import Decimal
from fractions import Fraction
from typing import SupportsIndex

from hashlife.base.errors import LimitError
from hashlife.base.limits import MAGNITUDE, MAGNITUDE_BITS

IntLike = SupportsIndex | float  # a whole number as a caller may give it, such as 10**9 or 1e9

# A typed number may be larger than any coordinate, since it may be the width of a region that
# reaches the limit on both sides of 0.
_TYPED_BITS = MAGNITUDE_BITS + 2
_LITERAL = re.compile(
    r"(?P<digits>(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+(?:_[0-9]+)*)(?:\.[0-9]*)?)"
    r"(?:[eE](?P<exponent>[-+]?[0-9]+))?"
)


def as_integer(value: IntLike, what: str) -> int:
    """The value as an `int`. A float passes only if it is certainly the whole number typed."""
    if isinstance(value, SupportsIndex):
        return operator.index(value)
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{what} must be a whole number, not {type(value).__name__}")
    if not math.isfinite(value) or value != int(value):
        raise ValueError(f"{what} must be a whole number, not {value}")
    number = int(value)
    # A float so large that adding 1 changes nothing may have been rounded as it was typed. So may
    # 2^53 itself, since 2^53 + 1 rounds to it.
    if abs(value) + 1 == abs(value) or abs(number) >= 2**53:
        sign, figures, exponent = Decimal(str(value)).normalize().as_tuple()
        factor = "-" * sign + "".join(map(str, figures))
        hint = f"10**{exponent}" if factor == "1" else f"{factor} * 10**{exponent}"
        raise ValueError(
            f"{what} is the float {value}, which is too large to be exact; "
            f"write an integer, such as {hint}"
        )
    return number


def as_coordinate(value: IntLike, what: str) -> int:
    """An integer whose magnitude is within the limit."""
    number = value if type(value) is int else as_integer(value, what)
    if not -MAGNITUDE < number < MAGNITUDE:
        raise too_large(what)
    return number


def as_count(value: IntLike, what: str) -> int:
    """An integer from 0 up to the limit, such as a number of generations."""
    number = as_coordinate(value, what)
    if number < 0:
        raise ValueError(f"{what} can't be negative, but is {abbreviated(number)}")
    return number


def as_positive(value: IntLike, what: str) -> int:
    """A count that is not 0, such as a period."""
    if not (number := as_count(value, what)):
        raise ValueError(f"{what} must be at least 1")
    return number


def within_limit(number: int, most: int, what: str, unit: str = "") -> int:
    """The number, unless it is past `most`, the limit for `what`."""
    if number > most:
        raise LimitError(f"the limit for {what} is {most:,}{unit}, not {abbreviated(number)}")
    return number


def too_large(what: str) -> LimitError:
    return LimitError(
        f"{what} is too large: the limit for coordinates and generations is 2^{MAGNITUDE_BITS}"
    )


def parse_integer(text: str) -> int:
    """The integer that a person typed, read exactly.

    >>> [parse_integer(text) for text in ["2.5e3", "10^3", "2**10", "1,000", "-3*2^10+1"]]
    [2500, 1000, 1024, 1000, -3071]
    """
    quoted = repr(text if len(text) <= 40 else text[:37] + "...")

    def bounded(value: Fraction) -> Fraction:
        if max(abs(value.numerator), value.denominator).bit_length() > _TYPED_BITS:
            raise too_large(quoted)
        return value

    def raised(base: Fraction, exponent: Fraction) -> Fraction:
        if exponent.denominator != 1:
            raise ValueError(f"{quoted} has an exponent that is not a whole number")
        size = max(base.numerator, base.denominator).bit_length() - 1
        if size * abs(exponent) > _TYPED_BITS:
            raise too_large(quoted)
        return base**exponent.numerator

    def literal(part: str) -> Fraction:
        match = _LITERAL.fullmatch(part.strip())
        if not match:
            raise ValueError(f"{quoted} is not a number; write one such as 1000, 1e9 or 2^40")
        if len(part) > _TYPED_BITS:
            raise too_large(quoted)
        digits = Fraction(Decimal(match["digits"].replace(",", "")))
        return digits * raised(Fraction(10), Fraction(Decimal(match["exponent"] or 0)))

    total = Fraction(0)
    signed = text.strip() if text.strip().startswith(("+", "-")) else "+" + text
    for sign, term in re.findall(r"([-+])((?:[eE][-+]|[^-+])*)", signed.replace("**", "^")):
        product = Fraction(int(sign + "1"))
        for factor in term.split("*"):
            *bases, power = (bounded(literal(part)) for part in factor.split("^"))
            for base in reversed(bases):
                power = bounded(raised(base, power))
            product = bounded(product * power)
        total = bounded(total + product)
    if total.denominator != 1:
        raise ValueError(f"{quoted} is not a whole number")
    return total.numerator


def to_bytes(number: int) -> bytes:
    """A number that is not negative, as the core takes it: little-endian, and of any length."""
    return number.to_bytes((number.bit_length() + 7) // 8, "little")


def from_bytes(little_endian: bytes) -> int:
    return int.from_bytes(little_endian, "little")


def describe_bytes(count: int) -> str:
    """An amount of memory for a person to read.

    >>> describe_bytes(3 << 29), describe_bytes(2 << 20)
    ('1.5 GB', '2 MB')
    """
    unit, size = ("GB", 1 << 30) if count >= 1 << 30 else ("MB", 1 << 20)
    return f"{count / size:.1f}".removesuffix(".0") + f" {unit}"


def digits(number: int) -> str:
    """All the decimal digits. `str` refuses more than 4,300, and a population can have 6,000."""
    return str(Decimal(number))


def abbreviated(number: int) -> str:
    """The number for a person to read: in full if it is short, else rounded, with an exponent.

    >>> abbreviated(166666713), abbreviated(10**30), abbreviated(10**30 // 6)
    ('166,666,713', '10^30', '~1.66667 x 10^29')
    """
    if abs(number) < 10**21:
        return f"{number:,}"
    rounded = f"{Decimal(number):.5e}"
    mantissa, exponent = rounded.split("e+")
    mantissa = mantissa.rstrip("0").rstrip(".")
    about = "" if Decimal(rounded) == number else "~"
    factor = mantissa[:-1] if mantissa in ("1", "-1") else f"{mantissa} x "
    return f"{about}{factor}10^{exponent}"

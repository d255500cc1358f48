"""The element types, and one value as text and as bits. Mistakes raise ValueError."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

_PATTERN = re.compile(r"0[xX][0-9a-fA-F]+")
_INTEGER = re.compile(r"[-+]?(?:[0-9]{1,40}|0[xX][0-9a-fA-F]{1,40})")
_DECIMAL = re.compile(r"[-+]?([0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,9})?")
_HEX_FLOAT = re.compile(r"[-+]?0[xX]([0-9a-fA-F]+(?:\.[0-9a-fA-F]*)?)[pP][-+]?[0-9]{1,9}")
_POISON_BYTE = b"\xa5"


class Element(NamedTuple):
    name: str
    size: int
    fraction_bits: int = 0
    """Zero for an integer."""

    @property
    def is_float(self) -> bool:
        return self.fraction_bits > 0

    @property
    def sign_bit(self) -> int:
        return 1 << 8 * self.size - 1

    @property
    def integers(self) -> range:
        lowest = -self.sign_bit if self.name.startswith("i") else 0
        return range(lowest, lowest + 2 * self.sign_bit)

    @property
    def infinity(self) -> int:
        """The bits of +inf. Greater magnitudes are NaNs."""
        return self.sign_bit - (1 << self.fraction_bits)

    @property
    def quiet_nan(self) -> int:
        return self.infinity | 1 << self.fraction_bits - 1

    @property
    def lowest_exponent(self) -> int:
        return 2 - (self.sign_bit >> self.fraction_bits + 1)

    @property
    def poison(self) -> int:
        """What an output holds at first: for floats, a NaN that arithmetic does not make."""
        bits = int.from_bytes(_POISON_BYTE * self.size)
        return bits | self.infinity if self.is_float else bits


ELEMENTS = {
    element.name: element
    for element in (
        *(Element(f"{kind}{8 * size}", size) for kind in "iu" for size in (1, 2, 4, 8)),
        Element("f16", 2, 10),
        Element("bf16", 2, 7),
        Element("f32", 4, 23),
        Element("f64", 8, 52),
    )
}


def element_named(name: str) -> Element:
    if name not in ELEMENTS:
        raise ValueError(f"{name[:40]!r} is not a type; choose from {' '.join(ELEMENTS)}")
    return ELEMENTS[name]


def is_pattern(text: str) -> bool:
    return bool(_PATTERN.fullmatch(text))


def integer(text: str) -> int:
    if not _INTEGER.fullmatch(text):
        raise ValueError(f"{text[:40]!r} is not a whole number")
    return int(text, 16 if "x" in text.lower() else 10)


def encode(element: Element, text: str) -> int:
    """The bits that `text` stands for. A float is rounded to the nearest, ties to even."""
    if is_pattern(text):
        if int(text, 16) >> 8 * element.size:
            raise _does_not_fit(element, text)
        return int(text, 16)
    if not element.is_float:
        if integer(text) not in element.integers:
            raise _does_not_fit(element, text)
        return integer(text) % (2 * element.sign_bit)
    sign = element.sign_bit if text.startswith("-") else 0
    if text.lower() == "nan":
        return element.quiet_nan
    if text.lower() in ("inf", "+inf", "-inf"):
        return sign | element.infinity
    return sign | _magnitude(element, text)


def decode(element: Element, bits: int) -> int | float:
    if not element.is_float:
        return bits if bits in element.integers else bits - 2 * element.sign_bit
    magnitude = bits % element.sign_bit
    if magnitude >= element.infinity:
        value = math.inf if magnitude == element.infinity else math.nan
    else:
        binade = max((magnitude >> element.fraction_bits) - 1, 0)
        significand = magnitude - (binade << element.fraction_bits)
        value = math.ldexp(significand, binade + element.lowest_exponent - element.fraction_bits)
    return -value if bits & element.sign_bit else value


def show(element: Element, bits: int) -> str:
    """The value in few digits that read back as these bits, then the bits."""
    value = decode(element, bits)
    text = str(value)
    if element.is_float and math.isfinite(value):
        for digits in range(1, 18):
            short = float(f"{value:.{digits}g}")
            if math.isfinite(short) and _nearest(element, abs(short)) == bits % element.sign_bit:
                text = str(short)
                break
    return f"{text} (0x{bits:0{2 * element.size}x})"


def _magnitude(element: Element, text: str) -> int:
    written = _DECIMAL.fullmatch(text) or _HEX_FLOAT.fullmatch(text)
    if not written:
        raise ValueError(f"{text[:40]!r} is not a number such as 1.5, 0x3c00, 0x1.8p1, inf or nan")
    is_decimal = written.re is _DECIMAL
    try:
        value = abs(float(text) if is_decimal else float.fromhex(text))
        bits = _nearest(element, value, text if is_decimal else "")
    except OverflowError:
        raise _does_not_fit(element, text) from None
    if bits >= element.infinity or (bits == 0 and written[1].strip("0.")):
        raise _does_not_fit(element, text)
    return bits


def _nearest(element: Element, value: float, decimal: str = "") -> int:
    if value == 0:
        return 0
    exponent = max(math.frexp(value)[1] - 1, element.lowest_exponent)
    significand = math.ldexp(value, element.fraction_bits - exponent)
    if decimal and significand % 1 == 0.5:
        # The tie may be one that rounding the text to a double made.
        from decimal import Decimal

        significand += int(Decimal(decimal).copy_abs().compare(Decimal(value))) / 4
    return (exponent - element.lowest_exponent << element.fraction_bits) + round(significand)


def _does_not_fit(element: Element, text: str) -> ValueError:
    return ValueError(f"{text:.40} does not fit in {element.name}")

"""The right-hand side of a launch comment. Mistakes raise ValueError.

values := VALUE+ | "fill" VALUE | "iota" [START [STEP]] | "@" FILE
"""

from __future__ import annotations

import importlib.util
import math
import os

from ptxprobe.launch.elements import ELEMENTS, Element, decode, encode, integer, is_pattern
from ptxprobe.launch.plan import ANY, ANY_NAN, Array, Fill, Iota, Listed, Stored, Tolerance, Values

LIST_LIMIT = 1 << 20


def parse_array(element: Element, length: int, text: str, data_dir: str) -> Array:
    """What a buffer or an argument holds."""
    values = _values(element, length, text, data_dir)
    if ANY in _items(values):
        raise ValueError("`_` stands for any value, so only an EXPECT can have it")
    return Array(element, length, values)


def parse_expected(
    element: Element, length: int, text: str, data_dir: str
) -> tuple[Array, Tolerance]:
    bounds: dict[str, str] = {}
    while len(words := text.rsplit(maxsplit=1)) == 2 and "=" in words[1] and words[1][0] != "@":
        text = words[0]
        kind, _, bound = words[1].partition("=")
        if kind not in Tolerance._fields or kind in bounds:
            raise ValueError(f"cannot use {words[1][:40]!r}; give abs=X, rel=X or ulp=N, each once")
        bounds[kind] = bound
    values = _values(element, length, text, data_dir)
    if set(_items(values)) == {ANY}:
        raise ValueError("every value is `_`, so this checks nothing")
    return Array(element, length, values), _tolerance(element, bounds)


def _values(element: Element, length: int, text: str, data_dir: str) -> Values:
    if text.startswith("@"):
        return _stored(element, length, os.path.join(data_dir, text[1:]))
    words = text.split(maxsplit=LIST_LIMIT)
    if len(words) > LIST_LIMIT:
        raise ValueError(f"a list has at most {LIST_LIMIT:,} values; use @file.npy")
    match words:
        case ["fill", word]:
            return Fill(_item(element, word))
        case ["iota", *numbers] if len(numbers) <= 2:
            return _iota(element, length, *numbers)
        case ["fill" | "iota", *_]:
            raise ValueError("write `fill VALUE` or `iota [START [STEP]]`")
    items = tuple(_item(element, word) for word in words)
    if len(items) != length:
        hint = "; `fill V` repeats one" if len(items) == 1 else ""
        raise ValueError(f"wrong number of values: {len(items)} given for {length}{hint}")
    return Listed(items)


def _item(element: Element, word: str) -> int:
    if word == "_":
        return ANY
    if "," in word:
        raise ValueError(f"{word[:40]!r} has a comma; split values by spaces, and write 1.5 so")
    return ANY_NAN if element.is_float and word.lower() == "nan" else encode(element, word)


def _items(values: Values) -> tuple[int, ...]:
    if isinstance(values, Fill):
        return (values.item,)
    return values.items if isinstance(values, Listed) else ()


def _iota(element: Element, length: int, start_text: str = "0", step_text: str = "1") -> Iota:
    start = decode(element, encode(element, start_text))
    if element.is_float:
        start, step = _real(element, start_text), _real(element, step_text)
    else:
        step = integer(step_text)
    last = start + (length - 1) * step
    if element.is_float and not all(map(math.isfinite, (start, step, last))):
        raise ValueError("iota needs finite numbers")
    try:
        encode(element, str(last))
    except ValueError:
        raise ValueError(f"iota reaches {last}, which does not fit in {element.name}") from None
    return Iota(start, step)


def _real(element: Element, text: str) -> float:
    """Unrounded, so that an error in a step such as 0.1 does not add up."""
    source = element if is_pattern(text) else ELEMENTS["f64"]
    return decode(source, encode(source, text))


def _stored(element: Element, length: int, path: str) -> Stored:
    if not os.path.isfile(path):
        raise ValueError(f"there is no file {path}")
    if importlib.util.find_spec("numpy"):  # Without it nothing is launched, so nothing slips by.
        from ptxprobe.launch.arrays import open_stored

        open_stored(element, length, path)
    return Stored(path)


def _tolerance(element: Element, bounds: dict[str, str]) -> Tolerance:
    if not element.is_float and bounds.keys() - {"abs"}:
        raise ValueError(f"rel= and ulp= are for floats; {element.name} takes only abs=")
    numbers: dict[str, float] = {}
    for kind, text in bounds.items():
        is_whole = kind == "ulp" or not element.is_float
        numbers[kind] = integer(text) if is_whole else _real(element, text)
        if not 0 <= numbers[kind] < math.inf:
            raise ValueError(f"{kind}={text} must be finite and not negative")
    ulp = int(numbers["ulp"]) if "ulp" in numbers else None
    return Tolerance(numbers.get("abs"), numbers.get("rel"), ulp)

"""The device's printf. The lines of one call come in the order of the threads."""

from __future__ import annotations

import math
import re
from typing import Any

import numpy as np

from ptxprobe.launch.interpreter import access
from ptxprobe.launch.interpreter.datatypes import (
    Array,
    aligned,
)
from ptxprobe.launch.interpreter.grid import STEP_COST
from ptxprobe.launch.interpreter.stops import NotModelled
from ptxprobe.launch.interpreter.threads import Threads

OUTPUT_LIMIT = 1 << 20
"""The size of the driver's buffer, past which a GPU loses output."""

_CONVERSION = re.compile(r"%([-+ #0]*)(\d{0,4})(\.\d{0,4})?(hh|h|ll|l|)(.?)", re.DOTALL)
_SIZES = {"hh": 1, "h": 2, "": 4, "l": 8, "ll": 8}


def strings_at(threads: Threads, addresses: Array, lanes: Array) -> list[str]:
    """The C string at each address, as Latin-1."""
    columns: list[Array] = []
    rows = np.flatnonzero(addresses)
    while rows.size:
        column = np.zeros(len(addresses), np.uint8)
        at = addresses[rows] + len(columns)
        column[rows] = access.load(threads, "generic", at, np.uint8, by=lanes[rows])[:, 0]
        columns.append(column)
        rows = np.flatnonzero(column)
        threads.wave.grid.work += STEP_COST
        threads.wave.grid.check_limits()
    table = np.array(columns, np.uint8).reshape(len(columns), len(addresses)).T
    return [
        row.tobytes().rstrip(b"\0").decode("latin-1") if address else "(null)"
        for address, row in zip(addresses, table, strict=True)
    ]


def print_formatted(threads: Threads, formats: Array, arguments: Array) -> Array:
    """`vprintf`. Gives the number of arguments that it read, or -1 for a null format."""
    templates = np.array(strings_at(threads, formats, threads.lanes), object)
    texts, counts = np.full(threads.size, "", object), np.full(threads.size, -1, np.int64)
    for template in set(templates[formats != 0]):
        rows = np.flatnonzero((templates == template) & (formats != 0))
        texts[rows], counts[rows] = _formatted(
            threads, template, arguments[rows], threads.lanes[rows]
        )
    output = threads.wave.grid.stdout
    output += "".join(texts).encode("latin-1")
    if len(output) > OUTPUT_LIMIT:
        raise NotModelled(f"printing more than {OUTPUT_LIMIT >> 20} MB is not modelled")
    return counts


def _formatted(
    threads: Threads, template: str, arguments: Array, lanes: Array
) -> tuple[Array, int]:
    texts = np.full(len(lanes), "", object)
    done = offset = count = 0
    for match in _CONVERSION.finditer(template):
        texts += template[done : match.start()] + "%" * (match[0] == "%%")
        done = match.end()
        if match[0] == "%%":
            continue
        flags, width, precision, length, letter = match.groups("")
        if not letter or letter not in "cdiouxXpseEfFgG":
            raise NotModelled(f"{match[0]!r} in a format of printf is not modelled")
        dtype = np.dtype(_type_of(letter, length))
        size = max(dtype.itemsize, 4)  # A narrower one is passed as an int.
        offset = aligned(offset, size)
        found = access.load(threads, "generic", arguments + offset, dtype, by=lanes)[:, 0]
        offset, count = offset + size, count + 1
        values = strings_at(threads, found, lanes) if letter == "s" else found.tolist()
        texts += np.array(
            [_converted(each, flags, width, precision, letter) for each in values], object
        )
    return texts + template[done:], count


def _type_of(letter: str, length: str) -> str:
    if letter in "eEfFgG":
        return "f8"
    if letter in "cps":
        return "u1" if letter == "c" else "i8"
    return f"{'i' if letter in 'di' else 'u'}{_SIZES[length]}"


def _converted(value: Any, flags: str, width: str, precision: str, letter: str) -> str:
    """Python's `%`, mended where C's differs."""
    if letter == "p":
        value, letter = f"{value % (1 << 64):#x}" if value else "(nil)", "s"
    elif letter in "eEfFgG" and not math.isfinite(value):
        sign = "-" if math.copysign(1, value) < 0 else "+" * ("+" in flags) or " " * (" " in flags)
        name = str(abs(value))
        value, precision, letter = sign + (name.upper() if letter.isupper() else name), "", "s"
    elif letter in "diouxX":
        dropped = (
            "+ " * (letter not in "di") + "0" * bool(precision) + "#" * (letter == "o" or not value)
        )
        if letter == "o" and "#" in flags:
            precision = f".{max(int(precision[1:] or 0), len(f'{value:o}') + bool(value))}"
        flags = "".join(each for each in flags if each not in dropped)
        if not value and precision and not int(precision[1:] or 0):
            value, precision, letter = "+" * ("+" in flags) or " " * (" " in flags), "", "s"
    return f"%{flags}{width}{precision}{letter}" % (value,)

"""A LAUNCH line, and the views that it can be given. Mistakes raise ValueError.

launch   := KERNEL "<<<" dim "," dim ["," ["shared="] BYTES] ["," "cluster=" dim] ">>>(" list ")"
dim      := N | "(" N ["," N ["," N]] ")"
argument := NAME | "&" NAME | TYPE VALUE | TYPE "[" N "]" values
view     := BUFFER "dims(" N ("," N)* ")" ["box(" N ("," N)* ")"]
"""

from __future__ import annotations

import math
import re
from collections.abc import Mapping

from ptxprobe.launch.elements import element_named, integer
from ptxprobe.launch.plan import (
    ADDRESS_SIZE,
    TENSOR_MAP_SIZE,
    Array,
    Dim,
    Launch,
    Plan,
    Reference,
    View,
    ViewKind,
)
from ptxprobe.launch.value_syntax import parse_array

# The most that any GPU takes.
ARGUMENTS_LIMIT = 32764
_UNSIGNED = range(1 << 32)

_LAUNCH = re.compile(r"([\w$%.]+)\s*<<<([^<>]{0,500})>>>\s*\((.*)\);?")
_SETTING = re.compile(r"\s*(?:(\w+)\s*=\s*)?(\([^()]*\)|[^\s(),=]+)\s*(?:,|$)")
_BY_VALUE = re.compile(r"(\w+)(?:\s*\[([^]]*)\]\s*(?:=\s*)?|\s+)(\S.*)")
_VIEW = re.compile(r"(\w+)\s+dims\s*(\([^()]*\))(?:\s*box\s*(\([^()]*\)))?")
_MAP_ALIGNMENT = 16
_LARGEST_BOX = 256


def parse_launch(line: int, text: str, plan: Plan) -> Launch:
    match = _LAUNCH.fullmatch(text)
    if not match:
        raise ValueError("write LAUNCH: KERNEL<<<GRID, BLOCK>>>(ARGUMENT, ...)")
    settings = _settings(match[2])
    words = match[3].split(",") if match[3].strip() else []
    # Each has a byte at least, so one more than the limit is enough to pass it.
    arguments = tuple(_argument(word.strip(), plan) for word in words[: ARGUMENTS_LIMIT + 1])
    if sum(argument.size for argument in arguments) > ARGUMENTS_LIMIT:
        raise ValueError(f"the arguments are larger than the limit of {ARGUMENTS_LIMIT:,} bytes")
    return Launch(
        line,
        kernel=match[1],
        grid=_dim(settings["grid"]),
        block=_dim(settings["block"]),
        shared=_unsigned(settings.get("shared", "0")),
        cluster=_dim(settings["cluster"]) if "cluster" in settings else None,
        arguments=arguments,
    )


def parse_view(kind: ViewKind, text: str, buffers: Mapping[str, Array]) -> View:
    is_map = kind is ViewKind.TENSORMAP
    match = _VIEW.fullmatch(text)
    if not match or bool(match[3]) != is_map:
        shape = "dims(N, ...) box(N, ...)" if is_map else "dims(W[, H])"
        raise ValueError(f"write {kind.name}: NAME = BUFFER {shape}")
    buffer = buffer_named(match[1], buffers)
    view = View(kind, match[1], _numbers(match[2], 5 if is_map else 2))
    if not 0 < math.prod(view.dims) <= buffer.length:
        raise ValueError(f"dims{match[2]} do not fit the {buffer.length} elements of {match[1]}")
    if is_map:
        return _with_box(view, _numbers(match[3], 5), buffer.element.size)
    if buffer.element.size > 4 or buffer.element.name == "bf16":
        raise ValueError(f"a {kind.value} cannot hold {buffer.element.name}")
    return view


def buffer_named(name: str, buffers: Mapping[str, Array]) -> Array:
    if name not in buffers:
        known = f"above are {', '.join(buffers)}" if buffers else "no BUFFER line is above"
        raise ValueError(f"unknown buffer {name:.40}; {known}")
    return buffers[name]


def positive(text: str) -> int:
    if (number := integer(text.strip())) <= 0:
        raise ValueError(f"the count must be positive, not {number}")
    return number


def _with_box(view: View, box: Dim, element_size: int) -> View:
    if len(box) != len(view.dims) or not all(0 < side <= _LARGEST_BOX for side in box):
        raise ValueError(f"the box needs a side of 1 to {_LARGEST_BOX} for each of the dims")
    rows = (box[0], view.dims[0]) if len(box) > 1 else box
    if any(row * element_size % _MAP_ALIGNMENT for row in rows):
        raise ValueError(
            f"rows of a tensor and its box must be multiples of {_MAP_ALIGNMENT} bytes"
        )
    return view._replace(box=box)


def _settings(text: str) -> dict[str, str]:
    settings: dict[str, str] = {}
    unnamed = iter(("grid", "block", "shared"))
    at = 0
    while match := _SETTING.match(text, at):
        name = match[1] or next(unnamed, "")
        if name in settings or name not in ("grid", "block", "shared", "cluster"):
            break
        settings[name], at = match[2], match.end()
    if text[at:].strip() or not {"grid", "block"} <= settings.keys():
        raise ValueError("write <<<GRID, BLOCK[, SHARED_BYTES][, cluster=DIM]>>>")
    return settings


def _dim(text: str) -> Dim:
    return (*_numbers(text, 3), 1, 1)[:3]


def _numbers(text: str, most: int) -> Dim:
    words = text.strip("()").split(",")
    if len(words) > most:
        raise ValueError(f"{text:.40} has more than {most} dimensions")
    return tuple(_unsigned(word.strip()) for word in words)


def _unsigned(text: str) -> int:
    if (number := integer(text)) not in _UNSIGNED:
        raise ValueError(f"{text} is not between 0 and {_UNSIGNED[-1]}")
    return number


def _argument(text: str, plan: Plan) -> Array | Reference:
    name = text.removeprefix("&").lstrip()
    if not name.isidentifier():
        if match := _BY_VALUE.fullmatch(text):
            length = 1 if match[2] is None else positive(match[2])
            return parse_array(element_named(match[1]), length, match[3], plan.data_dir)
        raise ValueError(f"the argument {text[:40]!r} is neither a name nor typed, as in `u32 4`")
    if name not in plan.views:
        buffer_named(name, plan.buffers)
    is_map = name in plan.views and plan.views[name].kind is ViewKind.TENSORMAP
    if name != text and not is_map:
        raise ValueError(f"& is only for a tensor map; write {name}")
    return Reference(name, TENSOR_MAP_SIZE if is_map and name == text else ADDRESS_SIZE)

"""Read a file's launch comments into a Plan. They are data: nothing in them is evaluated.

BUFFER: NAME TYPE[COUNT] [= VALUES]
TENSORMAP | TEXTURE | SURFACE: NAME = VIEW
LAUNCH: KERNEL<<<GRID, BLOCK>>>(ARGUMENT, ...)
EXPECT: NAME[[FROM:TO]] = VALUES [abs=X] [rel=X] [ulp=N]
EXPECT-ERROR: CUDA_ERROR_NAME [| CUDA_ERROR_NAME]...
"""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Mapping

from ptxprobe.errors import BadInput
from ptxprobe.inputs import TEST_LIMIT, read_file
from ptxprobe.launch.comment_lines import CommentLine, directives, is_well_begun, mistake, scan
from ptxprobe.launch.elements import element_named, integer
from ptxprobe.launch.launch_syntax import buffer_named, parse_launch, parse_view, positive
from ptxprobe.launch.plan import FAULTS, REFUSALS, Array, Expectation, Launch, Plan, View, ViewKind
from ptxprobe.launch.value_syntax import parse_array, parse_expected

BUFFER_LIMIT = 256 << 20
TOTAL_LIMIT = 1 << 30
NAME_LIMIT = 256
LAUNCH_LIMIT = 1000
EXPECTATION_LIMIT = 1000

_BUFFER = re.compile(r"(\w+)\s+(\w+)\s*\[([^]]*)\](?:\s*=\s*(.*))?")
_EXPECT = re.compile(r"(\w+)\s*(?:\[([^]]*)\]\s*)?=\s*(.*)")

StrPath = str | os.PathLike[str]


def has_launches(text: bytes) -> bool:
    """Whether a file means to launch something, even in comments that have mistakes."""
    if b"<<<" not in text and b"LAUNCH:" not in text:
        return False
    return any(
        found.keyword in ("LAUNCH", "BUFFER") and is_well_begun(found)
        for found in scan(_decoded(text))
    )


def read_plan(path: StrPath, data_dir: StrPath | None = None) -> Plan:
    """`data_dir` is where `@file.npy` starts; by default, the file's folder."""
    folder = os.path.dirname(path) if data_dir is None else data_dir
    return parse_plan(read_file(path, TEST_LIMIT), os.fspath(path), folder)


def parse_plan(
    text: str | bytes,
    name: str = "<comments>",
    data_dir: StrPath = ".",
    returned: Mapping[str, str] | None = None,
) -> Plan:
    """Raises BadInput, as `name:line: cause`. Text with no launch comments gives an empty plan.

    `returned` has more buffers, each as what follows its name in a BUFFER line. The caller gets
    their final contents, and checks those itself.
    """
    text = _decoded(text) if isinstance(text, bytes) else text
    if "\0" in text[:1024].rstrip("\0"):
        raise BadInput(f"{name} is binary or UTF-16; save it as ASCII or UTF-8")
    reader = _Reader(name, os.path.abspath(data_dir))
    comments = []
    given = [CommentLine(0, "BUFFER", f"{key} {rest}") for key, rest in (returned or {}).items()]
    for directive in itertools.chain(given, directives(text, name)):
        comments.append(f"{directive.keyword}: {directive.text}")
        try:
            reader.take(directive)
        except ValueError as error:
            raise mistake(name, directive.line, error) from None
    plan = reader.plan._replace(comments=tuple(comments), returned=tuple(returned or ()))
    _require_checks(plan)
    return plan


def _decoded(text: bytes) -> str:
    return text.decode("utf-8-sig", errors="replace")


class _Reader:
    def __init__(self, name: str, data_dir: str) -> None:
        self._buffers: dict[str, Array] = {}
        self._views: dict[str, View] = {}
        self._given: set[str] = set()
        self.plan = Plan(name, self._buffers, self._views, (), data_dir=data_dir)

    def take(self, directive: CommentLine) -> None:
        line, keyword, text, _ = directive
        earlier = self.plan.launches
        if keyword == "BUFFER":
            self._buffer(text)
        elif keyword == "LAUNCH":
            self.plan = self.plan._replace(launches=(*earlier, self._launch(line, text)))
        elif keyword in ViewKind.__members__:
            name, _, view = (part.strip() for part in text.partition("="))
            parsed = parse_view(ViewKind[keyword], view, self._buffers)
            self._views[self._new(name)] = parsed
        elif not earlier:
            raise ValueError(f"{keyword} has no LAUNCH above it")
        else:
            last = earlier[-1]
            last = self._expect(last, line, text) if keyword == "EXPECT" else _failing(last, text)
            if last.fault and last.expectations:
                raise ValueError(f"no buffer can be read after {last.fault}; drop the EXPECT")
            self.plan = self.plan._replace(launches=(*earlier[:-1], last))

    def _new(self, name: str) -> str:
        if not name.isidentifier():
            raise ValueError(f"{name[:40]!r} is not a name")
        if name in self._buffers or name in self._views:
            raise ValueError(f"{name} is defined twice")
        if len(self._buffers) + len(self._views) == NAME_LIMIT:
            raise ValueError(f"a file has at most {NAME_LIMIT} buffers and views")
        return name

    def _buffer(self, text: str) -> None:
        match = _BUFFER.fullmatch(text)
        if not match:
            raise ValueError("write BUFFER: NAME TYPE[COUNT] [= VALUES]")
        name = self._new(match[1])
        array = Array(element_named(match[2]), positive(match[3]), None)
        if array.size > BUFFER_LIMIT:
            raise ValueError(f"{name} is larger than the limit of {BUFFER_LIMIT >> 20} MB")
        if array.size + sum(other.size for other in self._buffers.values()) > TOTAL_LIMIT:
            raise ValueError(f"the buffers together pass the limit of {TOTAL_LIMIT >> 20} MB")
        if match[4] is not None:
            array = parse_array(array.element, array.length, match[4], self.plan.data_dir)
        self._buffers[name] = array

    def _launch(self, line: int, text: str) -> Launch:
        earlier = self.plan.launches
        if len(earlier) == LAUNCH_LIMIT:
            raise ValueError(f"a file has at most {LAUNCH_LIMIT:,} launches")
        if earlier and earlier[-1].fault:
            raise ValueError(f"nothing can run after {earlier[-1].fault}; put that launch last")
        launch = parse_launch(line, text, self.plan)
        self._given |= self.plan.buffers_of(launch)
        return launch

    def _expect(self, launch: Launch, line: int, text: str) -> Launch:
        match = _EXPECT.fullmatch(text)
        if not match:
            raise ValueError("write EXPECT: NAME[[FROM:TO]] = VALUES [abs=X] [rel=X] [ulp=N]")
        if len(launch.expectations) == EXPECTATION_LIMIT:
            raise ValueError(f"a launch has at most {EXPECTATION_LIMIT:,} EXPECT lines")
        name, buffer = match[1], buffer_named(match[1], self._buffers)
        if name not in self._given:
            raise ValueError(f"no launch above is given {name}, so this checks nothing it wrote")
        part = range(buffer.length) if match[2] is None else _part(match[2], name, buffer.length)
        array, tolerance = parse_expected(buffer.element, len(part), match[3], self.plan.data_dir)
        expectation = Expectation(line, name, part.start, array, tolerance)
        return launch._replace(expectations=(*launch.expectations, expectation))


def _part(text: str, name: str, length: int) -> range:
    first, colon, last = (word.strip() for word in text.partition(":"))
    start = integer(first or "0") if colon else integer(first)
    stop = integer(last or str(length)) if colon else start + 1
    if not 0 <= start < stop <= length:
        raise ValueError(f"[{text}] is not a part of {name}, which is [0:{length}]")
    return range(start, stop)


def _failing(launch: Launch, text: str) -> Launch:
    if launch.errors:
        expected = " | ".join(launch.errors)
        raise ValueError(f"the launch already expects {expected}; write alternatives as A | B")
    errors = tuple(dict.fromkeys(re.split(r" ?[|,] ?| or | ", text)))
    for error in errors:
        if error not in REFUSALS + FAULTS:
            import difflib

            [guess] = difflib.get_close_matches(error[:60].upper(), REFUSALS + FAULTS, 1, 0)
            raise ValueError(f"{error[:60]!r} is not an error of a launch; did you mean {guess}?")
    return launch._replace(errors=errors)


def _require_checks(plan: Plan) -> None:
    """Backwards, since a launch may feed a later one that is checked."""
    checked = set(plan.returned)
    for launch in reversed(plan.launches):
        given = plan.buffers_of(launch)
        checked |= {expectation.buffer for expectation in launch.expectations}
        if given & checked:
            checked |= given
        elif given and not launch.errors:
            cause = f"this launch checks nothing; add an EXPECT on {' or '.join(sorted(given))}"
            raise mistake(plan.name, launch.line, cause)

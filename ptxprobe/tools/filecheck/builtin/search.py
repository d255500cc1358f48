"""Look for one directive's pattern in a part of the input."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from filecheck.compiler import compile_uops
from filecheck.error import CheckError
from filecheck.ops import RE, Capture, CheckOp, Literal, Subst, UOp
from filecheck.options import Options

from ptxprobe.tools.filecheck.builtin.patterns import LINE, Number, Sum
from ptxprobe.tools.filecheck.builtin.posix import BOUNDARY, SEPARATOR

UNDEFINED = "undefined variable"

Variables = Mapping[str, str | Number]

# Blanks are already collapsed, and full lines anchored.
_AS_WRITTEN = Options("", strict_whitespace=True)
_START_ANCHOR = re.compile(r"(?<![\[\\])\^")
# Only with a choice or a repeated group can Python's first match differ from POSIX's longest.
_MAY_STOP_SHORT = re.compile(r"\||\)[*+?{]")


class Found(NamedTuple):
    start: int
    end: int
    captured: Variables


def search(
    op: CheckOp, variables: Variables, text: str, start: int, end: int, ignore_case: bool
) -> Found | None:
    uops = list(_substituted(op, variables))
    if all(isinstance(uop, Literal) and not uop.content for uop in uops):
        return None  # For LLVM, a pattern that is only empty variables matches nothing.
    # Most patterns are plain text, and compiling one costs a hundred times more than finding it.
    if not ignore_case and all(isinstance(uop, Literal) for uop in uops):
        wanted = "".join(uop.content for uop in uops)
        at = text.find(wanted, start, end)
        return Found(at, at + len(wanted), {}) if at >= 0 else None
    plain = CheckOp(op.prefix, "CHECK", op.arg, op.source_line, uops)
    pattern, groups = compile_uops(plain, {}, _AS_WRITTEN)
    if ignore_case:
        pattern = re.compile(pattern.pattern, re.MULTILINE | re.IGNORECASE | re.ASCII)
    regexes = "".join(_regex_of(uop) for uop in uops)
    shift = 0
    if start and text[start - 1] != "\n" and _START_ANCHOR.search(regexes):
        # For LLVM, `^` also matches where the search starts.
        text, shift, start, end = text[start:end], start, 0, end - start
    match = pattern.search(text, start, end)
    if not match:
        return None
    refers_back = any(isinstance(uop, Subst) for uop in uops)
    if refers_back or _MAY_STOP_SHORT.search(regexes):
        # With a back-reference, LLVM divides the match by backtracking, as Python does.
        is_divided = groups and not refers_back
        parts = pattern.pattern.split(BOUNDARY) if is_divided else [pattern.pattern]
        match = _longest(match, parts)
    try:
        captured = {name: read(match[group]) for name, (group, read) in groups.items()}
    except ValueError:
        raise CheckError("the number is too long to capture", op) from None
    return Found(match.start() + shift, match.end() + shift, captured)


def _regex_of(uop: UOp) -> str:
    return str(uop.content if isinstance(uop, RE) else getattr(uop, "pattern", ""))


def _substituted(op: CheckOp, variables: Variables) -> Iterator[UOp]:
    defined_here = set()
    for uop in op.uops:
        if isinstance(uop, Subst) and uop.variable in defined_here:
            yield from (uop, RE(SEPARATOR))
        elif isinstance(uop, Subst | Sum):
            yield Literal(_value(uop, variables, op))
        else:
            if isinstance(uop, Capture) and uop.value_mapper is str:
                defined_here.add(uop.name)
            yield uop


def _value(use: UOp, variables: Variables, op: CheckOp) -> str:
    is_line = use.variable == LINE and op.source_line
    value = Number(op.source_line, "u") if is_line else variables.get(use.variable)
    if isinstance(use, Subst) and isinstance(value, str):
        return value
    if not (isinstance(use, Sum) and isinstance(value, Number)):
        raise CheckError(f"{UNDEFINED}: {use.variable}", op)
    number = Number(value.value + use.offset, use.format or value.format)
    if number.value < 0 and number.format != "d":
        raise CheckError(f"{use.variable}{use.offset:+} is negative", op)
    return str(number)


def _longest(first: re.Match[str], parts: list[str]) -> re.Match[str]:
    """The longest match with the same start; within it, each part in turn takes all that it can."""
    earliest_ends = [0] * len(parts)

    def attempt(measured: int | None) -> re.Match[str] | None:
        regex = "".join(
            f"{part}(?<=(?s:.){{{earliest}}}){'(?P<end>)' * (at == measured)}"
            for at, (part, earliest) in enumerate(zip(parts, earliest_ends, strict=True))
        )
        return re.compile(regex, first.re.flags).match(first.string, first.start(), first.endpos)

    last = len(parts) - 1
    earliest_ends[last] = first.end() + 1
    for at in (last, *range(last)):
        while longer := attempt(at):
            earliest_ends[at] = longer.end("end") + 1
        earliest_ends[at] -= 1
    is_unchanged = not last and earliest_ends[last] == first.end()
    return first if is_unchanged else attempt(None) or first

"""A module's machine code on one toolkit, or its difference from each toolkit to the next."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ptxprobe import documents
from ptxprobe.reports.style import Style, count, printable
from ptxprobe.tools.nvdisasm import listing
from ptxprobe.tools.nvdisasm.comparison import (
    CHANGED,
    RESCHEDULED,
    SAME,
    CodeChange,
    FunctionCode,
    code_changes,
)

_LOOKS = {"+": "green", "-": "red", "@": "cyan"}


class Disassembly(NamedTuple):
    """The functions of one module, as one toolkit built it."""

    toolkit: str
    arch: str
    functions: Mapping[str, FunctionCode]


def as_text(builds: Sequence[Disassembly], context: int, style: Style) -> str:
    if len(builds) == 1:
        listings = {name: function.listing for name, function in builds[0].functions.items()}
        return printable(listing.as_text(listings))
    return "\n".join(_difference(*pair, context, style) for pair in itertools.pairwise(builds))


def as_json(builds: Sequence[Disassembly], context: int, _: Style) -> str:
    results = [
        {
            "toolkit": toolkit,
            "arch": arch,
            "kernel": name,
            "sass": list(map(str.strip, own.listing)),
        }
        for toolkit, arch, functions in builds
        for name, own in functions.items()
    ]
    changes = [
        {
            "from": old.toolkit,
            "to": new.toolkit,
            "kernel": change.name,
            "change": change.kind,
            "diff": change.hunks(context),
        }
        for old, new in itertools.pairwise(builds)
        for change in code_changes(old.functions, new.functions)
    ]
    return documents.dump("sass", {"results": results, "changes": changes})


FORMATS: dict[str, Callable[[Sequence[Disassembly], int, Style], str]] = {
    "text": as_text,
    "json": as_json,
}


def _difference(old: Disassembly, new: Disassembly, context: int, style: Style) -> str:
    lines = [
        style(f"{mark} ptxas {build.toolkit}, {build.arch}", "bold")
        for mark, build in (("---", old), ("+++", new))
    ]
    changes = code_changes(old.functions, new.functions)
    for change in changes:
        if change.kind != SAME:
            lines += ["", style(printable(f"{change.name}: {_summary(change)}"), "bold")]
            lines += [_coloured(printable(line), style) for line in change.hunks(context)]
    same = sum(change.kind == SAME for change in changes)
    ending = f"the same machine code in {same} of {count(len(changes), 'function')}"
    return "\n".join([*lines, "", ending, ""])


def _summary(change: CodeChange) -> str:
    before, after = (len(listing.instructions_in(each)) for each in (change.before, change.after))
    if change.kind == CHANGED:
        return f"{before:,} -> {count(after, 'instruction')}"
    if change.kind == RESCHEDULED:
        return "the same instructions, with other scheduling or padding"
    return f"{change.kind}, {count(before or after, 'instruction')}"


def _coloured(line: str, style: Style) -> str:
    return style(line, _LOOKS[line[0]]) if line[0] in _LOOKS else line

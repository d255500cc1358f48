"""How a module's machine code differs between two builds, kernel by kernel. Pure."""

from __future__ import annotations

import difflib
from collections.abc import Mapping
from typing import NamedTuple

from ptxprobe.tools.nvdisasm.listing import Listing

SAME, RESCHEDULED, CHANGED, ADDED, REMOVED = "same", "rescheduled", "changed", "added", "removed"


class FunctionCode(NamedTuple):
    """A kernel, or a function that has code of its own."""

    listing: Listing
    code: bytes


class CodeChange(NamedTuple):
    name: str
    kind: str
    """`rescheduled` is other code with the same listing: stalls, barriers or reuse hints differ."""
    before: Listing
    after: Listing

    def hunks(self, context: int) -> list[str]:
        """The lines of a unified diff, without its two file names."""
        return list(difflib.unified_diff(self.before, self.after, n=context, lineterm=""))[2:]


def code_changes(
    old: Mapping[str, FunctionCode], new: Mapping[str, FunctionCode]
) -> list[CodeChange]:
    """One entry for each function of either build, in the order of their names."""
    return [_change(name, old.get(name), new.get(name)) for name in sorted({*old, *new})]


def _change(name: str, old: FunctionCode | None, new: FunctionCode | None) -> CodeChange:
    if not (old and new):
        kind = ADDED if new else REMOVED
    elif old.listing != new.listing:
        kind = CHANGED
    else:
        kind = SAME if old.code == new.code else RESCHEDULED
    return CodeChange(name, kind, old.listing if old else (), new.listing if new else ())

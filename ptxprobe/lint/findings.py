"""What lint has to say about a file."""

from __future__ import annotations

import enum
from typing import NamedTuple

from ptxprobe.lint.source import Edit
from ptxprobe.lint.toolkit_sets import Toolkits


class Rule(enum.StrEnum):
    """The kinds of finding."""

    UNKNOWN_FEATURE = "unknown-feature"
    EXACT_VERSION = "exact-version"
    NEVER_TRUE = "never-true"
    TOO_WEAK = "too-weak"
    MISSING_ARCH = "missing-arch"
    LOW_ISA = "low-isa"
    SYNTAX = "syntax"
    MARCH = "march"
    DROPPED_SM = "dropped-sm"


class Fix(NamedTuple):
    """What to change for a finding."""

    text: str
    """The guard or the flag that should stand there."""
    edits: tuple[Edit, ...] = ()
    """Empty where it is only advice."""


class Finding(NamedTuple):
    """One error or note, at the first line of its directive."""

    line: int
    rule: Rule
    message: str
    fix: Fix | None = None
    is_error: bool = True
    toolkits: Toolkits = 0
    """Those on which the command would fail."""

    @property
    def severity(self) -> str:
        return "error" if self.is_error else "note"

    @property
    def is_fixable(self) -> bool:
        """Whether `--fix` mends it."""
        return bool(self.fix and self.fix.edits)


class PtxasCommand(NamedTuple):
    """A command that reaches ptxas."""

    line: int
    runs_on: Toolkits
    blind_spot: str | None = None
    """Why it could not be judged in full."""


class Review(NamedTuple):
    """All that lint found in one file."""

    file: str
    findings: tuple[Finding, ...] = ()
    commands: tuple[PtxasCommand, ...] = ()
    mended: tuple[Finding, ...] = ()
    """What `--fix` has put right. `findings` are then those that remain."""
    offers: tuple[Finding, ...] = ()
    """Sound guards that `--retarget` would let hold on the newest toolkits too."""

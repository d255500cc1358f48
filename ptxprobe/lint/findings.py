"""What lint has to say about a file."""

from __future__ import annotations

import enum
from typing import NamedTuple

from ptxprobe.lint.source import Edit
from ptxprobe.lint.toolkit_sets import Toolkits


class Rule(enum.StrEnum):
    UNKNOWN_FEATURE = "unknown-feature"
    EXACT_VERSION = "exact-version"
    NEVER_TRUE = "never-true"
    TOO_WEAK = "too-weak"
    MISSING_ARCH = "missing-arch"
    SYNTAX = "syntax"
    MARCH = "march"


class Fix(NamedTuple):
    text: str
    """The guard or the flag that should stand there."""
    edits: tuple[Edit, ...] = ()
    """Empty where it is only advice."""


class Finding(NamedTuple):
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


class Command(NamedTuple):
    """A command that reaches ptxas."""

    line: int
    runs_on: Toolkits
    blind_spot: str | None = None
    """Why it could not be judged in full."""


class Review(NamedTuple):
    file: str
    findings: tuple[Finding, ...] = ()
    commands: tuple[Command, ...] = ()
    mended: tuple[Finding, ...] = ()
    """What `--fix` has put right. `findings` are then those that remain."""

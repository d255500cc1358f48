"""Name the way in which ptxas failed, and tell whether another run failed alike. Pure."""

from __future__ import annotations

import re
from typing import NamedTuple

from ptxprobe.tools.ptxas.listings import broke_down
from ptxprobe.values.outcome import Outcome
from ptxprobe.verify.diagnostics import ERROR, Diagnostic, diagnostics_in, tidy

CRASH = "crash"
INTERNAL_ERROR = "internal-error"
TIMEOUT = "timeout"
REJECTION = "rejection"
WARNING = "warning"
COMMAND = "command"
"""The user's own command exits with 0."""

CHANGING_NUMBER = re.compile(r"(?<=line )\d+|\b0x[0-9a-f]+\b|\b\d+(?= bytes)")
"""A line number or a size in a message. These change as the module shrinks."""


class Failure(NamedTuple):
    """What a smaller module must still do."""

    kind: str
    message: str = ""
    """ptxas's message; for a crash, a phrase such as `crashed (SIGSEGV)`."""
    identity: str = ""
    """The part of the message that has to stay the same."""
    errors: frozenset[str] = frozenset()
    """The identity of every error that the original got. Any other means that a cut broke it."""

    def as_in(self, outcome: Outcome) -> Failure | None:
        """This failure in the words of another run, or None if that run does not have it."""
        if self.kind == COMMAND:
            return self if outcome.ok else None
        alike = (each for each in failures_in(outcome) if each.identity == self.identity)
        return next((e for e in alike if e.kind == self.kind and e.errors <= self.errors), None)

    def is_shown_by(self, outcome: Outcome) -> bool:
        return self.as_in(outcome) is not None

    def __str__(self) -> str:
        """A phrase that follows the name of the ptxas."""
        return {
            INTERNAL_ERROR: f"broke down: {self.message}",
            REJECTION: f"rejected the module: {self.message}",
            WARNING: f"warned: {self.message}",
            COMMAND: "satisfied --test",
        }.get(self.kind, self.message)


def failures_in(outcome: Outcome) -> list[Failure]:
    """The failures of one run of ptxas: its crash or timeout, else its errors, else warnings."""
    lines = diagnostics_in(tidy(outcome.text, ""))
    errors = [line for line in lines if line.severity == ERROR]
    identities = frozenset(map(_identity, errors))

    def failure(kind: str, line: Diagnostic) -> Failure:
        return Failure(kind, " ".join(line.body.split()), _identity(line), identities)

    if outcome.ok:
        return [failure(WARNING, line) for line in lines if line.is_warning]
    if outcome.rejected and errors:
        internal = [line for line in errors if broke_down(line.text)]
        return [
            *(failure(INTERNAL_ERROR, line) for line in internal),
            *(failure(REJECTION, line) for line in errors if line not in internal),
        ]
    kind = REJECTION if outcome.rejected else TIMEOUT if outcome.timed_out else CRASH
    return [Failure(kind, outcome.ending, outcome.ending, identities)]


def _identity(line: Diagnostic) -> str:
    return CHANGING_NUMBER.sub("", line.identity).strip()

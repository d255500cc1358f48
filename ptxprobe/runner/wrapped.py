"""Judge a program that is not one of our tools, by its status and by the tools that it started."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from ptxprobe.runner.lit_bridge.lit_shell import NOT_FOUND
from ptxprobe.tools.ledger import LedgerEntry
from ptxprobe.tools.registry import COMMANDS
from ptxprobe.values.outcome import BREAKDOWN, MISTAKE, UNSUPPORTED, Fault, Outcome

_NEGATION = re.compile(r"(?<![^\s/|;&({])(not|!)\s+(?!--crash\b)")


def with_entries(outcome: Outcome, entries: Sequence[LedgerEntry], words: Sequence[str]) -> Outcome:
    """The outcome of the program `words`, with the checks and faults of its ledger entries."""
    if not entries and (outcome.ok or outcome.fault):
        return outcome
    checks = (*outcome.checks, *(check for entry in entries for check in entry.outcome.checks))
    errors = (each.error for each in (outcome, *(entry.outcome for entry in entries)))
    fault = _fault_of_tools(outcome, entries, words) or outcome.fault or _own_fault(outcome, words)
    return outcome._replace(
        checks=checks,
        fault=fault,
        error=next(filter(None, errors), ""),
        timed_out=outcome.timed_out or any(entry.outcome.timed_out for entry in entries),
    )


def _fault_of_tools(
    outcome: Outcome, entries: Sequence[LedgerEntry], words: Sequence[str]
) -> Fault | None:
    faults = [entry.outcome.fault for entry in entries if entry.outcome.fault]
    if lacking := [fault for fault in faults if fault.kind == UNSUPPORTED]:
        return lacking[0]
    if not outcome.ok:
        # The stages of a pipeline end in any order, and those after a failure complain too.
        has_refusal = any(entry.outcome.rejected and not entry.outcome.fault for entry in entries)
        serious = (fault for fault in faults if fault.kind == BREAKDOWN or not has_refusal)
        return next(serious, None)
    # A program may try a tool and do without it. Only its own `not` turns a fault into a pass.
    if not _NEGATION.search(" ".join(words)):
        return None
    is_checked = any(COMMANDS[entry.word].is_matcher and entry.outcome.ok for entry in entries)
    return next((fault for fault in faults if fault.kind == BREAKDOWN or not is_checked), None)


def _own_fault(outcome: Outcome, words: Sequence[str]) -> Fault | None:
    name = os.path.basename(words[0])
    if outcome.crashed:
        return Fault(BREAKDOWN, f"{name} {outcome.ending}")
    if outcome.status == NOT_FOUND:
        return Fault(MISTAKE, f"{name} could not start a command", quote=outcome.last_line)
    return None

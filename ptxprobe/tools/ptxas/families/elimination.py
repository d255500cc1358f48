"""Ask about many families in a few runs: drop the samples that ptxas blames, and ask again.

A family counts as supported only once a module that holds its sample has assembled.
"""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from ptxprobe.errors import BrokenTool
from ptxprobe.process.run import Job, run
from ptxprobe.ptx.header import Header
from ptxprobe.tools.ptxas.families.samples import blamed, module
from ptxprobe.tools.ptxas.listings import broke_down
from ptxprobe.tools.ptxas.trials import probe_job, run_probes, trial
from ptxprobe.values.outcome import Outcome

_COMPLAINT = re.compile(r"\b(?:error|fatal) *:")


def assembly(ptxas: str, header: Header, text: bytes) -> Job:
    return probe_job(ptxas, f"-arch={header.target}", "-o", os.devnull, "-", stdin=text)


def refused(ptxas: str, header: Header, names: Sequence[str]) -> set[str]:
    """Those of `names` that do not assemble under `header`, which must itself be acceptable."""
    if not names:
        return set()
    outcome, errors = _attempt(ptxas, header, names)
    if outcome.ok:
        return set()
    if errors:
        return set(errors) | refused(ptxas, header, [name for name in names if name not in errors])
    # No line is named: the back end refused, samples clash, or ptxas broke down.
    _check_works(ptxas, header)
    if len(names) > 1:
        half = len(names) // 2
        return refused(ptxas, header, names[:half]) | refused(ptxas, header, names[half:])
    if outcome.rejected and _COMPLAINT.search(outcome.text) and not broke_down(outcome.text):
        return set(names)
    raise _no_answer(ptxas, header, names[0], outcome)


def parsable(ptxas: str, header: Header, names: Sequence[str]) -> Sequence[str]:
    """`names` without the syntax errors, each of which would cost a run on every SM."""
    _, errors = _attempt(ptxas, header, names)
    rest = [name for name in names if "Parsing error" not in errors.get(name, "")]
    return names if len(rest) == len(names) else parsable(ptxas, header, rest)


def _attempt(ptxas: str, header: Header, names: Sequence[str]) -> tuple[Outcome, dict[str, str]]:
    text, owners = module(header, names)
    outcome = run(assembly(ptxas, header, text))
    if outcome.timed_out:
        return outcome, {}
    # An error that was printed before a crash still stands.
    return outcome, blamed(outcome.text, owners)


def _check_works(ptxas: str, header: Header) -> None:
    """Raise BrokenTool if ptxas refuses even an empty kernel under `header`."""
    [outcome] = run_probes([trial(ptxas, header, header.target)])
    if not outcome.ok:
        raise BrokenTool(
            f"{ptxas} refuses an empty kernel for {header.target}: {outcome.first_line!r}.\n"
            "Reinstall it, or choose another with --ptxas."
        )


def _no_answer(ptxas: str, header: Header, name: str, outcome: Outcome) -> BrokenTool:
    said = f" ({outcome.first_line})" if outcome.rejected and outcome.first_line else ""
    advice = (
        "Raise PTXPROBE_TIMEOUT if the machine is just slow."
        if outcome.timed_out
        else "Choose another ptxas with --ptxas, or do without the ptxas-has-* features."
    )
    return BrokenTool(
        f"{ptxas} {outcome.ending}{said} on the sample of {name} for {header.target}, "
        f"ISA {header.isa}.\n{advice}"
    )

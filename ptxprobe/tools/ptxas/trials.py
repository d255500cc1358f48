"""Make and run the jobs that probe a ptxas. A crash or a hang is an error, never a no."""

from __future__ import annotations

import os
from collections.abc import Sequence

from ptxprobe.errors import BrokenTool
from ptxprobe.process.run import Job, probe_timeout, run_together
from ptxprobe.ptx.header import Header, empty_kernel
from ptxprobe.tools.ptxas.listings import broke_down
from ptxprobe.tools.ptxas.tunables import tuned
from ptxprobe.values.outcome import Outcome
from ptxprobe.values.target import Target

_AT_ONCE = 16


def probe_job(ptxas: str, *arguments: str, stdin: bytes = b"") -> Job:
    """A job that runs `ptxas`, with malloc's faster settings if it assembles a module."""
    return Job((ptxas, *arguments), probe_timeout(), stdin, env=tuned(None) if stdin else None)


def trial(ptxas: str, header: Header, arch: Target | None) -> Job:
    """A job that assembles an empty kernel under `header`, for `arch` or for the default."""
    options = [f"-arch={arch}"] if arch else []
    return probe_job(ptxas, *options, "-o", os.devnull, "-", stdin=empty_kernel(header))


def answered(job: Job, outcome: Outcome) -> Outcome:
    """Return `outcome` if ptxas said yes or no. Raises BrokenTool for any other ending."""
    ptxas, *arguments = job.command
    if outcome.rejected and broke_down(outcome.text):
        raise BrokenTool(
            f"{ptxas} broke down when probed: {outcome.first_line}\n"
            "Give it more memory, or choose another with --ptxas."
        )
    if outcome.ok or outcome.rejected:
        return outcome
    advice = (
        f"Raise PTXPROBE_TIMEOUT (now {job.timeout:g} s) if the machine is just slow."
        if outcome.timed_out
        else "Reinstall it, or choose another with --ptxas."
    )
    raise BrokenTool(f"{ptxas} {outcome.ending} on `{' '.join(arguments)}`.\n{advice}")


def run_probes(jobs: Sequence[Job]) -> list[Outcome]:
    """Run `jobs`, several at once, and return their outcomes. Each is a yes or a no."""
    batches = (jobs[start : start + _AT_ONCE] for start in range(0, len(jobs), _AT_ONCE))
    return [
        answered(job, outcome)
        for batch in batches
        for job, outcome in zip(batch, run_together(batch), strict=True)
    ]

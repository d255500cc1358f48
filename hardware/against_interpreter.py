"""Run each kept launch on the GPU and on the interpreter, and compare all that they leave.

The suites' expected values and the interpreter have the same authors. The GPU does not, and this
holds the interpreter to it also where a test expects nothing, or allows a tolerance.
"""

from __future__ import annotations

import time
from collections import Counter
from pathlib import Path

from ptxprobe.errors import PtxprobeError
from ptxprobe.launch.results import Verdict
from ptxprobe.process.helper import stop_helpers
from ptxprobe.reports.style import count
from ptxprobe.tools.cpu.run import interpret_module
from ptxprobe.tools.gpu.job import LaunchJob, load_job
from ptxprobe.tools.gpu.run import run_module
from ptxprobe.values.report import Report
from stages import FAILED, PASSED, Stage

SAME = "left the same bytes"
OTHER_BYTES = "held with other bytes"
NOT_MODELLED = "not modelled"
DISAGREED = "disagreed"
NOT_REACHED = "not reached in time"
_NO_ANSWER = {Verdict.UNSUPPORTED: NOT_MODELLED, Verdict.TIMEOUT: NOT_REACHED}


def compare_launches(folder: Path, ptxas: Report, seconds: float) -> Stage:
    deadline = time.monotonic() + seconds
    counts, details = Counter[str](), []
    for job in sorted(map(load_job, folder.iterdir()), key=lambda job: job.plan.name):
        for number, launch in enumerate(job.plan.launches, 1):
            kind, detail = _compare(job, number, ptxas, deadline - time.monotonic())
            counts[kind] += 1
            if detail:
                line = f"{job.plan.name}, launch {number} ({launch.kernel}): {detail}"
                details.insert(0 if kind == DISAGREED else len(details), line)
    stop_helpers()  # The next stage gets the device to itself.
    kinds = (SAME, OTHER_BYTES, NOT_MODELLED, DISAGREED, *[NOT_REACHED] * (NOT_REACHED in counts))
    parts = ", ".join(f"{counts[kind]:,} {kind}" for kind in kinds)
    holds = counts[SAME] + counts[OTHER_BYTES] and not counts[DISAGREED] + counts[NOT_REACHED]
    summary = f"of {count(counts.total(), 'launch', 'launches')}, {parts}"
    return Stage(PASSED if holds else FAILED, summary, details)


def _compare(job: LaunchJob, number: int, ptxas: Report, seconds: float) -> tuple[str, str]:
    """How the two stand after the plan's first `number` launches, and what differs."""
    if seconds <= 0:
        return NOT_REACHED, ""
    plan = job.plan._replace(launches=job.plan.launches[:number], returned=tuple(job.plan.buffers))
    try:
        on_cpu = interpret_module(job.ptx, plan, seconds)
        if on_cpu.verdict in _NO_ANSWER:
            return _NO_ANSWER[on_cpu.verdict], on_cpu.message
        on_gpu = run_module(ptxas, job.ptx, plan, flags=job.flags).execution
    except PtxprobeError as error:
        return DISAGREED, f"it could not be repeated: {error}"
    for where, execution in (("interpreter", on_cpu), ("GPU", on_gpu)):
        if execution.verdict is not Verdict.OK:
            return DISAGREED, f"on the {where}, {execution.message}"
    if differing := [name for name, data in on_gpu.buffers.items() if on_cpu.buffers[name] != data]:
        return OTHER_BYTES, f"other bytes in {', '.join(differing)}"
    return SAME, ""

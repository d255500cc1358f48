"""After a wrong result on a GPU, find out whose fault it is: interpret the PTX, and try -O0."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Sequence
from pathlib import Path

from ptxprobe.errors import BrokenTool
from ptxprobe.launch.comments import has_launches
from ptxprobe.launch.results import RunResult, Triage, Verdict
from ptxprobe.reproducers import MODULE, keep_reproducer
from ptxprobe.tools.cpu.blame import whose_fault
from ptxprobe.tools.gpu.job import LaunchJob
from ptxprobe.tools.ptxas.options import options_in
from ptxprobe.values.report import Report

WRONG_RESULTS = (Verdict.MISMATCH, Verdict.OVERRUN)

Attempt = Callable[[Sequence[str]], RunResult]
"""Assembles the module with other flags, and launches it again."""


def triage(
    ptxas: Report, job: LaunchJob, result: RunResult, attempt: Attempt, timeout: float
) -> Triage:
    """Examine a wrong `result`, and keep a reproducer if it points to ptxas.

    `timeout` is for the interpreter.
    """
    is_ptx_right, interpreted = whose_fault(job.ptx, job.plan, result.execution.launched, timeout)
    passes_unoptimised, retried = _try_unoptimised(job.flags, attempt)
    # A race, or a value that was never written, may well go unnoticed at -O0.
    blames_optimiser = bool(passes_unoptimised) and is_ptx_right is not False
    if blames_optimiser:
        retried = (
            f"It passes at -O0, so the optimiser of ptxas {ptxas.version} is the likely cause."
        )
    message = f"{interpreted}\n{retried}".rstrip()
    folder = _reproducer(ptxas, job, result, message) if is_ptx_right or blames_optimiser else None
    message += f"\nReproducer: {folder}" if folder else ""
    return Triage(is_ptx_right, passes_unoptimised, message, folder)


def _try_unoptimised(flags: Sequence[str], attempt: Attempt) -> tuple[bool | None, str]:
    """Whether the launches hold at -O0, or None if that was not seen; and the same in words."""
    options = options_in(flags)
    levels = ["".join(each.arguments) for each in options if each.name == "opt-level"]
    if (levels and levels[-1].endswith("0")) or any(e.name == "device-debug" for e in options):
        return None, ""
    others = (word for each in options if each.name != "opt-level" for word in each.arguments)
    try:
        again = attempt([*others, "-O0"])
    except BrokenTool as error:  # The wrong result stands, whatever becomes of the second try.
        return None, f"It could not be tried at -O0: {error}"
    if again.ok:
        return True, "It passes at -O0."
    return False, f"It fails at -O0 too ({again.execution.verdict})."


def _reproducer(ptxas: Report, job: LaunchJob, result: RunResult, finding: str) -> Path | None:
    """Save the module with its launch comments, and the commands that repeat the result."""
    ptx, flags, plan = job
    if not has_launches(ptx):
        comments = "".join(f"// {comment}\n" for comment in plan.comments)
        ptx = ptx.rstrip(b"\0") + f"\n{comments}".encode("ascii", "backslashreplace")
    replay = ["ptxprobe", "run", MODULE, "--ptxas", ptxas.path, "--data", plan.data_dir]
    replay += [f"--flags={shlex.join(flags)}"] if flags else []
    note = f"On {result.device}:\n{result.execution.message}\n{finding}\nLaunch it again with:\n"
    command = (ptxas.path, f"-arch={result.arch}", *flags, "-o", "module.cubin", MODULE)
    return keep_reproducer(ptx, command, note + shlex.join(replay))

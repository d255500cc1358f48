"""`%gpu-run`: PTX on stdin goes through ptxas to the GPU, and is held against FILE's comments.

%gpu-run [--data=DIR] [--timeout=SECONDS] [--check-only] [PTXAS_FLAG...] FILE
"""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from pathlib import Path

from ptxprobe.errors import BrokenTool
from ptxprobe.launch.devices import SharedThroughMps
from ptxprobe.launch.plan import Plan
from ptxprobe.launch.results import Execution, RunResult, Verdict
from ptxprobe.process.scratch import scratch_folder
from ptxprobe.tools.call import Call
from ptxprobe.tools.gpu.job import LaunchJob, keep_if_asked
from ptxprobe.tools.gpu.triage import WRONG_RESULTS, triage
from ptxprobe.tools.launching import (
    LAUNCH_SECONDS,
    all_skipped,
    check_module,
    check_only,
    read_request,
)
from ptxprobe.tools.ptxas.binary import in_use
from ptxprobe.tools.ptxas.run import run_ptxas
from ptxprobe.values.checks import LAUNCHED, Check
from ptxprobe.values.outcome import Outcome
from ptxprobe.values.report import Report

ASSEMBLY_SECONDS = 600.0


def run(call: Call) -> Outcome:
    plan, flags, seconds, only_checks = read_request(call)
    if only_checks:
        return check_only(call.stdin, plan, flags)
    try:
        result = run_module(
            in_use(call.ptxas),
            call.stdin,
            plan,
            flags=flags,
            timeout=min(seconds, call.timeout),
            assembly_timeout=call.timeout,
        )
    except SharedThroughMps as reason:
        said = f"gpu-run: skipped: {reason}\n".encode()
        return all_skipped(plan, str(reason))._replace(stderr=said)
    if result.ok:
        keep_if_asked(LaunchJob(call.stdin, flags, plan))
    verdict = result.execution.verdict
    status = result.assembly.status if verdict is Verdict.CRASH else int(not result.ok)
    stderr = result.diagnostics.encode(errors="backslashreplace")
    held = plan.launches[: result.execution.launched]
    return Outcome(
        status,
        result.execution.stdout,
        stderr,
        timed_out=verdict is Verdict.TIMEOUT,
        checks=(*result.assembly.checks, *(Check(LAUNCHED, each.kernel) for each in held)),
        fault=result.assembly.fault,
        error=result.assembly.error,
    )


def run_module(
    ptxas: Report,
    ptx: bytes,
    plan: Plan,
    *,
    flags: Sequence[str] = (),
    timeout: float = LAUNCH_SECONDS,
    assembly_timeout: float = ASSEMBLY_SECONDS,
) -> RunResult:
    """Assemble `ptx` for a device that can run it, make the plan's launches and check them.

    `timeout` is for each launch. Raises BadInput for a mistake in the plan, NotFound when no
    device will do, and BrokenTool when the driver fails outside a launch.
    """
    from ptxprobe.launch.cuda import gpu

    header = check_module(ptx, plan, flags)
    device, arch = gpu.place(ptxas, header.target, plan)

    def attempt(options: Sequence[str]) -> RunResult:
        assembly, cubin = _assemble(ptxas, ptx, (f"-arch={arch}", *options), assembly_timeout)
        if assembly.ok:
            return RunResult(device, arch, assembly, gpu.execute(device, cubin, plan, timeout))
        verdict = Verdict.CRASH if assembly.crashed else Verdict.INVALID
        message = f"{plan.name}: ptxas {ptxas.version} {assembly.ending} for {arch}"
        execution = Execution(Verdict.TIMEOUT if assembly.timed_out else verdict, message)
        return RunResult(device, arch, assembly, execution)

    result = attempt(flags)
    if result.execution.verdict not in WRONG_RESULTS:
        return result
    job = LaunchJob(ptx, flags, plan)
    return result._replace(triage=triage(ptxas, job, result, attempt, timeout))


def _assemble(
    ptxas: Report, ptx: bytes, options: Sequence[str], timeout: float
) -> tuple[Outcome, bytes]:
    with scratch_folder() as scratch:
        output = Path(scratch, "module.cubin")
        outcome = run_ptxas(ptxas, Call((*options, "-o", output.name, "-"), ptx, scratch, timeout))
        cubin = output.read_bytes() if outcome.ok and output.exists() else b""
    # The driver would take anything else for PTX, and its JIT would stand in for this ptxas.
    if outcome.ok and not cubin.startswith(b"\x7fELF"):
        raise BrokenTool(f"{ptxas.path} made no cubin with `{shlex.join(options)}`")
    return outcome, cubin

"""Turn what ptxas did with a module into its verdict and its message."""

from __future__ import annotations

import re

from ptxprobe.reproducers import MODULE, keep_reproducer
from ptxprobe.tools.ptxas.build import Build
from ptxprobe.tools.ptxas.listings import broke_down
from ptxprobe.values.kernels import Kernel
from ptxprobe.values.outcome import Outcome
from ptxprobe.verify.attempts import NO_32_BIT, Attempt, comes_later
from ptxprobe.verify.diagnostics import diagnostics_in, tidy
from ptxprobe.verify.occupancy import occupancy
from ptxprobe.verify.request import AUTO, Recipe
from ptxprobe.verify.results import Assembly

# A module with no `.address_size` is 32-bit if it uses such addresses, which only ptxas sees.
_IS_32_BIT = re.compile(r"\.address_size of 32 bits|32-Bit compilation is no longer")


def assembly_of(attempt: Attempt, module: bytes, build: Build, recipe: Recipe) -> Assembly:
    """The result of `attempt`, for which ptxas was given `module`."""
    result, outcome = attempt.result, build.outcome
    log = tidy(outcome.text, result.file) if outcome.stderr else ""
    header = result.header
    if header and log and _IS_32_BIT.search(log):
        header = header._replace(address_size=32)
    verdict, cause = _verdict(attempt, module, outcome, log, recipe)
    if verdict == "dropped":  # No other SM would have helped.
        result = result._replace(arch=None)
    return result._replace(
        verdict=verdict,
        message="\n".join(filter(None, (*_substitutions(result), cause, log))),
        kernels=tuple(_with_occupancy(each, attempt, recipe) for each in build.resources.kernels),
        functions=build.resources.functions,
        constant=build.resources.constant,
        header=header,
        cubin=build.cubin,
        seconds=build.seconds,
        peak_memory=build.peak_memory or None,
        cached=outcome.cached,
        reproducer=_keep(attempt, module, outcome) if verdict in ("crash", "timeout") else None,
    )


def _verdict(
    attempt: Attempt, module: bytes, outcome: Outcome, log: str, recipe: Recipe
) -> tuple[str, str]:
    """The verdict, and a line on its cause where ptxas's log does not give that."""
    ptxas, header = attempt.order.ptxas, attempt.result.header
    assert header
    if outcome.ok:
        return "warning" if any(each.is_warning for each in diagnostics_in(log)) else "ok", ""
    if outcome.timed_out:
        return "timeout", f"ptxas {outcome.ending}"
    if outcome.crashed:
        hint = "the module has non-ASCII bytes, on which some releases crash"
        return "crash", f"ptxas {outcome.ending}" + ("" if module.isascii() else f"\n{hint}")
    if broke_down(outcome.text):
        return "crash", ""
    if not ptxas.ptr32_sms and _IS_32_BIT.search(log):
        return "dropped", NO_32_BIT
    # A plain target between two that it knows, such as sm_88, can be tried on the next one up.
    if header.target not in ptxas.sms and comes_later(header.target, ptxas):
        return "too-old", f"this toolkit predates {header.target}"
    if attempt.result.isa and recipe.isa == AUTO:
        return "too-old", f"it does not build as PTX ISA {attempt.result.isa}"
    if (nul := module.find(0)) >= 0:
        line = module.count(b"\n", 0, nul) + 1
        return "invalid", f"line {line} has a NUL byte, as NVRTC's output ends in; remove it"
    return "invalid", "" if log else f"ptxas {outcome.ending}"


def _substitutions(result: Assembly) -> list[str]:
    """A line for each way in which the build is not that of the module as it stands."""
    lines = []
    if result.retargeted:
        lines.append(f"{result.sm} is not an -arch of this toolkit; assembled for {result.arch}")
    if result.isa and result.header:
        verb = "lowered" if result.isa < result.header.isa else "raised"
        lines.append(f"{verb} .version {result.header.isa} to {result.isa}")
    return lines


def _with_occupancy(kernel: Kernel, attempt: Attempt, recipe: Recipe) -> Kernel:
    source, arch = attempt.source, attempt.result.arch
    threads = kernel.threads or source.threads or recipe.block_size
    if not (threads and arch):
        return kernel
    share = occupancy(arch, threads, kernel.registers, kernel.shared + source.dynamic_shared)
    return kernel._replace(threads=threads, occupancy=share)


def _keep(attempt: Attempt, module: bytes, outcome: Outcome) -> str | None:
    ptxas = attempt.order.ptxas
    note = f"ptxas {ptxas.version} {outcome.ending} on {attempt.source.name}"
    command = (ptxas.path, *attempt.order.options, "-o", "module.cubin", MODULE)
    folder = keep_reproducer(module, command, note)
    return str(folder) if folder else None

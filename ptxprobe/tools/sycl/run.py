"""`%sycl [--kernel=NAME] FILE OPTION...`: build, assemble with the chosen ptxas, print the PTX."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence

from ptxprobe import cache
from ptxprobe.errors import BadInput, Unsupported
from ptxprobe.toolkits.libraries import libdevice_beside, libnvvm_beside
from ptxprobe.tools.call import Call
from ptxprobe.tools.ptxas.binary import in_use
from ptxprobe.tools.ptxas.run import NO_OUTPUT, run_ptxas
from ptxprobe.tools.sycl.build import TO_BACK_END, SyclBuild
from ptxprobe.tools.sycl.probe import report_of
from ptxprobe.tools.sycl.recorder import Handover
from ptxprobe.tools.sycl.reuse import kept_build
from ptxprobe.values.outcome import Outcome
from ptxprobe.values.report import Report

_KERNEL = "--kernel="
_ARCH = ("--cuda-gpu-arch=", "--offload-arch=")
_OURS_TO_GIVE = ("-o", "--cuda-path", "--ptxas-path")
_FROM_LIBDEVICE = re.compile(r"^\.extern \.func\b.*\b(__nv_\w+)", re.MULTILINE)


def run(call: Call) -> Outcome:
    ptxas = in_use(call.ptxas)
    kernels = [each.removeprefix(_KERNEL) for each in call.arguments if each.startswith(_KERNEL)]
    made = _build(call._replace(arguments=tuple(_compiler_arguments(call, ptxas))), ptxas)
    if not made.outcome.ok:
        return made.outcome
    if not made.handovers:
        raise BadInput("the build handed no PTX to ptxas; leave out options that stop it early")
    printed = _modules_with(kernels, made.handovers)
    outcome = Outcome(0, stderr=made.outcome.text.encode())
    for options, ptx in made.handovers:
        assembly = call._replace(arguments=(*options, *NO_OUTPUT, "-"), stdin=ptx.encode("latin-1"))
        latest = run_ptxas(ptxas, assembly)
        outcome = latest._replace(
            stdout=b"",
            stderr=outcome.stderr + latest.stdout + latest.stderr,
            checks=outcome.checks + latest.checks,
        )
        if not outcome.ok:
            return outcome
    return outcome._replace(stdout=printed.encode("latin-1"))


def _compiler_arguments(call: Call, ptxas: Report) -> Iterator[str]:
    """The line's arguments, plus an SM and an ISA that both tools have if it names none."""
    given = [each for each in call.arguments if not each.startswith(_KERNEL)]
    for before, argument in itertools.pairwise(["", *given]):
        if (option := argument.partition("=")[0]) in _OURS_TO_GIVE:
            raise BadInput(f"leave out {option}: %sycl prints the PTX, and uses the chosen ptxas")
        if argument.startswith(_ARCH) and not before.startswith(TO_BACK_END):
            yield TO_BACK_END  # Without it, the driver passes over the option.
        yield argument
    features = report_of(call.program).features
    if not any(argument.startswith(_ARCH) for argument in given):
        sms = [sm for sm in ptxas.sms if sm >= ptxas.default_sm and f"sycl-{sm}" in features]
        if not sms:
            raise Unsupported(f"the compiler has no SM of ptxas {ptxas.version}")
        yield from (TO_BACK_END, f"--cuda-gpu-arch={sms[0]}")
    if not any(argument.startswith("--cuda-feature") for argument in given):
        isas = [isa for isa in ptxas.isas if f"sycl-isa-{isa}" in features]
        yield f"--cuda-feature=+ptx{isas[-1].replace('.', '')}"


def _build(call: Call, ptxas: Report) -> SyclBuild:
    """Build the program. Only one that calls libdevice gets it, as it differs by toolkit."""
    on_disk = not cache.is_bypassed()
    made = kept_build(call, on_disk=on_disk)
    called = _FROM_LIBDEVICE.search("".join(handover.ptx for handover in made.handovers))
    if not called or "-nogpulib" in call.arguments:
        return made
    libnvvm = libnvvm_beside(ptxas.path)
    if not (libdevice := libnvvm and libdevice_beside(libnvvm)):
        raise Unsupported(
            f"the program calls {called[1]}, and {ptxas.path} has no libdevice beside it; "
            f"`ptxprobe install {ptxas.version.release}` fetches both"
        )
    return kept_build(call, libdevice, on_disk=on_disk)


def _modules_with(kernels: Sequence[str], handovers: Sequence[Handover]) -> str:
    """The PTX of the modules that define `kernels`; of all modules if none is named."""
    entries = {ptx: re.findall(r"\.entry\s+([\w$]+)", ptx) for _, ptx in handovers}
    known = list(dict.fromkeys(itertools.chain(*entries.values())))
    if absent := [kernel for kernel in kernels if kernel not in known]:
        raise BadInput(f"the program has no kernel {absent[0]!r}; it has {', '.join(known)}")
    return "".join(ptx for ptx, names in entries.items() if not kernels or {*kernels} & {*names})

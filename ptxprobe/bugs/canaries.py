"""Assemble each bug's canary, and look at ptxas's verdict or at the machine code."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ptxprobe.bugs import catalogue
from ptxprobe.bugs.catalogue import ACCEPTANCE, BAD, CRASH, GOOD, MISCOMPILE, REFUSAL, Bug
from ptxprobe.bugs.diagnosis import MISHAP, NO_NVDISASM, Diagnosis
from ptxprobe.errors import BrokenTool
from ptxprobe.process.run import probe_timeout, run
from ptxprobe.process.scratch import scratch_folder
from ptxprobe.process.threads import in_parallel
from ptxprobe.ptx.header import parse_header
from ptxprobe.tools.call import Call, perform
from ptxprobe.tools.nvdisasm.disassembly import disassemble_pieces
from ptxprobe.tools.nvdisasm.listing import Listing, as_text
from ptxprobe.tools.nvdisasm.probe import why_not_read
from ptxprobe.tools.ptxas.binary import check_unchanged
from ptxprobe.tools.ptxas.cubin import machine_code
from ptxprobe.tools.ptxas.listings import broke_down
from ptxprobe.tools.ptxas.trials import probe_job
from ptxprobe.tools.registry import COMMANDS
from ptxprobe.values.outcome import Outcome
from ptxprobe.values.report import ABSENT, PRESENT, UNKNOWN, Report, ToolReport
from ptxprobe.values.target import Target, nearest_arch

# How `Outcome.ending` names a crash that is ptxas's own doing, unlike a kill from outside.
_OWN_CRASHES = ("SIGSEGV", "SIGBUS", "SIGFPE", "SIGILL", "SIGABRT", "abort", "0xC")


class _CanaryBuild(NamedTuple):
    """One canary, assembled by one ptxas for one SM."""

    ptxas: Report
    bug: Bug
    sm: Target
    options: tuple[str, ...]
    outcome: Outcome = Outcome(0)
    code: tuple[tuple[str, bytes], ...] = ()
    """Each function's name and raw code, for a miscompile."""


_Listings = dict[tuple[Target, bytes], Listing]


def diagnose(
    toolkits: Sequence[Report], bugs: Sequence[Bug], nvdisasm: ToolReport
) -> list[list[Diagnosis]]:
    """For each toolkit, a diagnosis of each bug. nvdisasm runs once for each SM, whatever else."""
    planned = [build for ptxas in toolkits for bug in bugs for build in _planned(ptxas, bug)]
    builds = list(in_parallel(_assembled, planned))
    for ptxas in toolkits:
        check_unchanged(ptxas)
    listings = _listings(builds, nvdisasm)

    def diagnosis(ptxas: Report, bug: Bug) -> Diagnosis:
        own = (build for build in builds if build.ptxas is ptxas and build.bug is bug)
        found = [_read(build, listings, nvdisasm) for build in own]
        gravest = (each for rank in (PRESENT, UNKNOWN) for each in found if each.status == rank)
        return next(gravest, found[0] if found else _out_of_reach(ptxas, bug))

    return [[diagnosis(ptxas, bug) for bug in bugs] for ptxas in toolkits]


def _planned(ptxas: Report, bug: Bug) -> Iterator[_CanaryBuild]:
    """The builds that `ptxas` can make. Where it has dropped an SM, the next one stands in."""
    if parse_header(bug.module).isa in ptxas.isas:
        for arch, *options in bug.builds:
            if sm := nearest_arch(Target(arch.removeprefix("-arch=")), ptxas.sms):
                yield _CanaryBuild(ptxas, bug, sm, tuple(options))


def _out_of_reach(ptxas: Report, bug: Bug) -> Diagnosis:
    isa = parse_header(bug.module).isa
    lack = bug.builds[0][0].removeprefix("-arch=") if isa in ptxas.isas else f"PTX ISA {isa}"
    return Diagnosis(bug.name, ptxas.version, ABSENT, f"this ptxas has no {lack}")


def _assembled(build: _CanaryBuild) -> _CanaryBuild:
    with scratch_folder() as folder:
        cubin = Path(folder, "canary.cubin")
        arguments = (f"-arch={build.sm}", *build.options, "-o", os.fspath(cubin), "-")
        outcome = run(probe_job(build.ptxas.path, *arguments, stdin=build.bug.module))
        if not outcome.ok:
            return build._replace(outcome=outcome)
        if not cubin.is_file():
            raise BrokenTool(f"{build.ptxas.path} succeeded on a canary, but wrote no cubin")
        code = machine_code(cubin.read_bytes()) if build.bug.symptom == MISCOMPILE else {}
    return build._replace(outcome=outcome, code=tuple(sorted(code.items())))


def _listings(builds: Sequence[_CanaryBuild], nvdisasm: ToolReport) -> _Listings:
    pieces: dict[Target, list[bytes]] = {}
    for build in builds:
        if build.code and not why_not_read(nvdisasm, build.sm):
            pieces.setdefault(build.sm, []).extend(code for _, code in build.code)

    def read(sm: Target) -> _Listings:
        found = disassemble_pieces(nvdisasm.path, sm, pieces[sm], probe_timeout())
        return {(sm, code): listing for code, listing in zip(pieces[sm], found, strict=True)}

    return {key: value for found in in_parallel(read, pieces) for key, value in found.items()}


def _read(build: _CanaryBuild, listings: _Listings, nvdisasm: ToolReport) -> Diagnosis:
    bug, outcome, sm = build.bug, build.outcome, build.sm

    def diagnosis(status: str, reason: str, obstacle: str = "") -> Diagnosis:
        return Diagnosis(bug.name, build.ptxas.version, status, reason, obstacle)

    if outcome.ok and bug.symptom != MISCOMPILE:
        status = PRESENT if bug.symptom == ACCEPTANCE else ABSENT
        return diagnosis(status, f"ptxas assembles the canary for {sm}")
    if outcome.ok:
        if cause := why_not_read(nvdisasm, sm):
            return diagnosis(UNKNOWN, cause, NO_NVDISASM)
        text = as_text({name: listings[sm, code] for name, code in build.code})
        is_bad, is_good = _matches(bug, BAD, text), _matches(bug, GOOD, text)
        if is_bad != is_good:
            form = f"the code for {sm} has the {'bad' if is_bad else 'good'} form"
            return diagnosis(PRESENT if is_bad else ABSENT, form)
        forms = "both the bad and the good form" if is_bad else "neither the bad nor the good form"
        command = " ".join(("ptxprobe sass", catalogue.path_of(bug.name), "--arch", sm))
        return diagnosis(UNKNOWN, f"the code for {sm} has {forms}; `{command}` shows it")

    said = f": {outcome.first_line}" if outcome.first_line else ""
    ending = f"ptxas {outcome.ending} on the canary for {sm}{said}"
    if _is_mishap(outcome):
        return diagnosis(UNKNOWN, ending, MISHAP)
    if outcome.crashed or broke_down(outcome.text):
        return diagnosis(PRESENT if bug.symptom == CRASH else UNKNOWN, ending)
    if bug.symptom == REFUSAL and _matches(bug, BAD, outcome.text):
        return diagnosis(PRESENT, f"ptxas refuses the canary for {sm}")
    if bug.symptom != MISCOMPILE and _matches(bug, GOOD, outcome.text):
        return diagnosis(ABSENT, f"ptxas refuses the canary for {sm}")
    return diagnosis(UNKNOWN, ending, MISHAP)  # A full disk, for one, looks like this.


def _is_mishap(outcome: Outcome) -> bool:
    """Whether the machine, and not the canary, ended ptxas."""
    if outcome.crashed:
        return not any(cause in outcome.ending for cause in _OWN_CRASHES)
    return outcome.timed_out or (broke_down(outcome.text) and "memory" in outcome.text.lower())


def _matches(bug: Bug, prefix: str, text: str) -> bool:
    """Hold `text` against the canary's lines for `prefix`, with the built-in FileCheck."""
    if prefix not in bug.prefixes:
        return False
    arguments = (catalogue.path_of(bug.name), f"--check-prefix={prefix}", "--allow-empty")
    outcome = perform(
        COMMANDS["FileCheck"], Call(arguments, text.encode(), timeout=probe_timeout())
    )
    if outcome.fault or outcome.status not in (0, 1):
        raise BrokenTool(
            f"the {prefix} lines of {arguments[0]} cannot be used: {outcome.first_line}"
        )
    return outcome.ok

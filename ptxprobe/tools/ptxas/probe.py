"""Find out a ptxas's version, SMs, ISAs, options and 32-bit support by running it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeVar

from ptxprobe.errors import BrokenTool
from ptxprobe.process.run import Job, run_together
from ptxprobe.ptx.header import Header
from ptxprobe.tools.ptxas import listings
from ptxprobe.tools.ptxas.trials import answered, probe_job, run_probes, trial
from ptxprobe.values.outcome import Outcome
from ptxprobe.values.report import Report
from ptxprobe.values.target import Target
from ptxprobe.values.version import Isa, versions_up_to

Subject = TypeVar("Subject")

# The last minor of each major ISA that came out before ptxas could list them. Later ones are
# found by assembling.
_LAST_MINOR = {1: 5, 2: 3, 3: 2, 4: 3, 5: 1, 6: 5, 7: 8, 8: 8}

# A header that any -arch takes, for the questions asked before the ISAs are known.
_OLD_32_BIT = Header(Isa("3.0"), Target("sm_20"), 32)


def interrogate(ptxas: str) -> Report:
    options = ("--help", "--version", "--list-gpu-arch", "--list-arch", "--list-version")
    queries = [probe_job(ptxas, option) for option in options]
    too_new = probe_job(ptxas, "--input-as-string", ".version 99.99")
    default_32_bit = trial(ptxas, _OLD_32_BIT, None)
    complaint, first_32_bit, *outcomes = run_together([too_new, default_32_bit, *queries])
    manual, banner, *arch_lists, isa_list = map(answered, queries, outcomes)
    version = listings.version_in(banner.text) if banner.ok else None
    if not version:
        said = f"printed {banner.first_line!r}" if banner.first_line else "printed nothing"
        raise _nonsense(ptxas, f"--version {said} and {banner.ending}")
    documented, default = listings.targets_in_help(manual.text)
    listed = {
        sm for found in arch_lists if found.ok for sm in listings.targets_in_listing(found.text)
    }
    if not documented | listed:
        raise _nonsense(ptxas, "neither --help nor --list-arch names an SM")

    isas = listings.isas_in_listing(isa_list.text) if isa_list.ok else set()
    isas = isas or _isas_from_complaint(ptxas, too_new, complaint)
    newest = max(isas)
    sms = _settle(ptxas, documented, listed, newest)
    default = default if default and default in sms else _default(ptxas, sms, newest)

    # 32-bit is a legacy: where the oldest generation lacks it, all do. That saves a run an SM.
    is_oldest_generation = default.number // 10 == min(sms).number // 10
    may_have_32_bit = answered(default_32_bit, first_32_bit).ok or not is_oldest_generation
    ptr32 = {sm: trial(ptxas, Header(newest, sm, 32), sm) for sm in sms if may_have_32_bit}
    return Report(
        version=version,
        sms=tuple(sorted(sms)),
        default_sm=default,
        isas=tuple(sorted(isas)),
        ptr32_sms=tuple(sorted(_accepted(ptr32))),
        options=listings.options_in_help(manual.text),
        path=ptxas,
    )


def _isas_from_complaint(ptxas: str, job: Job, complaint: Outcome) -> set[Isa]:
    # Read before judging: 12.0 prints its complaint and then segfaults.
    newest = listings.newest_isa_in(complaint.text)
    if not newest:
        answered(job, complaint)
        raise _nonsense(ptxas, "it does not say which PTX ISA versions it takes")
    released, unheard_of = {newest}, {}
    for isa in versions_up_to(newest, 1)[:-1]:
        major, minor = isa.parts
        if major not in _LAST_MINOR:
            unheard_of[isa] = trial(ptxas, Header(isa, _OLD_32_BIT.target, 64), None)
        elif minor <= _LAST_MINOR[major]:
            released.add(isa)
    return released | _accepted(unheard_of)


def _settle(ptxas: str, documented: set[Target], listed: set[Target], isa: Isa) -> set[Target]:
    """The SMs that ptxas accepts, from those in its `--help` and those that it lists.

    Where the two disagree, an assembly decides.
    """
    if not listed:
        return documented
    numbers = {sm.number for sm in listed}
    agreed = {sm for sm in documented if sm.number in numbers}
    # The listing leaves out the a and f forms, so an SM that only it names may have them.
    undocumented = numbers - {sm.number for sm in documented if not sm.suffix}
    forms = {Target(f"sm_{number}{suffix}") for number in undocumented for suffix in ("", "a", "f")}
    disputed = (documented | listed | forms) - agreed
    sms = agreed | _accepted({sm: trial(ptxas, Header(isa, sm, 64), sm) for sm in disputed})
    if not sms:
        raise _nonsense(ptxas, "it assembles for none of the SMs that it lists")
    return sms


def _default(ptxas: str, sms: set[Target], isa: Isa) -> Target:
    """The default SM, which is the highest target that assembles with no `-arch`."""
    fitting = _accepted({sm: trial(ptxas, Header(isa, sm, 64), None) for sm in sms})
    if not fitting:
        raise _nonsense(ptxas, "it assembles nothing for its default -arch")
    return max(fitting)


def _accepted(trials: Mapping[Subject, Job]) -> set[Subject]:
    outcomes = run_probes(list(trials.values()))
    return {subject for subject, outcome in zip(trials, outcomes, strict=True) if outcome.ok}


def _nonsense(ptxas: str, symptom: str) -> BrokenTool:
    return BrokenTool(
        f"{ptxas} is not a working ptxas: {symptom}.\nChoose another with --ptxas, "
        "or fetch one with `ptxprobe install`."
    )

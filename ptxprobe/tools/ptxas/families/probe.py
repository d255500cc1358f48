"""Find out by assembling which SMs take each instruction family, and from which ISA on."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import partial

from ptxprobe.process.threads import in_parallel
from ptxprobe.ptx.header import Header
from ptxprobe.tools.ptxas.families.catalogue import catalogue
from ptxprobe.tools.ptxas.families.elimination import parsable, refused
from ptxprobe.tools.ptxas.trials import run_probes, trial
from ptxprobe.values.report import Report
from ptxprobe.values.target import Target, nearest_arch
from ptxprobe.values.version import Isa

_FIRST_SM = 10


def family_sms(report: Report) -> dict[str, tuple[Target, ...]]:
    names = parsable(report.path, Header(report.isas[-1], report.sms[-1], 64), list(catalogue()))
    taken = list(in_parallel(partial(_families_on, report, names), report.sms))
    return {
        name: tuple(sm for sm, found in zip(report.sms, taken, strict=True) if name in found)
        for name in catalogue()
    }


def target_isas(report: Report) -> dict[Target, Isa]:
    """The lowest ISA of each `.target`. No listing names them all, so every number is tried."""

    def known(candidates: Sequence[Target]) -> dict[Target, Isa]:
        isas = in_parallel(partial(_lowest_for_target, report), candidates)
        return {target: isa for target, isa in zip(candidates, isas, strict=True) if isa}

    plain = known([Target(f"sm_{n}") for n in range(_FIRST_SM, report.sms[-1].number + 1)])
    suffixes = {sm.suffix for sm in report.sms if sm.suffix}
    special = known([Target(f"{target}{suffix}") for target in plain for suffix in suffixes])
    return dict(sorted((plain | special).items()))


def family_isas(
    report: Report, families: Mapping[str, Sequence[Target]], targets: Mapping[Target, Isa]
) -> dict[str, dict[Target, Isa]]:
    def on(sm: Target) -> dict[str, Isa]:
        names = [name for name, sms in families.items() if sm in sms]
        return _lowest_for_families(report, sm, targets[sm], names)

    lowest = dict(zip(report.sms, in_parallel(on, report.sms), strict=True))
    return {name: {sm: lowest[sm][name] for sm in sms} for name, sms in families.items()}


def _families_on(report: Report, names: Sequence[str], sm: Target) -> set[str]:
    missing = refused(report.path, Header(report.isas[-1], sm, 64), names)
    for last_isa in {catalogue()[name].last_isa for name in missing} & set(report.isas):
        if _takes(report, Isa(last_isa), sm, sm):
            old = [n for n in names if n in missing and catalogue()[n].last_isa == last_isa]
            missing -= set(old) - refused(report.path, Header(Isa(last_isa), sm, 64), old)
    return set(names) - missing


def _lowest_for_target(report: Report, target: Target) -> Isa | None:
    arch = nearest_arch(target, report.sms)
    if not arch or not (target in report.sms or _takes(report, report.isas[-1], target, arch)):
        return None
    older = report.isas[:-1]
    return report.isas[bisect_left(older, True, key=lambda isa: _takes(report, isa, target, arch))]


def _lowest_for_families(
    report: Report, sm: Target, first: Isa, names: Sequence[str]
) -> dict[str, Isa]:
    """The lowest ISA at which each family assembles for `sm`.

    Each ISA is tried, since the errors mislead: 5.1 takes what "requires 6.0 or later".
    """
    lowest: dict[str, Isa] = {}
    for isa in report.isas[report.isas.index(first) : -1]:
        due = [name for name in names if name not in lowest]
        lowest |= dict.fromkeys(set(due) - refused(report.path, Header(isa, sm, 64), due), isa)
    # What no older ISA took was found with the newest.
    return dict.fromkeys(names, report.isas[-1]) | lowest


def _takes(report: Report, isa: Isa, target: Target, arch: Target) -> bool:
    # No .address_size: it is younger than the oldest targets.
    return run_probes([trial(report.path, Header(isa, target), arch)])[0].ok

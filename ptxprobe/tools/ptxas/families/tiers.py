"""The tiers of a report that cost seconds, and so are probed on request and then cached."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ptxprobe import cache
from ptxprobe.errors import BadInput
from ptxprobe.tools.ptxas.binary import check_unchanged
from ptxprobe.tools.ptxas.families.catalogue import digest
from ptxprobe.values.report import Report
from ptxprobe.values.report_json import from_json, to_json


def with_families(report: Report) -> Report:
    """`report`, with the SMs that assemble each instruction family."""
    if report.families is not None:
        return report

    def probe() -> Report:
        from ptxprobe.tools.ptxas.families.probe import family_sms

        return replace(report, families=family_sms(report))

    return _cached("families", report, probe)


def with_lowest_isas(report: Report) -> Report:
    """`report`, with the families, and the lowest ISA of each family and of each target."""
    if report.family_isas is not None and report.target_isas is not None:
        return report

    def probe() -> Report:
        from ptxprobe.tools.ptxas.families.probe import family_isas, target_isas

        known = with_families(report)
        targets = target_isas(report)
        lowest = family_isas(report, known.families or {}, targets)
        return replace(known, family_isas=lowest, target_isas=targets)

    return _cached("lowest ISAs", report, probe)


def _cached(tier: str, report: Report, probe: Callable[[], Report]) -> Report:
    if not report.identity:
        raise BadInput(
            f"the saved report of {report.version} has no {tier}; save it again with --instructions"
        )
    entry = cache.key(tier, report.identity, digest())
    answers = cache.load_json(entry)
    if answers is None:
        answers = to_json(probe())
        check_unchanged(report)
        cache.store_json(entry, answers)
    deeper = from_json(answers)
    return replace(
        report,
        families=deeper.families,
        family_isas=deeper.family_isas,
        target_isas=deeper.target_isas,
    )

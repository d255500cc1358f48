"""The sections that `test --coverage` adds to a sheet."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from ptxprobe.matrix.coverage import Coverage, coverage_of
from ptxprobe.matrix.results import Run
from ptxprobe.reports.sheet import Section
from ptxprobe.reports.style import count
from ptxprobe.values.spans import spans


def coverage_sections(run: Run) -> Iterator[Section]:
    """A section for each toolkit, then one with the tests that never reach ptxas."""
    coverages = coverage_of(run)
    for each in coverages:
        lines = (
            *_sent_and_not("instruction families", each.families, each.never_families),
            *_sent_and_not("SMs", each.sms, each.never_sms),
            *_sent_and_not("ISAs", each.isas, each.never_isas),
        )
        yield Section(f"Coverage of {each.toolkit}", lines, may_wrap=True)
    yield _without_ptxas(run, coverages)


def _sent_and_not(noun: str, sent: Collection[str], never: Collection[str]) -> Iterator[str]:
    yield f"{noun}: {len(sent)} of {len(sent) + len(never)} sent through ptxas"
    for label, names in (("sent", sent), ("never", never)):
        if names:
            yield f"  {label}: {' '.join(names)}"


def _without_ptxas(run: Run, coverages: Sequence[Coverage]) -> Section:
    idle_on: dict[str, list[str]] = defaultdict(list)
    for each in coverages:
        for test in each.tests_without_ptxas:
            idle_on[test].append(each.toolkit)
    reaching = {each.test for each in run.results if each.tally.assembled or each.tally.rejected}
    total = count(len({result.test for result in run.results}), "test")
    nowhere = sorted(idle_on.keys() - reaching)
    lines = [f"{len(nowhere):,} of {total}, on every toolkit", *(f"  {test}" for test in nowhere)]
    if somewhere := sorted(idle_on.keys() & reaching):
        lines.append(f"{len(somewhere):,} more, on some toolkits")
        lines += [f"  {test} on {spans(idle_on[test], run.versions)}" for test in somewhere]
    return Section("Tests that never reach ptxas", tuple(lines))

"""Reports as tables of ranges, so that a new release changes only the rows that it affects.

toolkits  each version, its default SM, and the SMs that take 32-bit addressing
isas      the releases that take each ISA
sms       the releases that take each `-arch`
targets   the releases that take each `.target` from `isa` on
families  each of `releases` assembles the family for those of `sms` that it has, from `isa` on,
          or from the SM's own lowest ISA where that is higher
options   the releases whose `--help` lists each long option
bugs      the releases that have each known bug

A range is `FIRST-LAST` or `FIRST+`, over the order of `toolkits` or of `sms`.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from ptxprobe.values.report import ABSENT, PRESENT, Report
from ptxprobe.values.spans import spans
from ptxprobe.values.target import Target
from ptxprobe.values.version import Isa, Version

Row = dict[str, str]
Tables = Mapping[str, list[Row]]

# Two at the end of a list, such as sm_121a and sm_121f, are no sign of what comes next.
_SHORTEST_OPEN_RANGE = 3


def ranges(chosen: Collection[str], among: Sequence[str]) -> str:
    """`chosen` as ranges of `among`. One that reaches the end is left open: `12.8+`."""
    text = spans(chosen, among)
    is_open = all(name in chosen for name in among[-_SHORTEST_OPEN_RANGE:])
    return f"{text.rpartition('-')[0]}+" if is_open and len(among) > 1 else text


def members(text: str, among: Sequence[str]) -> list[str]:
    """The names of `among` that `text`, as written by `ranges`, covers."""
    found: list[str] = []
    for run in filter(None, text.split(", ")):
        first, _, last = run.replace("+", f"-{among[-1]}").partition("-")
        found += among[among.index(first) : among.index(last or first) + 1]
    return found


def for_reading(sms: str) -> str:
    """A range of SMs with `sm_100a-sm_100f` shortened to `sm_100a/f`."""
    return re.sub(r"(sm_[0-9]+)a-\1f", r"\1a/f", sms)


def pack(reports: Sequence[Report]) -> Tables:
    """Turn `reports` into tables. They are full reports of different releases, oldest first."""
    releases = [report.version.release for report in reports]
    sms = sorted({sm for report in reports for sm in report.sms})

    def having(facts: Sequence[Collection[object]], fact: object) -> str:
        return ranges([r for r, own in zip(releases, facts, strict=True) if fact in own], releases)

    isas_of, sms_of = [r.isas for r in reports], [r.sms for r in reports]
    targets_of = [(r.target_isas or {}).items() for r in reports]
    options_of = [(r.options or {}).items() for r in reports]
    bugs_of = [(r.bugs or {}).items() for r in reports]
    return {
        "toolkits": [
            {"toolkit": r.version, "default_sm": r.default_sm, "ptr32": spans(r.ptr32_sms, r.sms)}
            for r in reports
        ],
        "isas": [
            {"isa": isa, "releases": having(isas_of, isa)}
            for isa in sorted({isa for isas in isas_of for isa in isas})
        ],
        "sms": [{"sm": sm, "releases": having(sms_of, sm)} for sm in sms],
        "targets": [
            {"target": target, "isa": isa, "releases": having(targets_of, (target, isa))}
            for target, isa in sorted({pair for pairs in targets_of for pair in pairs})
        ],
        "families": [
            row for name in reports[-1].families or {} for row in _family_rows(name, reports)
        ],
        "options": [
            {"option": option, "short": short, "releases": having(options_of, (option, short))}
            for option, short in sorted({pair for pairs in options_of for pair in pairs})
        ],
        "bugs": [
            {"bug": name, "releases": having(bugs_of, (name, PRESENT))}
            for name in reports[-1].bugs or {}
        ],
    }


def unpack(tables: Tables) -> tuple[Report, ...]:
    releases = [Version(row["toolkit"]).release for row in tables["toolkits"]]
    sm_order = [row["sm"] for row in tables["sms"]]

    def by_release(table: str) -> dict[str, list[Row]]:
        rows: dict[str, list[Row]] = {release: [] for release in releases}
        for row in tables[table]:
            for release in members(row["releases"], releases):
                rows[release].append(row)
        return rows

    isas, sms, targets, families = map(by_release, ("isas", "sms", "targets", "families"))
    options, bugs = by_release("options"), by_release("bugs")
    no_bugs = {row["bug"]: ABSENT for row in tables["bugs"]}

    def report(toolkit: Row, release: str) -> Report:
        own_isas = tuple(Isa(row["isa"]) for row in isas[release])
        rank = {str(isa): number for number, isa in enumerate(own_isas)}  # Isa compares slowly.
        own_sms = tuple(Target(row["sm"]) for row in sms[release])
        target_isas = {Target(row["target"]): Isa(row["isa"]) for row in targets[release]}
        floors: dict[str, dict[str, str]] = {row["family"]: {} for row in tables["families"]}
        for row in families[release]:
            floors[row["family"]] |= dict.fromkeys(members(row["sms"], sm_order), row["isa"])
        family_isas = {
            name: {
                sm: own_isas[max(rank[floor[sm]], rank[target_isas[sm]])]
                for sm in own_sms
                if sm in floor
            }
            for name, floor in floors.items()
        }
        return Report(
            version=Version(toolkit["toolkit"]),
            sms=own_sms,
            default_sm=Target(toolkit["default_sm"]),
            isas=own_isas,
            ptr32_sms=tuple(map(Target, members(toolkit["ptr32"], own_sms))),
            options={row["option"]: row["short"] for row in options[release]},
            bugs=no_bugs | {row["bug"]: PRESENT for row in bugs[release]},
            families={name: tuple(lowest) for name, lowest in family_isas.items()},
            family_isas=family_isas,
            target_isas=target_isas,
        )

    return tuple(map(report, tables["toolkits"], releases))


def _family_rows(name: str, reports: Sequence[Report]) -> Iterator[Row]:
    releases = [report.version.release for report in reports]
    grids = [(report.family_isas or {})[name] for report in reports]
    if not any(grids):
        yield {"family": name, "releases": "", "sms": "", "isa": ""}
        return
    floor = min(isa for grid in grids for isa in grid.values())
    # The releases that have the family at all; an SM's own coming and going needs no extra row.
    lifetime = [report for report, grid in zip(reports, grids, strict=True) if grid]

    cells: dict[tuple[Target, Isa], list[Report]] = {}
    for report, grid in zip(reports, grids, strict=True):
        for sm, isa in grid.items():
            is_the_sms_own = isa == (report.target_isas or {})[sm]
            cells.setdefault((sm, floor if is_the_sms_own else isa), []).append(report)
    rows: dict[tuple[str, Isa], list[Target]] = {}
    for (sm, isa), found in sorted(cells.items(), key=lambda cell: cell[0]):
        throughout = len(found) == sum(sm in report.sms for report in lifetime)
        chosen = [report.version.release for report in (lifetime if throughout else found)]
        rows.setdefault((ranges(chosen, releases), isa), []).append(sm)
    for (when, isa), where in rows.items():
        current = members(when, releases)
        sms = sorted({sm for r in reports if r.version.release in current for sm in r.sms})
        yield {"family": name, "releases": when, "sms": ranges(where, sms), "isa": isa}

"""Turn a choice (a path, a version, `all` or nothing) into reports."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from ptxprobe.errors import BadInput, NotFound, PtxprobeError
from ptxprobe.toolkits import find
from ptxprobe.tools.ptxas.binary import probe_binary
from ptxprobe.values.report import Report
from ptxprobe.values.version import Version, VersionLike, as_choice, is_version

NONE = "none"
NO_PTXAS = (
    f"no ptxas found; looked in {find.PLACES}.\n"
    "Fetch one with `ptxprobe install 13`, or name one with --ptxas."
)


def probe(
    ptxas: VersionLike | os.PathLike[str] | None = None,
    *,
    instructions: bool = False,
    lowest_isas: bool = False,
) -> Report:
    """Ask a ptxas what it supports.

    `ptxas` is a path, or a version such as "12.4"; without it, the first one found is used.
    `instructions` adds the instruction families and their `ptxas-has-*` features, and
    `lowest_isas` the lowest ISA of each family and target too. Both take seconds the first time.

    Raises a PtxprobeError when there is no answer; a report is never empty.
    """
    report = default() if ptxas is None else chosen(as_choice(ptxas), "argument")
    if report is None:
        raise NotFound(NO_PTXAS)
    return deepen(report, instructions=instructions, lowest_isas=lowest_isas)


def deepen(report: Report, *, instructions: bool = False, lowest_isas: bool = False) -> Report:
    """Add the tiers that are probed only on request."""
    if not (instructions or lowest_isas):
        return report
    from ptxprobe.tools.ptxas.families.tiers import with_families, with_lowest_isas

    report = with_families(report)
    return with_lowest_isas(report) if lowest_isas else report


def default(llvm_setting: str | None = None) -> Report | None:
    """The ptxas that wins when none is named. A broken winner is an error, never passed over."""
    for choice, origin in find.choices(llvm_setting):
        return chosen(choice, origin)
    for path, origin in find.discovered():
        return probe_binary(path, origin)
    return None


def chosen(choice: str, origin: str) -> Report | None:
    """The ptxas that `choice` names; None only for `none`."""
    if choice == NONE:
        return None
    if not choice:
        raise BadInput(f"{origin} is empty; give a path or a version")
    if choice == "all":
        raise BadInput("`all` names several toolkits, and only one can be used here")
    if is_version(choice):
        return _by_version(Version(choice))
    return probe_binary(_program(choice), origin)


def select(choices: Sequence[str]) -> list[Report]:
    """The toolkits for repeated `--ptxas` options, oldest first, each once."""
    reports: dict[Version, Report] = {}
    for choice in choices:
        if choice != "all":
            report = chosen(choice, "--ptxas")
            if report is None:
                raise BadInput("this command needs a ptxas, so --ptxas cannot be `none`")
            first = reports.setdefault(report.version, report)
            if not os.path.samefile(first.path, report.path):
                raise BadInput(
                    f"{first.path} and {report.path} are both {report.version}, and results are "
                    "filed by version; run them one at a time"
                )
    if "all" in choices:
        for path, origin in _everywhere():
            report = probe_binary(path, origin)
            reports.setdefault(report.version, report)
    return [reports[version] for version in sorted(reports)] or [probe()]


def _program(choice: str) -> str:
    path = os.path.expanduser(choice)
    if os.path.isdir(path):  # A toolkit's root, or its bin folder.
        inside = os.path.join(path, find.PTXAS)
        path = inside if os.path.isfile(inside) else os.path.join(path, "bin", find.PTXAS)
    elif not os.path.exists(path):
        path = find.program(path) or path
    return os.path.abspath(path)


def _everywhere() -> Iterator[find.Candidate]:
    """Every ptxas on the machine. Our installs come first, so a version means one binary."""
    yield from ((path, find.INSTALLED) for path in find.installed().values())
    for choice, origin in find.choices():
        if choice != NONE and not is_version(choice):
            yield _program(choice), origin
    yield from find.discovered()


def _by_version(wanted: Version) -> Report:
    named = {path: version for version, path in find.installed().items()}
    for path, origin in _everywhere():
        if path in named and not named[path].is_within(wanted):
            continue
        try:
            report = probe_binary(path, origin)
        except PtxprobeError:
            if path in named:
                raise
            continue  # A broken stranger says nothing about the version that was asked for.
        if report.version.is_within(wanted):
            return report
    raise NotFound(f"ptxas {wanted} is not on this machine; run `ptxprobe install {wanted}`")

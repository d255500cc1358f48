"""Regenerate the atlas and docs/support.md from the toolkits that `ptxprobe install` fetched."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ptxprobe import atlas, documents, storage
from ptxprobe.atlas import family_tests, layout
from ptxprobe.atlas.manual import support_page
from ptxprobe.bugs.catalogue import known_bugs
from ptxprobe.bugs.probe import all_with_bugs
from ptxprobe.errors import NotFound, PtxprobeError
from ptxprobe.toolkits import find
from ptxprobe.tools.ptxas.families.catalogue import catalogue
from ptxprobe.tools.ptxas.selection import deepen, probe
from ptxprobe.values.report import Report
from ptxprobe.values.version import Version

PAGE = storage.PACKAGE.parent / "docs" / "support.md"
_SHOWN_DIFFERENCES = 10


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m ptxprobe.atlas", description=__doc__)
    parser.add_argument(
        "--check", action="store_true", help="write nothing, and exit 1 if either is out of date"
    )
    arguments = parser.parse_args(argv)
    try:
        if not PAGE.parent.is_dir():
            raise NotFound(f"there is no {PAGE.parent}; run this in a clone of ptxprobe")
        return check() if arguments.check else regenerate()
    except (PtxprobeError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2


def regenerate() -> int:
    installed = _newest_patches()
    if absent := [release for release in atlas.releases() if release not in installed]:
        raise NotFound(f"the atlas would lose releases; run `ptxprobe install {' '.join(absent)}`")
    reports = []
    for report in _probed(installed.values()):
        if unknown := sorted(report.unknown_features):
            raise NotFound(
                f"{unknown[0]} is unknown on {report.version}; "
                f"`ptxprobe bugs --ptxas {report.version}` says why"
            )
        reports.append(report)
        print(f"{report.version}: probed", flush=True)
    _write(atlas.FILE, documents.dump("atlas", layout.pack(reports)))
    _write(PAGE, page(reports))
    return 0


def check() -> int:
    """Compare the atlas with the installed toolkits, and return an exit status.

    A release that the atlas lacks is no failure: NVIDIA can publish one on any day.
    """
    recorded = {report.version.release: report for report in atlas.toolkits()}
    if list(atlas.toolkits()[-1].families or {}) != list(catalogue()):
        return _stale("the atlas does not list the families of families.toml")
    if list(atlas.toolkits()[-1].bugs or {}) != list(known_bugs()):
        return _stale("the atlas does not list the bugs of test-suites/known-bugs")
    faults = []
    installed = _newest_patches()
    for release in sorted(installed.keys() - recorded.keys()):
        print(f"{release}: not in the atlas yet; `python -m ptxprobe.atlas` adds it")
    for report in _probed(path for release, path in installed.items() if release in recorded):
        found = list(differences(recorded[report.version.release], report))
        print(f"{report.version}: {'differs from' if found else 'agrees with'} the atlas")
        print("".join(f"  {line}\n" for line in found[:_SHOWN_DIFFERENCES]), end="", flush=True)
        if found:
            faults.append(f"ptxas {report.version}")
    if not PAGE.is_file() or PAGE.read_text("utf-8") != page(atlas.toolkits()):
        faults.append("docs/support.md")
    if faults:
        return _stale(f"the atlas disagrees with {', '.join(faults)}")
    if not installed.keys() & recorded.keys():
        raise NotFound("no toolkit of the atlas is installed; run `ptxprobe install --all`")
    return 0


def differences(recorded: Report, probed: Report) -> Iterator[str]:
    old, new = _facts(recorded), _facts(probed)
    for subject in old | new:
        if (was := old.get(subject, "no")) != (now := new.get(subject, "no")):
            yield f"{subject}: the atlas says {was}, ptxas says {now}"


def page(reports: Sequence[Report]) -> str:
    paths = {name: family_tests.path_of(name) for name in catalogue()}
    reasons = {
        name: reason
        for name, path in paths.items()
        if path.is_file() and (reason := family_tests.reason_for_no_launch(path.read_text("utf-8")))
    }
    return support_page(reports, layout.pack(reports), reasons)


def _probed(paths: Iterable[str]) -> Iterator[Report]:
    """Reports with every tier. The bugs come first, since one nvdisasm run serves all toolkits."""
    for report in all_with_bugs([probe(path) for path in paths]):
        yield deepen(report, lowest_isas=True)


def _facts(report: Report) -> dict[str, str]:
    return {
        **dict.fromkeys(report.feature_names(), "yes"),
        **dict.fromkeys(report.unknown_features, "unknown"),
        "default -arch": report.default_sm,
        **{f"lowest ISA of {target}": isa for target, isa in (report.target_isas or {}).items()},
        **{
            f"lowest ISA of {name} on {sm}": isa
            for name, lowest in (report.family_isas or {}).items()
            for sm, isa in lowest.items()
        },
    }


def _newest_patches() -> dict[Version, str]:
    """Release -> ptxas, oldest release first."""
    return {version.release: path for version, path in sorted(find.installed().items())}


def _write(path: Path, text: str) -> None:
    storage.write_atomically(path, text.encode())
    print(f"wrote {path}")


def _stale(cause: str) -> int:
    print(f"{cause}; run `python -m ptxprobe.atlas`", file=sys.stderr)
    return 1


if __name__ == "__main__":
    sys.exit(main())

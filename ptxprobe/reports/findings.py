"""lint's findings as text, JSON, GitHub annotations or a patch."""

from __future__ import annotations

import difflib
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ptxprobe import documents
from ptxprobe.lint import toolkit_sets
from ptxprobe.lint.coverage import ToolkitCoverage
from ptxprobe.lint.findings import Finding, PtxasCommand, Review, Rule
from ptxprobe.lint.toolkit_sets import Toolkits
from ptxprobe.reports.style import Style, columns, count, one_line, printable


class LintReport(NamedTuple):
    """What one run of lint found, and how much of it the user wants listed."""

    reviews: Sequence[Review]
    scope: Toolkits
    coverage: ToolkitCoverage | None = None
    requested: frozenset[Rule] = frozenset()
    verbose: bool = False

    @property
    def findings(self) -> list[tuple[str, Finding]]:
        return [(review.file, finding) for review in self.reviews for finding in review.findings]

    @property
    def offers(self) -> list[tuple[str, Finding]]:
        return [(review.file, finding) for review in self.reviews for finding in review.offers]

    @property
    def lists_march(self) -> bool:
        """Whether `march` notes are listed. A real tree has hundreds, which bury its errors."""
        return self.verbose or Rule.MARCH in self.requested

    @property
    def listed(self) -> list[tuple[str, Finding]]:
        """The findings that get a line of their own."""
        findings = [
            each for each in self.findings if self.lists_march or each[1].rule != Rule.MARCH
        ]
        return findings + self.offers * self.verbose

    @property
    def mended(self) -> list[tuple[str, Finding]]:
        return [(review.file, finding) for review in self.reviews for finding in review.mended]

    @property
    def unanalysed(self) -> list[tuple[str, PtxasCommand]]:
        return [(r.file, each) for r in self.reviews for each in r.commands if each.blind_spot]

    @property
    def commands(self) -> int:
        return sum(len(review.commands) for review in self.reviews)

    @property
    def errors(self) -> int:
        return sum(finding.is_error for review in self.reviews for finding in review.findings)


def as_text(lint: LintReport, style: Style) -> str:
    """The findings and a summary, for a terminal."""
    lines = []
    for file, finding in lint.listed:
        severity = style(f"{finding.severity}:", "red" if finding.is_error else "cyan")
        message = f"{one_line(finding.message)} [{finding.rule}]"
        lines.append(f"{style(f'{one_line(file)}:{finding.line}:', 'bold')} {severity} {message}")
        if finding.fix:
            lines.append(f"  {style('fix:', 'green')} {one_line(finding.fix.text)}")
    if lint.verbose:
        lines += [
            f"{one_line(file)}:{command.line}: not analysed: {command.blind_spot}"
            for file, command in lint.unanalysed
        ]
    return "".join(f"{line}\n" for line in (*lines, *_summary(lint)))


def as_json(lint: LintReport) -> str:
    """Every finding and offer, as a document of the kind `lint`."""
    body: dict[str, Any] = {
        "toolkits": [toolkit.version for toolkit in toolkit_sets.members(lint.scope)],
        "files": len(lint.reviews),
        "commands": lint.commands,
        "findings": [_record(*each) for each in lint.findings],
        "mended": [_record(*each) for each in lint.mended],
        "offers": [_record(*each) for each in lint.offers],
        "unanalysed": [
            {"file": file, "line": command.line, "reason": command.blind_spot}
            for file, command in lint.unanalysed
        ],
    }
    if lint.coverage:
        body["coverage"] = [
            {"toolkit": version, "commands": commands}
            for version, commands in lint.coverage.commands.items()
        ]
        body["never_run"] = lint.coverage.never_run
        body["smallest_set"] = list(lint.coverage.smallest_set)
    return documents.dump("lint", body)


def as_annotations(lint: LintReport) -> str:
    """The findings as commands for GitHub Actions, and a summary."""
    lines = []
    for file, finding in lint.listed:
        name = _escaped(file.replace(os.sep, "/")).replace(":", "%3A").replace(",", "%2C")
        message = finding.message + (f"\nfix: {finding.fix.text}" if finding.fix else "")
        lines.append(
            f"::{'error' if finding.is_error else 'notice'} "
            f"file={name},line={finding.line},title={finding.rule}::{_escaped(message)}"
        )
    return "".join(f"{line}\n" for line in (*lines, *_summary(lint)))


def as_patch(file: str, old: bytes, new: bytes) -> bytes:
    """The change to one file, as a patch for `patch -p0` or `git apply -p0`."""
    name = os.fsencode(file.replace(os.sep, "/")) + b"\t" * (" " in file)
    lines = difflib.diff_bytes(difflib.unified_diff, _lines(old), _lines(new), name, name)
    unfinished = b"\n\\ No newline at end of file\n"
    return b"".join(line if line.endswith(b"\n") else line + unfinished for line in lines)


def _lines(content: bytes) -> list[bytes]:
    """The lines of `content`. Unlike `splitlines`, and like `patch`, it ends none at a lone CR."""
    *whole, rest = content.split(b"\n")
    return [line + b"\n" for line in whole] + [rest] * bool(rest)


def _record(file: str, finding: Finding) -> dict[str, Any]:
    return {
        "file": file,
        "line": finding.line,
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message,
        "fix": finding.fix.text if finding.fix else None,
        "fixable": finding.is_fixable,
        "toolkits": [toolkit.version for toolkit in toolkit_sets.members(finding.toolkits)],
    }


def _summary(lint: LintReport) -> Iterator[str]:
    if lint.coverage:
        yield from _coverage(lint.coverage, lint.commands)
    if mended := lint.mended:
        yield f"mended {_counted(mended)} in {_files(mended)}"
    findings = lint.findings
    if not lint.lists_march and (
        notes := [each for each in findings if each[1].rule == Rule.MARCH]
    ):
        yield (
            f"note: -march stands for -mtriple on {count(len(notes), 'line')} in "
            f"{_files(notes)}; --mtriple lists them, and with --fix replaces it where that is safe"
        )
    yield (
        f"{count(lint.errors, 'error')}, {count(len(findings) - lint.errors, 'note')}: "
        f"{count(lint.commands, 'ptxas command')} in {count(len(lint.reviews), 'file')}, "
        f"judged on {toolkit_sets.described(lint.scope)}"
    )
    if unanalysed := len(lint.unanalysed):
        hint = "" if lint.verbose else "; -v lists them"
        yield f"{count(unanalysed, 'command')} could not be analysed in full{hint}"
    if fixable := [each for each in findings if each[1].is_fixable]:
        yield f"--fix mends {_counted(fixable)}"
    if offers := lint.offers:
        guards = count(len(offers), "guard")
        yield f"--fix --retarget moves {guards} off SMs that the newest toolkits have dropped"


def _counted(findings: Sequence[tuple[str, Finding]]) -> str:
    """Such as `2 errors and 1 note`."""
    severities = Counter(finding.severity for _, finding in findings)
    return " and ".join(count(number, word) for word, number in sorted(severities.items()))


def _files(findings: Sequence[tuple[str, Finding]]) -> str:
    return count(len(dict(findings)), "file")


def _coverage(coverage: ToolkitCoverage, total: int) -> Iterator[str]:
    rows = [(version.release, f"{n:,} of {total:,}") for version, n in coverage.commands.items()]
    yield from columns([("toolkit", "commands run"), *rows])
    if coverage.never_run:
        yield f"no toolkit runs {count(coverage.never_run, 'command')}"
    if releases := " ".join(version.release for version in coverage.smallest_set):
        which = "the rest" if coverage.never_run else "them all"
        yield f"smallest set that runs {which}: {releases}"


def _escaped(text: str) -> str:
    return printable(text).replace("%", "%25").replace("\n", "%0A")

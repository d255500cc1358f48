"""lint's findings as text, JSON, GitHub annotations or a patch."""

from __future__ import annotations

import difflib
import os
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ptxprobe import documents
from ptxprobe.lint import toolkit_sets
from ptxprobe.lint.coverage import Coverage
from ptxprobe.lint.findings import Command, Finding, Review
from ptxprobe.lint.toolkit_sets import Toolkits
from ptxprobe.reports.style import Style, columns, count, printable


class Lint(NamedTuple):
    reviews: Sequence[Review]
    scope: Toolkits
    coverage: Coverage | None = None

    @property
    def findings(self) -> list[tuple[str, Finding]]:
        return [(review.file, finding) for review in self.reviews for finding in review.findings]

    @property
    def mended(self) -> list[tuple[str, Finding]]:
        return [(review.file, finding) for review in self.reviews for finding in review.mended]

    @property
    def unanalysed(self) -> list[tuple[str, Command]]:
        return [(r.file, each) for r in self.reviews for each in r.commands if each.blind_spot]

    @property
    def commands(self) -> int:
        return sum(len(review.commands) for review in self.reviews)

    @property
    def errors(self) -> int:
        return sum(finding.is_error for review in self.reviews for finding in review.findings)


def as_text(lint: Lint, style: Style, *, verbose: bool = False) -> str:
    lines = []
    for file, finding in lint.findings:
        severity = style(f"{finding.severity}:", "red" if finding.is_error else "cyan")
        message = f"{_one_line(finding.message)} [{finding.rule}]"
        lines.append(f"{style(f'{_one_line(file)}:{finding.line}:', 'bold')} {severity} {message}")
        if finding.fix:
            lines.append(f"  {style('fix:', 'green')} {_one_line(finding.fix.text)}")
    if verbose:
        lines += [
            f"{_one_line(file)}:{command.line}: not analysed: {command.blind_spot}"
            for file, command in lint.unanalysed
        ]
    return "".join(f"{line}\n" for line in (*lines, *_ending(lint, verbose)))


def as_json(lint: Lint) -> str:
    body: dict[str, Any] = {
        "toolkits": [toolkit.version for toolkit in toolkit_sets.members(lint.scope)],
        "files": len(lint.reviews),
        "commands": lint.commands,
        "findings": [_record(*each) for each in lint.findings],
        "mended": [_record(*each) for each in lint.mended],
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


def as_annotations(lint: Lint) -> str:
    lines = []
    for file, finding in lint.findings:
        name = _escaped(file.replace(os.sep, "/")).replace(":", "%3A").replace(",", "%2C")
        message = finding.message + (f"\nfix: {finding.fix.text}" if finding.fix else "")
        lines.append(
            f"::{'error' if finding.is_error else 'notice'} "
            f"file={name},line={finding.line},title={finding.rule}::{_escaped(message)}"
        )
    return "".join(f"{line}\n" for line in (*lines, *_ending(lint, verbose=False)))


def as_patch(file: str, old: bytes, new: bytes) -> bytes:
    """For `patch -p0` or `git apply -p0`."""
    name = os.fsencode(file.replace(os.sep, "/")) + b"\t" * (" " in file)
    lines = difflib.diff_bytes(difflib.unified_diff, _lines(old), _lines(new), name, name)
    unfinished = b"\n\\ No newline at end of file\n"
    return b"".join(line if line.endswith(b"\n") else line + unfinished for line in lines)


def _lines(content: bytes) -> list[bytes]:
    """Unlike `splitlines`, and like `patch`, this ends no line at a lone CR."""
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
        "fixable": bool(finding.fix and finding.fix.edits),
        "toolkits": [toolkit.version for toolkit in toolkit_sets.members(finding.toolkits)],
    }


def _ending(lint: Lint, verbose: bool) -> Iterator[str]:
    if lint.coverage:
        yield from _coverage(lint.coverage, lint.commands)
    if mended := lint.mended:
        yield f"mended {count(len(mended), 'error')} in {count(len(dict(mended)), 'file')}"
    findings = [finding for _, finding in lint.findings]
    yield (
        f"{count(lint.errors, 'error')}, {count(len(findings) - lint.errors, 'note')}: "
        f"{count(lint.commands, 'ptxas command')} in {count(len(lint.reviews), 'file')}, "
        f"judged on {toolkit_sets.described(lint.scope)}"
    )
    if unanalysed := len(lint.unanalysed):
        hint = "" if verbose else "; -v lists them"
        yield f"{count(unanalysed, 'command')} could not be analysed in full{hint}"
    if fixable := sum(bool(finding.fix and finding.fix.edits) for finding in findings):
        yield f"--fix mends {count(fixable, 'error')}"


def _coverage(coverage: Coverage, total: int) -> Iterator[str]:
    rows = [(version.release, f"{n:,} of {total:,}") for version, n in coverage.commands.items()]
    yield from columns([("toolkit", "commands run"), *rows])
    if coverage.never_run:
        yield f"no toolkit runs {count(coverage.never_run, 'command')}"
    if releases := " ".join(version.release for version in coverage.smallest_set):
        which = "the rest" if coverage.never_run else "them all"
        yield f"smallest set that runs {which}: {releases}"


def _one_line(text: str) -> str:
    return text if text.isprintable() else printable(text).replace("\n", "\\n")


def _escaped(text: str) -> str:
    return printable(text).replace("%", "%25").replace("\n", "%0A")

"""Review test files, and work out what they should become."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ptxprobe.errors import BadInput
from ptxprobe.inputs import MODULE_LIMIT, files_in, is_utf16, read_file
from ptxprobe.lint import rules
from ptxprobe.lint.cases import Test, read_test
from ptxprobe.lint.conditions import mentions_ptxas
from ptxprobe.lint.findings import Finding, Fix, PtxasCommand, Review, Rule
from ptxprobe.lint.low_isa import low_isa_errors
from ptxprobe.lint.march import march_notes
from ptxprobe.lint.mend.alignment import realigned
from ptxprobe.lint.silence import Silence
from ptxprobe.lint.source import decoded, edited, encoded
from ptxprobe.lint.toolkit_sets import Toolkits

SUFFIXES = (
    *(".ll", ".mir", ".ptx", ".s", ".mlir", ".cir", ".td", ".test", ".txt", ".py"),
    *(".c", ".cc", ".cpp", ".cu", ".cl", ".clcpp", ".hip", ".f90", ".cuf"),
)

# An edit can uncover the next fault, as a new -arch does a weak guard; real tests settle in three.
_MOST_PASSES = 12
_NAMES_OF_PTXAS = (b"ptxas", b"%gpu-run", b"%sass", b"PTXAS", b"Ptxas")
_SIGNS_OF_NVPTX = (b"nvptx", b"sm_", b"nvvm", b"cuda")
_RUN_IN_A_STRING = re.compile(rb"^(?![ \t]*#|\xef\xbb\xbf#).*RUN:", re.MULTILINE)


class Criteria(NamedTuple):
    """What the user has asked lint to judge by."""

    scope: Toolkits
    silence: Silence = Silence()
    requested: frozenset[Rule] = frozenset()
    """The kinds of note that are to be mended as errors are."""


def tests_in(paths: Sequence[str]) -> list[str]:
    """The test files at `paths`. As in LLVM's suites, a search passes over folders named Inputs."""
    found: list[str] = []
    for path in paths:
        named = path.replace("/", os.sep).split(os.sep).count("Inputs")
        files = files_in([path], SUFFIXES)
        found += [file for file in files if file.split(os.sep).count("Inputs") == named]
    return list(dict.fromkeys(found))


def review(path: str, content: bytes, criteria: Criteria) -> Review:
    """All that lint finds in one file. Raises BadInput past a limit."""
    try:
        if is_utf16(content):
            return _utf16(path, content)
        if b"RUN:" not in content:
            return Review(path)
        names_ptxas = any(map(content.__contains__, _NAMES_OF_PTXAS))
        if not (names_ptxas or path.endswith(".cu") or any(s in content for s in _SIGNS_OF_NVPTX)):
            return Review(path)
        if path.endswith(".py") and (found := _RUN_IN_A_STRING.search(content)):
            line = content.count(b"\n", 0, found.start()) + 1
            script = PtxasCommand(line, 0, "this script writes tests; lint those")
            return Review(path, (), (script,) * names_ptxas)
        if b"FOR-EACH:" in content:
            return _template(path, content, criteria)
        return _plain(path, content, criteria, judges_syntax=names_ptxas)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def mend(path: str, content: bytes, criteria: Criteria) -> tuple[bytes, Review]:
    """The mended content, and its review."""
    first = latest = review(path, content, criteria)
    addressed = {finding[:3]: finding for finding in first.findings if finding.is_error}
    original = text = decoded(content) if first.findings else ""
    for _ in range(_MOST_PASSES):
        fixable = [finding for finding in latest.findings if finding.is_fixable]
        if not fixable:
            break
        addressed |= {finding[:3]: finding for finding in fixable if not finding.is_error}
        # All the commands under one REQUIRES share one fix, which can be long.
        text = edited(text, {id(f.fix): f.fix.edits for f in fixable if f.fix}.values())
        latest = review(path, encoded(text), criteria)
    if text != original:
        content = encoded(realigned(original, text))
    # No edit adds or removes a line.
    left = {f[:2] for f in latest.findings if f.is_error or f.rule in criteria.requested}
    mended = tuple(finding for finding in addressed.values() if finding[:2] not in left)
    return content, latest._replace(mended=mended)


def _plain(path: str, content: bytes, criteria: Criteria, *, judges_syntax: bool = True) -> Review:
    text = decoded(content)
    test = read_test(text, lambda name: _neighbour(path, name), is_cuda=path.endswith(".cu"))
    is_silenced = criteria.silence.in_file(path, text, test.directives)
    found = [
        *(Finding(line, Rule.SYNTAX, fault) for line, fault in test.faults),
        *rules.findings_in(test, criteria.scope, is_silenced),
        *low_isa_errors(test),
        *march_notes(test, text),
    ]
    # The syntax of a test that has nothing to do with ptxas is not lint's business.
    found = [
        f for f in found if not is_silenced(*f[:2]) and (judges_syntax or f.rule != Rule.SYNTAX)
    ]
    commands = tuple(rules.commands_in(test, criteria.scope))
    return _sorted_out(Review(path, (), commands), test, found, criteria)


def _sorted_out(review: Review, test: Test, found: Iterable[Finding], criteria: Criteria) -> Review:
    """`review` with `found` in order, and with edits only where they are wanted and safe."""
    # To mend the failure that an XFAIL expects would fail the test.
    is_frozen = test.always_xfails or any(mentions_ptxas(each.condition) for each in test.xfails)
    findings, offers = [], []
    for finding in sorted({f[:3]: f for f in found}.values(), key=lambda f: f.line):
        is_wanted = finding.is_error or finding.rule in criteria.requested
        if finding.rule == Rule.DROPPED_SM and (is_frozen or not is_wanted):
            offers += [finding] * (not is_frozen)
        elif finding.fix and (is_frozen or not is_wanted):
            findings.append(finding._replace(fix=Fix(finding.fix.text)))
        else:
            findings.append(finding)
    return review._replace(findings=tuple(findings), offers=tuple(offers))


def _template(path: str, content: bytes, criteria: Criteria) -> Review:
    from ptxprobe.lint.templates import review_template

    def judge(filled: bytes, scope: Toolkits) -> Review:
        return _plain(path, filled, Criteria(scope, criteria.silence))

    found = review_template(content, criteria.scope, judge)
    is_silenced = criteria.silence.in_file(path, decoded(content), ())  # For the FOR-EACH line.
    return found._replace(findings=tuple(f for f in found.findings if not is_silenced(*f[:2])))


def _utf16(path: str, content: bytes) -> Review:
    if "ptxas" not in content.decode("utf-16", "replace"):
        return Review(path)
    message = "the file is UTF-16, in which lit finds no RUN line; save it as UTF-8"
    return Review(path, (Finding(1, Rule.SYNTAX, message),))


def _neighbour(test: str, name: str) -> bytes | None:
    path = os.path.join(os.path.dirname(test), name)
    with contextlib.suppress(BadInput):
        return read_file(path, MODULE_LIMIT) if os.path.isfile(path) else None
    return None

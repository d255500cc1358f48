"""Review test files, and work out what they should become."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from ptxprobe.errors import BadInput
from ptxprobe.inputs import MODULE_LIMIT, files_in, is_utf16, read_file
from ptxprobe.lint import rules
from ptxprobe.lint.cases import Test, read_test
from ptxprobe.lint.directives import directives_in
from ptxprobe.lint.findings import Command, Finding, Review, Rule
from ptxprobe.lint.silence import Silence
from ptxprobe.lint.source import decoded, edited, encoded
from ptxprobe.lint.toolkit_sets import Toolkits

SUFFIXES = (
    *(".ll", ".mir", ".ptx", ".s", ".mlir", ".cir", ".td", ".test", ".txt", ".py"),
    *(".c", ".cc", ".cpp", ".cu", ".cl", ".clcpp", ".hip", ".f90", ".cuf"),
)

# An edit can uncover the next fault, as a new -arch does a weak guard; real tests settle in three.
_MOST_PASSES = 12
_OURS = re.compile(rb"ptxas|PTXAS|Ptxas|%gpu-run")
_RUN_IN_A_STRING = re.compile(rb"^(?![ \t]*#|\xef\xbb\xbf#).*RUN:", re.MULTILINE)


class Settings(NamedTuple):
    scope: Toolkits
    silence: Silence = Silence()


def tests_in(paths: Sequence[str]) -> list[str]:
    """As in LLVM's suites, a search passes over folders named Inputs."""
    found: list[str] = []
    for path in paths:
        named = os.path.normpath(path).split(os.sep).count("Inputs")
        files = files_in([path], SUFFIXES)
        found += [file for file in files if file.split(os.sep).count("Inputs") == named]
    return list(dict.fromkeys(found))


def review(path: str, content: bytes, settings: Settings) -> Review:
    try:
        if is_utf16(content):
            return _utf16(path, content)
        if b"RUN:" not in content:
            return Review(path)
        if b"ptxas" not in content and not _OURS.search(content):
            return _of_another_kind(path, content, settings)
        if path.endswith(".py") and (found := _RUN_IN_A_STRING.search(content)):
            line = content.count(b"\n", 0, found.start()) + 1
            return Review(path, (), (Command(line, 0, "this script writes tests; lint those"),))
        if b"FOR-EACH:" in content:
            return _template(path, content, settings)
        return _plain(path, content, settings)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def mend(path: str, content: bytes, settings: Settings) -> tuple[bytes, Review]:
    """The mended content, and its review."""
    first = latest = review(path, content, settings)
    for _ in range(_MOST_PASSES):
        changes = [finding.fix.edits for finding in latest.findings if finding.fix]
        if not any(changes):
            break
        content = encoded(edited(decoded(content), changes))
        latest = review(path, content, settings)
    # No edit adds or removes a line.
    remaining = {finding[:2] for finding in latest.findings if finding.is_error}
    gone = (f for f in first.findings if f.is_error and f[:2] not in remaining)
    return content, latest._replace(mended=tuple(gone))


def _plain(path: str, content: bytes, settings: Settings) -> Review:
    text = decoded(content)
    test = read_test(text, lambda name: _neighbour(path, name))
    is_silenced = settings.silence.in_file(path, text, test.directives)
    findings = rules.findings_in(test, settings.scope, is_silenced)
    return Review(path, tuple(findings), tuple(rules.commands_in(test, settings.scope)))


def _template(path: str, content: bytes, settings: Settings) -> Review:
    from ptxprobe.lint.templates import review_template

    def judge(filled: bytes, scope: Toolkits) -> Review:
        return _plain(path, filled, settings._replace(scope=scope))

    found = review_template(content, settings.scope, judge)
    is_silenced = settings.silence.in_file(path, decoded(content), ())  # For the FOR-EACH line.
    return found._replace(findings=tuple(f for f in found.findings if not is_silenced(*f[:2])))


def _of_another_kind(path: str, content: bytes, settings: Settings) -> Review:
    """A test that has nothing to do with ptxas. Its syntax is not lint's business."""
    if b"march" not in content or b"nvptx" not in content:
        return Review(path)
    text = decoded(content)
    test = Test(directives_in(text))
    is_silenced = settings.silence.in_file(path, text, test.directives)
    return Review(path, tuple(f for f in rules.march_notes(test) if not is_silenced(*f[:2])))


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

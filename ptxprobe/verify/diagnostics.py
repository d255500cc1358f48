"""Sort the lines of ptxas's log into errors, advisories and warnings. Pure."""

from __future__ import annotations

import re
from typing import NamedTuple

from ptxprobe.tools.ptxas.build import MODULE_NAME

ERROR, ADVISORY, WARNING, REMARK = "error", "advisory", "warning", "remark"

_NOISE = re.compile(r"^.*Ptx assembly aborted due to errors$\n?|^ptxas\S* ", re.MULTILINE)
_DIAGNOSTIC = re.compile(r"(?:^|, line \d+; )(error|fatal|warning|info) *: *(.*)")
_CODE = re.compile(r"\(C\d{4}\)")
# ptxas prints these as `info`, so that -Werror passes over them.
_ADVISORY = re.compile(r"\(C75\d\d\)|Potential Performance Loss|Advisory:")
_QUOTED = re.compile(r"'[^']*'")
_LINE_NUMBER = re.compile(r" (?:in|at|on|around) line \d+")
_PARTICULARS = re.compile(r"'[^']*'|\b_Z\w+|(?<=entry )\w+|\b(?:0x)?\d[\da-f]*\b")


class Diagnostic(NamedTuple):
    """One line of a log."""

    severity: str
    text: str
    body: str
    """The text without its file, line and severity."""

    @property
    def is_warning(self) -> bool:
        return self.severity in (ADVISORY, WARNING)

    @property
    def identity(self) -> str:
        """What stays the same when the code moves, or a release rewords a numbered message."""
        if code := _CODE.search(self.body):
            return " ".join((code[0], *_QUOTED.findall(self.body)[-1:]))
        return _LINE_NUMBER.sub("", self.body)

    @property
    def pattern(self) -> str:
        """What it has in common with the same message about another kernel."""
        return pattern_of(self.body)


def pattern_of(body: str) -> str:
    """A message's number, or else its text without names and numbers."""
    code = _CODE.search(body)
    return code[0] if code else _PARTICULARS.sub("", body)


def tidy(log: str, name: str) -> str:
    """A build's log without ptxas's own name, and with `name` for the module."""
    one_line = name.replace("\n", "\\n").replace("\r", "\\r")
    return _NOISE.sub("", log).replace(f"{MODULE_NAME}, line ", f"{one_line}, line ").strip()


def diagnostics_in(message: str) -> list[Diagnostic]:
    """Every line of a tidied log, in order."""
    return [_classified(line) for line in message.split("\n") if line.strip()]


def first_cause(message: str) -> str:
    """The line that best says why a build failed or warned."""
    lines = diagnostics_in(message)
    causes = [each for each in lines if each.severity == ERROR]
    causes = causes or [each for each in lines if each.is_warning] or lines[-1:]
    return causes[0].text if causes else ""


def _classified(line: str) -> Diagnostic:
    if not (found := _DIAGNOSTIC.search(line)):
        return Diagnostic(REMARK, line, line)
    label, body = found.groups()
    if label in ("error", "fatal"):
        return Diagnostic(ERROR, line, body)
    if _ADVISORY.search(body):
        return Diagnostic(ADVISORY, line, body)
    return Diagnostic(WARNING if label == "warning" else REMARK, line, body)

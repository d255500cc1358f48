"""A test that has been read, and that can say which lines it runs where some features hold."""

from __future__ import annotations

import functools
import os
from collections.abc import Set
from pathlib import Path
from typing import Any, NamedTuple

from ptxprobe.errors import BadInput
from ptxprobe.runner import placeholders, support
from ptxprobe.runner.lit_bridge import script as scripts
from ptxprobe.runner.room import Workplace
from ptxprobe.runner.syntax import Line
from ptxprobe.runner.toolbox import Toolbox
from ptxprobe.tools.registry import COMMANDS, SUBSTITUTIONS
from ptxprobe.tools.spelling import substitution_words


class TestText(NamedTuple):
    """The text of a test."""

    content: bytes
    copy_name: str = ""
    """For a filled-in template, the name of the file that is to hold `content`."""
    conditions: tuple[str, ...] = ()
    """Other expressions that decide whether it runs."""


class PreparedTest:
    """One of lit's tests, with its directives parsed and its paths in one workplace."""

    def __init__(self, test: Any, text: TestText, place: Workplace, toolbox: Toolbox) -> None:
        self.test, self.text, self.place, self.toolbox = test, text, place, toolbox
        source = self.write_copy() or test.getSourcePath()
        self.script = _read(test, source, text.content)
        temporary = os.path.join(place.output, os.path.basename(test.getExecPath()))
        self.paths = scripts.Paths(source, os.path.dirname(test.getFilePath()), temporary)
        extra = getattr(test.config.test_format, "extra_substitutions", ())
        self._table = _with_placeholders((*extra, *test.config.substitutions))

    @property
    def expressions(self) -> tuple[str, ...]:
        """Every expression over features that the test depends on."""
        test, conditions = self.test, (*self.script.conditions, *self.text.conditions)
        return (*test.requires, *test.unsupported, *conditions, *self.script.xfails)

    @property
    def rules_out_gpus(self) -> bool:
        """Whether some GPU's features may keep a line from running."""
        negated = (each for each in self.expressions if "!" in each)
        return any("gpu-" in each for each in (*self.test.unsupported, *negated))

    def write_copy(self) -> str:
        """Write a template's filled-in copy and return its path; nothing for another test."""
        if not self.text.copy_name:
            return ""
        copy = Path(self.place.output, self.text.copy_name)
        copy.write_bytes(self.text.content)
        return str(copy)

    def lines_where(self, features: Set[str]) -> tuple[list[Line] | None, str]:
        """The test's lines where `features` hold, or None and why it is unsupported there."""
        if reason := support.why_unsupported(self.test, features):
            return None, reason
        limit = self.test.config.recursiveExpansionLimit
        lines = scripts.expand(self.script, self._table, features, limit)
        if missing := self.toolbox.missing_features("\n".join(e.text for e in lines), features):
            return None, support.requires(missing)
        return lines, ""

    def lasting_words(self, name: str) -> tuple[str, ...]:
        """The words for a placeholder, in a command that still works after the run."""
        if name not in COMMANDS:
            return (self.paths[name],)
        return substitution_words(name, self.toolbox.ptxas, self.toolbox.use_of(name).program)


def _read(test: Any, path: str, content: bytes) -> scripts.Script:
    """Parse a test's directives, and note its conditions on `test`, where lit looks for them."""
    script = scripts.read_script(path, content)
    if preamble := getattr(test.config.test_format, "preamble_commands", ()):
        script = scripts.with_preamble(script, preamble)
    if not scripts.has_commands(script):
        raise BadInput("Test has no 'RUN:' line")
    test.requires += script.requires
    test.unsupported += script.unsupported
    test.xfails += script.xfails
    test.allowed_retries = test.allowed_retries if script.retries is None else script.retries
    return script


def _with_placeholders(own: scripts.Substitutions) -> scripts.Substitutions:
    """A suite's substitutions and then lit's, with placeholders for our commands and for paths."""
    table = [
        (pattern, placeholders.placeholder(word) if (word := SUBSTITUTIONS.get(pattern)) else value)
        for pattern, value in own
    ]
    return (*table, *_for_paths())


@functools.cache
def _for_paths() -> scripts.Substitutions:
    return tuple((name, placeholders.placeholder(name)) for name in scripts.path_names())

"""Findings that the user has asked not to hear of, by option or by comment.

ptxprobe: ignore[RULE, ...]         for the directive on this line, or else the next one
ptxprobe: ignore-file[RULE, ...]    without the brackets, every rule
"""

from __future__ import annotations

import os
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from ptxprobe.errors import BadInput
from ptxprobe.lint.findings import Rule
from ptxprobe.lint.script_lines import LitDirective

IsSilenced = Callable[[int, Rule], bool]

_COMMENT = re.compile(r"ptxprobe: *ignore(-file)?(?![\w-])(?: *\[([^\]\n]*)\])?")


class Silence(NamedTuple):
    """The rules and lines that `--ignore` names."""

    rules: frozenset[Rule] = frozenset()
    lines: frozenset[tuple[str, int]] = frozenset()
    """Each line with the real path of its file."""

    @staticmethod
    def from_options(options: Iterable[str]) -> Silence:
        """Read the values of `--ignore`, each of which is `RULE[,RULE]` or `FILE:LINE`."""
        rules, lines = set(), set()
        for option in options:
            file, _, line = option.rpartition(":")
            if file and line.isdecimal():
                lines.add((os.path.realpath(file), int(line)))
            else:
                rules |= _rules(option)
        return Silence(frozenset(rules), frozenset(lines))

    def in_file(self, path: str, content: str, directives: Sequence[LitDirective]) -> IsSilenced:
        """The test for whether a finding in this file is silenced, by option or by comment."""
        if not self.lines and "ptxprobe:" not in content:
            return lambda _, rule: rule in self.rules
        real = os.path.realpath(path)
        marked = [(line, set(Rule)) for file, line in self.lines if file == real]
        everywhere, line, done = set(self.rules), 1, 0
        last_lines = list(accumulate((each.last_line for each in directives), max))
        for comment in _COMMENT.finditer(content):
            line, done = line + content.count("\n", done, comment.start()), comment.start()
            rules = set(Rule) if comment[2] is None else _rules(comment[2])
            if comment[1]:
                everywhere |= rules
            else:
                at = bisect_left(last_lines, line)
                marked.append((directives[at].line if at < len(directives) else line + 1, rules))
        first = {n: each.line for each in directives for n in range(each.line, each.last_line + 1)}
        silenced = {(first.get(line, line), rule) for line, rules in marked for rule in rules}
        return lambda line, rule: rule in everywhere or (line, rule) in silenced


def _rules(names: str) -> set[Rule]:
    try:
        return {Rule(name.strip()) for name in names.split(",")}
    except ValueError:
        raise BadInput(f"cannot ignore {names!r}; the rules are {', '.join(Rule)}") from None

"""A test's directives, read and expanded by lit's own parsers."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence, Set
from functools import cache, lru_cache
from types import SimpleNamespace
from typing import Any, NamedTuple

from lit import Test, TestRunner

from ptxprobe.errors import BadInput
from ptxprobe.features.expression import names_in, relevant
from ptxprobe.runner.syntax import Line

Substitutions = tuple[tuple[str, Any], ...]

_CONDITION = re.compile(r"%if (.*?)%\{")
_LABELLED = re.compile(r"%dbg\(([^)]*)\)(.*)", re.DOTALL)


class Script(NamedTuple):
    """What a test's directives say, on any toolkit."""

    directives: tuple[Any, ...]
    """Its RUN, DEFINE and REDEFINE lines, as lit holds them."""
    text: str
    """The same, as text."""
    conditions: tuple[str, ...]
    """The expression of each `%if`."""
    requires: tuple[str, ...]
    unsupported: tuple[str, ...]
    xfails: tuple[str, ...]
    retries: int | None


class _Reader(Test.Test):  # type: ignore[misc]
    """A test that is supported everywhere, so that lit hands over all of its script."""

    def __init__(self, path: str) -> None:
        super().__init__(SimpleNamespace(test_times={}), (), None)
        self.path, self.allowed_retries = path, None

    def getSourcePath(self) -> str:
        return self.path

    def getMissingRequiredFeatures(self) -> list[str]:
        return []

    def getUnsupportedFeatures(self) -> list[str]:
        return []

    def isWithinFeatureLimits(self) -> bool:
        return True


@lru_cache(maxsize=8)
def read_script(path: str, content: bytes) -> Script:
    """Parse the test at `path`, which holds `content`. Raises BadInput on bad directives."""
    reader = _Reader(path)
    try:
        parsed = TestRunner.parseIntegratedTestScript(reader, require_script=False)
    except (ValueError, IndexError, RecursionError, re.error) as error:
        parsed = Test.Result(Test.UNRESOLVED, str(error))
    if isinstance(parsed, Test.Result):
        raise BadInput(f"lit cannot read this test: {parsed.output}")
    text = "\n".join(getattr(each, "command", None) or each.body for each in parsed)
    lists = (tuple(reader.requires), tuple(reader.unsupported), tuple(reader.xfails))
    return Script(tuple(parsed), text, conditions_in(text), *lists, reader.allowed_retries)


def conditions_in(text: str) -> tuple[str, ...]:
    return tuple(_CONDITION.findall(text.replace("%%", "")))


def has_commands(script: Script) -> bool:
    return any(hasattr(each, "command") for each in script.directives)


def with_preamble(script: Script, commands: Sequence[str]) -> Script:
    """`script`, after the commands that its suite runs before every test."""
    lines = [f"%dbg(preamble command line) {command}" for command in commands]
    directives = [TestRunner.CommandDirective(0, 0, "RUN:", line) for line in lines]
    text = "\n".join((*lines, script.text))
    return script._replace(
        directives=(*directives, *script.directives), text=text, conditions=conditions_in(text)
    )


def expand(
    script: Script, table: Substitutions, features: Set[str], limit: int | None
) -> list[Line]:
    """The RUN lines where `features` hold. `limit` is the suite's `recursiveExpansionLimit`."""
    if limit is None and all(hasattr(each, "command") for each in script.directives):
        # Tests and toolkits share most lines, and LLVM's config has 200 substitutions to try.
        lines = (_labelled(each.command) for each in script.directives)
        return [
            Line(label, _expand_one(text, table, relevant(_names_in(text), features)))
            for label, text in lines
        ]
    seen = features if limit else relevant(_names_in(script.text), features)
    return list(map(_labelled, _apply(script.directives, table, seen, limit)))


class Paths(dict[str, str]):
    """The text of lit's `%s`, `%t` and the rest. The rare ones are slow, and wait until needed."""

    def __init__(self, source: str, folder: str, temporary: str) -> None:
        """`folder` is that of the test, which for a template's copy is not that of `source`."""
        self._source, self._temporary, output = source, temporary, os.path.dirname(temporary)
        self.update({"%s": source, "%S": folder, "%p": folder, "%t": f"{temporary}.tmp"})
        self.update({"%T": output, "%/T": output.replace("\\", "/")})  # lit 22 dropped these.

    def __missing__(self, name: str) -> str:
        return _from_lit(self._source, self._temporary)[name]


@cache
def path_names() -> tuple[str, ...]:
    """The name of each path substitution, in the order in which lit applies them."""
    return tuple(_from_lit(__file__, __file__) | Paths("", "", ""))


def _from_lit(source: str, temporary: str) -> dict[str, str]:
    test = SimpleNamespace(getSourcePath=lambda: source, config=SimpleNamespace(substitutions=[]))
    return dict(TestRunner.getDefaultSubstitutions(test, os.path.dirname(temporary), temporary))


def _labelled(command: str) -> Line:
    found = _LABELLED.fullmatch(command)
    assert found
    return Line(found[1], found[2].strip())


@lru_cache(maxsize=4096)
def _names_in(text: str) -> tuple[str, ...]:
    return tuple(name for condition in conditions_in(text) for name in names_in(condition))


@lru_cache(maxsize=4096)
def _expand_one(text: str, table: Substitutions, features: frozenset[str]) -> str:
    line = f" {text}"  # Some of LLVM's patterns look at the space that lit leaves before a command.
    if "%%" not in text and "%T" not in text:  # lit 22 refuses a `%T` that is left in a line.
        table = _that_apply(" " + _apply([line], (), features, None)[0], table)
    return _apply([line], table, features, None)[0]


def _that_apply(line: str, table: Substitutions) -> Substitutions:
    """The substitutions that match `line` in their turn. lit is slow to try the others."""
    matching = []
    for pattern, value in table:
        if _compiled(pattern).search(line):
            if not isinstance(value, str) or "%%" in value:
                return table
            matching.append((pattern, value))
            line = _compiled(pattern).sub(value.replace("\\", "\\\\"), line)
    return tuple(matching)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except re.error as error:
        raise BadInput(f"the substitution {pattern} is no regular expression: {error}") from None


def _apply(
    directives: Sequence[Any], table: Substitutions, features: Set[str], limit: int | None
) -> list[str]:
    try:
        commands: list[str] = TestRunner.applySubstitutions(directives, [*table], features, limit)
    except (ValueError, RecursionError, re.error) as error:
        raise BadInput(f"lit cannot expand this test's RUN lines: {error}") from None
    return commands

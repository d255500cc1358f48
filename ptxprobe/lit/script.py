"""A test's directives, read and expanded by lit's own parsers."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Set
from functools import lru_cache
from typing import Any, NamedTuple

from lit import TestRunner

from ptxprobe.errors import BadInput
from ptxprobe.features.expression import names_in, relevant
from ptxprobe.lit.words import Substitution

_CONDITION = re.compile(r"%if (.*?)%\{")
_PLAIN_PATH = re.compile(rf"[\w@+=:,./{re.escape(os.sep)}~-]*")
_STAND_IN = re.compile("\0([0-9]+)\0")


class Outline(NamedTuple):
    """What does not depend on the toolkit."""

    directives: tuple[Any, ...]
    text: str
    """All RUN and DEFINE lines."""
    names: tuple[str, ...]
    """Every feature that the test asks about."""


class Line(NamedTuple):
    label: str
    """Such as `RUN: at line 3`."""
    command: str


@lru_cache(maxsize=8)
def outline(path: str, content: bytes) -> Outline:
    """`content` is what `path` holds. Raises BadInput on bad directives."""
    try:
        parsed = TestRunner._parseKeywords(path, require_script=False)
    except (ValueError, IndexError, RecursionError, re.error) as error:
        raise BadInput(f"lit cannot read this test: {error}") from None
    directives = tuple(parsed["RUN:"] or ())
    text = "\n".join(getattr(each, "command", None) or each.body for each in directives)
    expressions = _CONDITION.findall(text.replace("%%", ""))
    for keyword in ("REQUIRES:", "UNSUPPORTED:", "XFAIL:"):
        expressions += [expression for expression in parsed[keyword] or () if expression != "*"]
    names = dict.fromkeys(name for expression in expressions for name in names_in(expression))
    return Outline(directives, text, tuple(names))


def expand(test: Any, source: Outline, features: Set[str], extra: list[Substitution]) -> list[Line]:
    """The test's commands where `features` hold. Unlike in lit, a path stays one word."""
    own = [*extra, *test.config.substitutions]
    mentioned = "\n".join([source.text, *(str(value) for _, value in own)])
    paths: list[str] = []
    for name, value in _path_substitutions(test):
        if name in mentioned:
            if not _PLAIN_PATH.fullmatch(value):
                paths.append(value)
                value = f"\0{len(paths) - 1}\0"
            own.append((name, value))
    limit = test.config.recursiveExpansionLimit
    conditions = features if limit else relevant(source.names, features)
    try:
        commands = TestRunner.applySubstitutions(source.directives, own, conditions, limit)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"lit cannot expand this test's RUN lines: {error}") from None
    matches = (re.fullmatch(TestRunner.kPdbgRegex, command) for command in commands)
    return [Line(found[1], _with_paths(found[2].strip(), paths)) for found in matches if found]


_latest_paths: dict[tuple[str, str], list[Substitution]] = {}


def _path_substitutions(test: Any) -> list[Substitution]:
    """lit's `%s`, `%t` and the rest. They are slow to work out, and the same on each toolkit."""
    key = (test.getSourcePath(), test.getExecPath())
    if key not in _latest_paths:
        everything = TestRunner.getDefaultSubstitutions(test, *TestRunner.getTempPaths(test))
        # For a filled-in template, `%S` is still the folder of the template.
        folder = [
            (name, test.suite.getSourcePath(test.path_in_suite[:-1])) for name in ("%S", "%p")
        ]
        _latest_paths.clear()
        _latest_paths[key] = folder + everything[len(test.config.substitutions) :]
    return _latest_paths[key]


def _with_paths(command: str, paths: list[str]) -> str:
    """Put each path back, quoted to suit the quotes that are open around it."""
    if not paths:
        return command
    result, quote = "", ""
    for at, piece in enumerate(_STAND_IN.split(command)):
        if at % 2:
            result += f"{quote}{shlex.quote(paths[int(piece)])}{quote}"
            continue
        result += piece
        for char in re.sub(r'\\"', "", piece):
            if char in "'\"" and quote in ("", char):
                quote = "" if quote else char
    return result

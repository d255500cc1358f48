"""Split a RUN line into pipelines and stages, with the parser of lit's shell."""

from __future__ import annotations

import os
from functools import lru_cache
from typing import Any

from lit import ShCommands, ShUtil

from ptxprobe.errors import BadInput
from ptxprobe.runner.syntax import Glob, Pipeline, Stage


@lru_cache(maxsize=4096)
def parse_line(text: str) -> tuple[Pipeline, ...]:
    """The pipelines of a line, in order. Raises BadInput where lit cannot parse it."""
    try:
        parsed = ShUtil.ShParser(text, os.name == "nt", False).parse()
    except Exception:  # lit's parser fails in many ways, assertions among them.
        raise BadInput("shell parser error") from None
    pipelines = []
    while isinstance(parsed, ShCommands.Seq):
        pipelines.append(Pipeline(parsed.op, tuple(map(_stage, parsed.rhs.commands))))
        parsed = parsed.lhs
    pipelines.append(Pipeline(";", tuple(map(_stage, parsed.commands))))
    return tuple(reversed(pipelines))


def _stage(command: Any) -> Stage:
    redirections = (
        ("".join(map(str, reversed(operator))), _word(target))
        for operator, target in command.redirects
    )
    return Stage(tuple(map(_word, command.args)), tuple(redirections))


def _word(word: Any) -> str:
    if isinstance(word, tuple):
        raise BadInput("shell parser error")
    return Glob(word.pattern) if isinstance(word, ShCommands.GlobItem) else word

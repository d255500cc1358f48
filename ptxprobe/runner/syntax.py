"""A RUN line as values: its text, and the pipelines and stages that it is made of."""

from __future__ import annotations

from typing import NamedTuple


class Line(NamedTuple):
    """A RUN line after substitution. Paths and our own commands are still placeholders."""

    label: str
    """Such as `RUN: at line 3`."""
    text: str
    """Empty if a `%if` left nothing of it."""


class Glob(str):
    """A word with a `*` or a `?` outside quotes."""

    __slots__ = ()


class Stage(NamedTuple):
    """One command of a pipeline."""

    words: tuple[str, ...]
    redirections: tuple[tuple[str, str], ...] = ()
    """Each operator, such as `2>`, with the word after it."""


class Pipeline(NamedTuple):
    """Stages that are joined by `|`."""

    operator: str
    """What joins it to the pipeline before it: `&&`, `||`, `;` or `&`."""
    stages: tuple[Stage, ...]

"""Whether an expression holds and, if not, why and where it would."""

from __future__ import annotations

from typing import NamedTuple

from ptxprobe import atlas
from ptxprobe.atlas.hints import explain
from ptxprobe.bugs.catalogue import known_bugs
from ptxprobe.features.expression import holds, is_pattern, names_in, tokens_of
from ptxprobe.features.toolchain import Toolchain
from ptxprobe.features.vocabulary import stem
from ptxprobe.values.report import BUG_PREFIX
from ptxprobe.values.spans import spans


class Term(NamedTuple):
    name: str
    value: bool
    hint: str


class Judgement(NamedTuple):
    expression: str
    toolkit: str | None
    holds: bool
    failed: tuple[Term, ...] = ()
    """The names whose values make it false."""
    satisfied_by: tuple[str, ...] = ()
    """The releases in the atlas on which it holds, with this machine's GPU and compilers."""

    @property
    def reasons(self) -> list[str]:
        lines = [
            f"{term.name} is {str(term.value).lower()}{f': {term.hint}' if term.hint else ''}"
            for term in self.failed
        ]
        if self.satisfied_by:
            where = spans(self.satisfied_by, atlas.releases())
            lines.append(f"it holds on {where}; try `ptxprobe install {self.satisfied_by[-1]}`")
        elif self.failed and all(stem(term.name) == "ptxas" for term in self.failed):
            releases = atlas.releases()
            lines.append(f"no toolkit from {releases[0]} to {releases[-1]} satisfies it")
        return lines

    @property
    def headline(self) -> str:
        where = f"on ptxas {self.toolkit}" if self.toolkit else "with no ptxas"
        return f"{self.expression} {'holds' if self.holds else 'is false'} {where}"

    @property
    def summary(self) -> str:
        return "; ".join([self.headline, *self.reasons])


def judge(expression: str, toolchain: Toolchain) -> Judgement:
    """Evaluate `expression`. If it is false, say why, and on which releases it holds."""
    expression = " ".join(expression.split())
    toolkit = toolchain.ptxas.version if toolchain.ptxas else None
    if toolchain.holds(expression):
        return Judgement(expression, toolkit, True)
    features = toolchain.features
    others = {name for name in features if stem(name) != "ptxas"}
    return Judgement(
        expression,
        toolkit,
        False,
        tuple(
            Term(name, value, _harm(name, toolchain) if value else _hint(name, toolchain))
            for name, value in _culprits(expression, features)
        ),
        tuple(
            known.version.release
            for known in atlas.toolkits()
            if holds(expression, known.features | others)
        ),
    )


def _culprits(expression: str, features: frozenset[str]) -> list[tuple[str, bool]]:
    """The failing terms of the parts that fail: in `(a || b) && c` with only b true, just c."""
    for operator in ("||", "&&"):
        if len(parts := _split(expression, operator)) > 1:
            failing = (part for part in parts if not holds(part, features))
            return list(dict.fromkeys(term for p in failing for term in _culprits(p, features)))
    if expression.startswith("("):
        return _culprits(expression[1:-1].strip(), features)
    terms = [(name, holds(name, features)) for name in names_in(expression)]
    return [term for term in terms if term[1]] or terms  # Under `!`, the true ones are at fault.


def _split(expression: str, operator: str) -> list[str]:
    """Split `expression` at each `operator` that stands outside all parentheses."""
    parts, depth = [""], 0
    for token in tokens_of(expression):
        depth += (token == "(") - (token == ")")
        if token == operator and depth == 0:
            parts.append("")
        else:
            parts[-1] += token
    return parts


def _harm(name: str, toolchain: Toolchain) -> str:
    """What goes wrong, if the true `name` is a bug's feature; which bugs, if it is a pattern."""
    if is_pattern(name):
        bugs = (each for each in toolchain.features if each.startswith(BUG_PREFIX))
        return " ".join(sorted(each for each in bugs if holds(name, {each})))
    bug = name.startswith(BUG_PREFIX) and known_bugs().get(name.removeprefix(BUG_PREFIX))
    return bug.summary if bug else ""


def _hint(name: str, toolchain: Toolchain) -> str:
    if is_pattern(name):
        return "no feature matches"
    if companion := toolchain.companions.get(stem(name)):
        return companion.advice or "; ".join(companion.facts[:1])
    return explain(name, toolchain.ptxas.version) if toolchain.ptxas and stem(name) else ""

"""Guards as trees, and the toolkits on which they can hold.

    or := and ("||" and)*      and := not ("&&" not)*      not := "!" not | "(" or ")" | NAME

lit's parser judges the syntax and cuts the tokens; it builds no tree.
A feature that is not ours may be true or false, but is the same throughout one test.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from ptxprobe.features.expression import holds, is_pattern, names_in, tokens_of
from ptxprobe.lint import toolkit_sets
from ptxprobe.lint.guards import building_for
from ptxprobe.lint.toolkit_sets import ANYWHERE, Toolkits, having
from ptxprobe.values.target import Target, goes_to, is_target

# Foreign features that appear both plain and negated are tried both ways, up to this many.
_MOST_TRIED_BOTH_WAYS = 8


class Operation(NamedTuple):
    """`!`, `&&` or `||`, with its operands."""

    operator: str
    operands: tuple[Condition, ...]


Condition = str | Operation
Conditions = tuple[Condition, ...]
"""Conditions that must all hold."""


@lru_cache(maxsize=8192)
def parse(text: str) -> Condition:
    """The tree of a guard. Raises BadInput where lit cannot parse `text`."""
    names_in(text)
    return _parse(["", *reversed(tokens_of(text))], "||")


def negation(condition: Condition) -> Condition:
    """`!condition`."""
    return Operation("!", (condition,))


def all_of(conditions: Iterable[Condition]) -> Condition:
    """`conditions`, joined by `&&`."""
    parts = tuple(conditions)
    return Operation("&&", parts) if len(parts) > 1 else parts[0] if parts else "true"


def conjuncts(condition: Condition) -> Iterator[Condition]:
    """The parts that `&&` joins at the top of `condition`."""
    if isinstance(condition, Operation) and condition.operator == "&&":
        for operand in condition.operands:
            yield from conjuncts(operand)
    else:
        yield condition


@lru_cache(maxsize=4096)
def written(condition: Condition, within: str = "||") -> str:
    """`condition` as lit's text, to stand as an operand of `within`."""
    if isinstance(condition, str):
        return condition
    operator, operands = condition
    if operator == "!":
        return f"!{written(operands[0], operator)}"
    text = f" {operator} ".join(written(operand, operator) for operand in operands)
    return text if within in ("||", operator) else f"({text})"


def renamed(condition: Condition, names: Mapping[str, str]) -> Condition:
    """`condition`, with each key of `names` replaced by its value."""
    if isinstance(condition, str):
        return names.get(condition, condition)
    return Operation(condition.operator, tuple(renamed(c, names) for c in condition.operands))


def literals(condition: Condition, sense: bool = True) -> Iterator[tuple[str, bool]]:
    """Each name, and whether its being true helps `condition` to hold."""
    if isinstance(condition, str):
        yield condition, sense
    else:
        for operand in condition.operands:
            yield from literals(operand, sense != (condition.operator == "!"))


def is_ours(name: str) -> bool:
    """Whether `name` is, or is meant to be, a feature of ptxas."""
    return "ptxas" in name if name.startswith("{{") else name[:5].lower() == "ptxas"


@lru_cache(maxsize=8192)
def mentions_ptxas(condition: Condition) -> bool:
    """Whether any name in `condition` is a feature of ptxas."""
    return any(is_ours(name) for name, _ in literals(condition))


@lru_cache(maxsize=16384)
def can_hold(conditions: Conditions) -> Toolkits:
    """Where all of `conditions` hold for some values of the foreign features."""
    return _can_hold(all_of(conditions), {})


@lru_cache(maxsize=4096)
def can_hold_on_a_gpu_without(target: Target, conditions: Conditions) -> Toolkits:
    """Where `conditions` hold on some device that cannot run `target`."""
    whole = all_of(conditions)
    asked = {name for name, _ in literals(whole) if _gpu_target(name)}
    toolkits = 0
    for device in toolkit_sets.arches():
        if not goes_to(target, device):
            values = {name: goes_to(Target(name.removeprefix("gpu-")), device) for name in asked}
            toolkits |= _can_hold(whole, {"gpu": True, **values}) & having(f"ptxas-{device}")
    return toolkits


def _can_hold(condition: Condition, given: Mapping[str, bool]) -> Toolkits:
    free = {pair for pair in literals(condition) if _settled(pair[0]) is None}
    both_ways = sorted(n for n, sense in free if sense and (n, False) in free and n not in given)
    both_ways = both_ways[:_MOST_TRIED_BOTH_WAYS]
    toolkits = 0
    for values in itertools.product((True, False), repeat=len(both_ways)):
        toolkits |= _where(condition, True, {**given, **dict(zip(both_ways, values, strict=True))})
    return toolkits & (toolkit_sets.every() | toolkit_sets.NO_PTXAS)


def _where(condition: Condition, sense: bool, values: Mapping[str, bool]) -> Toolkits:
    """Where `condition` can equal `sense`. A foreign name not in `values` may be either."""
    if isinstance(condition, str):
        true_on = _settled(condition)
        if true_on is None:
            if values.get(condition, sense) != sense:
                return 0
            return _implied_by(condition) if sense else ANYWHERE
        return true_on if sense else ~true_on
    operator, operands = condition
    if operator == "!":
        return _where(operands[0], not sense, values)
    needs_all = (operator == "&&") == sense
    toolkits = ANYWHERE if needs_all else 0
    for operand in operands:
        found = _where(operand, sense, values)
        toolkits = toolkits & found if needs_all else toolkits | found
    return toolkits


@lru_cache(maxsize=8192)
def _settled(name: str) -> Toolkits | None:
    """Where `name` is true; None if the toolkit does not decide that."""
    if name in ("true", "false"):
        return ANYWHERE if name == "true" else 0
    if not is_ours(name):
        return None
    if is_pattern(name):
        return toolkit_sets.where_in_full(lambda toolkit: holds(name, toolkit.features))
    return having(name)


@lru_cache(maxsize=8192)
def _implied_by(name: str) -> Toolkits:
    """Where a foreign feature can be true. Those of the GPU and of libnvvm limit the toolkit."""
    if target := _gpu_target(name):
        return building_for(target)
    for prefix in ("nvvm-opaque-", "nvvm-"):
        if name.startswith((f"{prefix}sm_", f"{prefix}isa-")):
            return having(f"ptxas-{name.removeprefix(prefix)}")
    return toolkit_sets.every() if name == "gpu" else ANYWHERE


def _gpu_target(name: str) -> Target | None:
    return Target(name[4:]) if name.startswith("gpu-") and is_target(name[4:]) else None


def _parse(tokens: list[str], operator: str) -> Condition:
    """Take one operation off the end of `tokens`, which are known to be well formed."""
    if operator == "!":
        token = tokens.pop()
        if token == "!":
            return negation(_parse(tokens, "!"))
        if token != "(":
            return token
        inner = _parse(tokens, "||")
        tokens.pop()
        return inner
    tighter = "&&" if operator == "||" else "!"
    operands = [_parse(tokens, tighter)]
    while tokens[-1] == operator:
        tokens.pop()
        operands.append(_parse(tokens, tighter))
    return Operation(operator, tuple(operands)) if len(operands) > 1 else operands[0]

"""lit's boolean expressions, evaluated by lit's own parser."""

from __future__ import annotations

import re
from collections.abc import Set
from functools import lru_cache
from itertools import combinations

from lit.BooleanExpression import BooleanExpression

from ptxprobe.errors import BadInput

LENGTH_LIMIT = 10_000
NESTING_LIMIT = 100
_MOST_UNKNOWNS_TRIED = 10


@lru_cache(maxsize=4096)
def names_in(expression: str) -> tuple[str, ...]:
    """Each name once, in order; `{{regex}}` parts are kept. Raises BadInput on bad syntax."""
    if len(expression) > LENGTH_LIMIT:
        raise BadInput(f"an expression is longer than the limit of {LENGTH_LIMIT} characters")
    try:
        tokens = tokens_of(expression)
        if _nesting(tokens) > NESTING_LIMIT:
            raise BadInput(f"an expression nests deeper than the limit of {NESTING_LIMIT}")
        BooleanExpression.evaluate(expression, ())
    except (ValueError, re.error) as error:
        cause = str(error).partition("\nin expression")[0].replace("\n", ", ")
        raise BadInput(f"cannot parse {expression.strip()!r}: {cause}") from None
    return tuple(dict.fromkeys(filter(BooleanExpression.isMatchExpression, tokens)))


def tokens_of(expression: str) -> list[str]:
    return list(BooleanExpression.tokenize(expression))[:-1]  # The last marks the end.


def is_pattern(name: str) -> bool:
    return "{{" in name


def relevant(names: tuple[str, ...], features: Set[str]) -> frozenset[str]:
    """The features that `names` can see. lit tries every feature against every name it reads."""
    if any(map(is_pattern, names)):
        return frozenset(features)
    return frozenset(name for name in names if name in features)


def holds(expression: str, features: Set[str]) -> bool:
    return _evaluate(expression, relevant(names_in(expression), features))


def deciders(expression: str, features: Set[str], unknown: Set[str]) -> list[str]:
    """The `unknown` features that `expression` names, if its value hangs on them; else none."""
    names = names_in(expression)
    # Features that match the same names are alike to the expression, so one stands for them all.
    alike = {
        tuple(holds(name, {feature}) for name in names): feature
        for feature in sorted(relevant(names, unknown), reverse=True)
    }
    named = sorted(feature for matches, feature in alike.items() if any(matches))
    if len(named) > _MOST_UNKNOWNS_TRIED:
        return named
    value = holds(expression, features)
    cases = (case for size in range(len(named)) for case in combinations(named, size + 1))
    return named if any(holds(expression, {*features, *case}) != value for case in cases) else []


@lru_cache(maxsize=4096)
def _evaluate(expression: str, features: frozenset[str]) -> bool:
    return bool(BooleanExpression.evaluate(expression, features))


def _nesting(tokens: list[str]) -> int:
    depth = negations = deepest = 0
    for token in tokens:
        depth += (token == "(") - (token == ")")
        negations = negations + 1 if token == "!" else 0
        deepest = max(deepest, depth + negations)
    return deepest

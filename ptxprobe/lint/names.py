"""Feature names that do not mean what their author thinks."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from ptxprobe import atlas
from ptxprobe.features.expression import is_pattern
from ptxprobe.features.vocabulary import Standing, is_respelling, nearest, standing
from ptxprobe.lint import toolkit_sets
from ptxprobe.lint.conditions import Condition, is_ours, literals
from ptxprobe.lint.findings import Rule
from ptxprobe.lint.guards import or_later
from ptxprobe.values.version import Version

_RELEASE = re.compile(r"ptxas-([0-9]{1,4}\.[0-9]{1,4})")


class NameFault(NamedTuple):
    name: str
    rule: Rule
    message: str
    meant: str | None = None
    """What should stand there. None for a name that is merely newer than the atlas."""
    is_guess: bool = False


@lru_cache(maxsize=8192)
def faults_in(condition: Condition, *, may_be_exact: bool) -> tuple[NameFault, ...]:
    names = dict.fromkeys(name for name, _ in literals(condition))
    ours = (name for name in names if is_ours(name) and not is_pattern(name))
    return tuple(filter(None, (_fault(name, may_be_exact) for name in ours)))


def is_release(name: str) -> bool:
    return bool(_RELEASE.fullmatch(name))


@lru_cache(maxsize=8192)
def _fault(name: str, may_be_exact: bool) -> NameFault | None:
    known = standing(name)
    if is_release(name) and not may_be_exact:
        meant = _or_later(name)
        history = 'up to LLVM 21 it meant "or later"'
        if known == Standing.UNKNOWN:
            message = f"{name} is no released toolkit, so it is never true; {history}"
            return NameFault(name, Rule.UNKNOWN_FEATURE, message, meant)
        message = f"{name} is true on that one release only; {history}"
        return NameFault(name, Rule.EXACT_VERSION, message, meant)
    if known == Standing.NEWER:
        message = f"{name} is newer than {atlas.releases()[-1]}, the newest toolkit that lint knows"
        return NameFault(name, Rule.UNKNOWN_FEATURE, message)
    if known == Standing.KNOWN:
        return None
    guess = nearest(name) or "ptxas"
    meant = _or_later(guess) if is_release(guess) and not may_be_exact else guess
    is_guess = not is_respelling(name, guess)
    advice = f"; did you mean {meant}?" if toolkit_sets.having(meant) or not is_guess else ""
    return NameFault(
        name, Rule.UNKNOWN_FEATURE, f"{name} is never defined{advice}", meant, is_guess
    )


def _or_later(name: str) -> str:
    return or_later(Version(name.removeprefix("ptxas-")))

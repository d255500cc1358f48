"""Feature names that do not mean what their author thinks."""

from __future__ import annotations

import enum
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


class Releases(enum.Enum):
    """How to read a name such as `ptxas-12.0` in a guard."""

    OR_LATER = "as up to LLVM 21"
    EXACT = "as today, where one release is what the guard is about"
    EXCLUDED = "as today where it leaves one release out, and otherwise as up to LLVM 21"


class NameFault(NamedTuple):
    """What is wrong with one name in a guard."""

    name: str
    rule: Rule
    message: str
    meant: str | None = None
    """What should stand there. None where the fault is only a note."""
    is_guess: bool = False
    """Whether a person has to confirm `meant`."""


@lru_cache(maxsize=8192)
def faults_in(condition: Condition, releases: Releases) -> tuple[NameFault, ...]:
    """The faults of the ptxas names in `condition`, one for each name at most."""
    ours = (each for each in literals(condition) if is_ours(each[0]) and not is_pattern(each[0]))
    faults = (_fault(name, sense, releases) for name, sense in ours)
    return tuple({fault.name: fault for fault in faults if fault}.values())


def is_since_llvm_22(name: str) -> bool:
    """Whether `name` is a ptxas feature that no config defined before LLVM 22."""
    return is_ours(name) and name != "ptxas" and not is_release(name)


def is_release(name: str) -> bool:
    """Whether `name` has the form of `ptxas-12.4`."""
    return bool(_RELEASE.fullmatch(name))


@lru_cache(maxsize=8192)
def _fault(name: str, sense: bool, releases: Releases) -> NameFault | None:
    known, may_be_exact = standing(name), releases is Releases.EXACT
    if is_release(name) and releases is Releases.EXCLUDED and not sense and known == Standing.KNOWN:
        message = f"!{name} leaves out that one release, and no later one"
        return NameFault(name, Rule.EXACT_VERSION, message)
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

"""Work what commands demand into a guard, and keep all that the guard already rules out."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import lru_cache

from ptxprobe.features.vocabulary import Standing, standing
from ptxprobe.lint import toolkit_sets
from ptxprobe.lint.conditions import Condition, Conditions, all_of, can_hold, conjuncts
from ptxprobe.lint.conditions import parse as parse_condition
from ptxprobe.lint.demand import Demand, lowest_isa
from ptxprobe.lint.guards import terms_for
from ptxprobe.values.target import Target, goes_to, is_target
from ptxprobe.values.version import Isa, is_version

_SM = re.compile(r"ptxas(?:-ptr32)?-(sm_[0-9]{1,4}[a-z]?)")


@lru_cache(maxsize=4096)
def joint_terms(demands: tuple[Demand, ...]) -> Conditions | None:
    """What all of `demands` need together; None if no guard can say it."""
    each = [terms_for(demand) for demand in demands]
    terms = dict.fromkeys(term for own in each for term in own or ())
    names = (term.lstrip("!") for term in terms if "ptxas" in term)
    if None in each or any(standing(name) == Standing.UNKNOWN for name in names):
        return None
    return tuple(map(parse_condition, terms))


@lru_cache(maxsize=4096)
def merged(old: Condition, terms: Conditions, floors: Collection[str] = ()) -> Condition:
    """`old && terms`, without the parts that another part spells out.

    `floors` are names in `old` that stand for "this release or later". Such a name is left out
    only where `terms` rule out the earlier releases too.
    """
    parts = list(conjuncts(old))
    gap = next((at for at, part in enumerate(parts) if part == "ptxas" or _isa(part)), len(parts))
    parts[gap:gap] = [term for term in terms if term not in parts[:gap]]
    parts = [
        p for p in dict.fromkeys(parts) if p in terms or p not in floors or not _implies(terms, p)
    ]
    parts = [part for part in parts if not any(_spells_out(other, part) for other in parts)]
    if not any(isinstance(part, str) and part.startswith(("ptxas", "gpu")) for part in parts):
        parts.insert(min(gap, len(parts)), "ptxas")
    return all_of(parts)


def _implies(terms: Conditions, floor: Condition) -> bool:
    """Whether `terms` are false on every release before `floor`, in the atlas or older."""
    if can_hold((floor,)) != toolkit_sets.every():
        return bool(terms) and not can_hold(terms) & ~can_hold((floor,))
    sms = (found[1] for term in terms if isinstance(term, str) and (found := _SM.fullmatch(term)))
    needed, isas = _isa(floor), (*map(lowest_isa, sms), *map(_isa, terms))
    return any(isa and needed and isa >= needed for isa in isas)


def _spells_out(part: Condition, other: Condition) -> bool:
    """Whether `part` says all that `other` does and more, as `gpu-sm_90` does of `gpu-sm_80`."""
    if not (isinstance(part, str) and isinstance(other, str)) or part == other:
        return False
    if (isa := _isa(part)) and (lower := _isa(other)):
        return isa > lower
    if part.startswith("gpu-") and is_target(part[4:]) and re.fullmatch("gpu-sm_[0-9]{1,4}", other):
        return goes_to(Target(other[4:]), Target(part[4:]))
    if part.startswith("ptxas-ptr32-") and other in ("ptxas-ptr32", part.replace("-ptr32", "")):
        return True
    return part.startswith(f"{other}-") if other in ("ptxas", "gpu") else False


def _isa(part: Condition) -> Isa | None:
    """8.3 for `ptxas-isa-8.3`."""
    number = part.removeprefix("ptxas-isa-") if isinstance(part, str) else ""
    return Isa(number) if number != part and is_version(number) else None

"""Work what commands need into an existing guard, keeping the rest of what it says."""

from __future__ import annotations

import enum
import re
from functools import lru_cache

from ptxprobe.features.vocabulary import Standing, standing
from ptxprobe.lint.conditions import Condition, all_of, conjuncts, is_ours, literals, parse, renamed
from ptxprobe.lint.guards import terms_for
from ptxprobe.lint.names import NameFault, is_release
from ptxprobe.lint.needs import Needs, with_arch
from ptxprobe.values.target import Target, goes_to, is_target
from ptxprobe.values.version import Isa

Terms = tuple[str, ...]

_SAID_BY_THE_HEADER = re.compile(r"ptxas(-ptr32)?(-sm_\w+)?|ptxas-isa-[0-9.]+")
_ISA = "ptxas-isa-"


class Keep(enum.Enum):
    ALL = "every part"
    EXTRAS = "what a header cannot show, such as ptxas-has-* or !ptxas-ge-13.0"
    FOREIGN = "the parts with features that are not ours"


@lru_cache(maxsize=4096)
def joint_terms(*commands: Needs) -> Terms | None:
    """What all of `commands` need together; None if no guard can say it."""
    each = [terms_for(with_arch(needs)) for needs in commands]
    terms = list(dict.fromkeys(term for own in each for term in own or ()))
    ours = (term.lstrip("!") for term in terms if "ptxas" in term)
    if None in each or any(standing(name) == Standing.UNKNOWN for name in ours):
        return None
    isas = sorted(Isa(term.removeprefix(_ISA)) for term in terms if term.startswith(_ISA))
    return tuple(term for term in terms if not term.startswith(_ISA) or term == _ISA + isas[-1])


def common_terms(*commands: Needs) -> Terms:
    """What each of `commands` needs."""
    first, *others = (joint_terms(needs) or () for needs in commands)
    return tuple(term for term in first if all(term in own for own in others))


@lru_cache(maxsize=4096)
def rewritten(old: Condition, faults: tuple[NameFault, ...], terms: Terms, keep: Keep) -> Condition:
    meant = {fault.name: fault.meant for fault in faults if fault.meant}
    kept: list[Condition] = []
    gap = None
    for part in conjuncts(old):
        if part == "ptxas" or _gives_way(part, meant, keep):
            gap = len(kept) if gap is None else gap
        else:
            kept.append(renamed(part, lambda name: meant.get(name, name)))
    new = [parse(term) for term in terms if not any(_covers(part, term) for part in kept)]
    kept = [part for part in kept if not any(_covers(term, part) for term in new)]
    if not any(isinstance(part, str) and part.startswith(("ptxas", "gpu")) for part in kept + new):
        new.insert(0, "ptxas")
    gap = len(kept) if gap is None else gap
    return all_of(dict.fromkeys([*kept[:gap], *new, *kept[gap:]]))


def _gives_way(part: Condition, meant: dict[str, str], keep: Keep) -> bool:
    names = list(literals(part))
    if keep is Keep.ALL or not all(is_ours(name) for name, _ in names):
        return False
    return keep is Keep.FOREIGN or all(
        (name in meant and is_release(name))
        or (sense and _SAID_BY_THE_HEADER.fullmatch(meant.get(name, name)))
        for name, sense in names
    )


def _covers(part: Condition, term: Condition) -> bool:
    """Every device with `gpu-sm_90` has `gpu-sm_80`."""
    if not isinstance(part, str) or not part.startswith("gpu-") or not is_target(part[4:]):
        return False
    if isinstance(term, str) and re.fullmatch("gpu-sm_[0-9]{1,4}", term):
        return goes_to(Target(term[4:]), Target(part[4:]))
    return term == "gpu"

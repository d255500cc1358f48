"""Work what commands need into an existing guard, keeping the rest of what it says."""

from __future__ import annotations

import enum
import re
from collections.abc import Sequence

from ptxprobe.features.vocabulary import Standing, standing
from ptxprobe.lint.branches import Guard
from ptxprobe.lint.cases import Case
from ptxprobe.lint.conditions import Condition, all_of, conjuncts, is_ours, literals, parse, renamed
from ptxprobe.lint.guards import terms_for
from ptxprobe.lint.names import is_release
from ptxprobe.lint.needs import with_arch
from ptxprobe.lint.reading import Reading
from ptxprobe.values.target import Target, goes_to, is_target
from ptxprobe.values.version import Isa

_SAID_BY_THE_HEADER = re.compile(r"ptxas(-ptr32)?(-sm_\w+)?|ptxas-isa-[0-9.]+")
_ISA = "ptxas-isa-"


class Keep(enum.Enum):
    ALL = "every part"
    EXTRAS = "what a header cannot show, such as ptxas-has-* or !ptxas-ge-13.0"
    FOREIGN = "the parts with features that are not ours"


def joint_terms(cases: Sequence[Case]) -> list[str] | None:
    """What all of `cases` need together; None if no guard can say it."""
    each = [terms_for(with_arch(case.needs)) for case in cases]
    terms = list(dict.fromkeys(term for own in each for term in own or ()))
    ours = (term.lstrip("!") for term in terms if "ptxas" in term)
    if None in each or any(standing(name) == Standing.UNKNOWN for name in ours):
        return None
    isas = sorted(Isa(term.removeprefix(_ISA)) for term in terms if term.startswith(_ISA))
    return [term for term in terms if not term.startswith(_ISA) or term == _ISA + isas[-1]]


def common_terms(cases: Sequence[Case]) -> list[str]:
    """What each of `cases` needs."""
    first, *others = (joint_terms([case]) or [] for case in cases)
    return [term for term in first if all(term in own for own in others)]


def rewritten(reading: Reading, guard: Guard, terms: Sequence[str], keep: Keep) -> Condition:
    meant = {fault.name: fault.meant for fault in reading.name_faults.get(guard, ()) if fault.meant}
    kept: list[Condition] = []
    gap = None
    for part in () if guard.fault else conjuncts(guard.condition):
        if part == "ptxas" or _gives_way(part, meant, keep):
            gap = len(kept) if gap is None else gap
        else:
            kept.append(renamed(part, lambda name: meant.get(name, name)))
    new = [parse(term) for term in terms if not any(_covers(part, term) for part in kept)]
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


def _covers(part: Condition, term: str) -> bool:
    """Every device with `gpu-sm_90` has `gpu-sm_80`."""
    if not isinstance(part, str) or not part.startswith("gpu-") or not is_target(part[4:]):
        return False
    if term.startswith("gpu-sm_") and not Target(term[4:]).suffix:
        return goes_to(Target(term[4:]), Target(part[4:]))
    return term == "gpu"

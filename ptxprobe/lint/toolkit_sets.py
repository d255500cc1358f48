"""Sets of toolkits, as integers with one bit for each toolkit in the atlas.

A guard is then evaluated on all of them at once. One more bit is the machine with no ptxas.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache

from ptxprobe import atlas
from ptxprobe.errors import BadInput
from ptxprobe.values.report import Report
from ptxprobe.values.spans import spans
from ptxprobe.values.target import Target
from ptxprobe.values.version import Version, is_version

Toolkits = int

NO_PTXAS: Toolkits = 1
ANYWHERE: Toolkits = -1


@cache
def each() -> tuple[tuple[Toolkits, Report], ...]:
    """Each toolkit with its bit, but without its instruction families, which unpack slowly."""
    return tuple((2 << at, toolkit) for at, toolkit in enumerate(atlas.toolkits(families=False)))


def where(is_member: Callable[[Report], object]) -> Toolkits:
    """The toolkits for which `is_member` is true."""
    return sum(bit for bit, toolkit in each() if is_member(toolkit))


def where_in_full(is_member: Callable[[Report], object]) -> Toolkits:
    """The same as `where`, but `is_member` also sees the instruction families."""
    pairs = zip(each(), atlas.toolkits(), strict=True)
    return sum(bit for (bit, _), toolkit in pairs if is_member(toolkit))


@cache
def every() -> Toolkits:
    """Every toolkit in the atlas."""
    return where(lambda _: True)


def newest() -> Toolkits:
    """The set that holds only the newest toolkit."""
    return each()[-1][0]


@cache
def arches() -> list[Target]:
    """Every name that some toolkit takes as `-arch`."""
    return sorted({sm for _, toolkit in each() for sm in toolkit.sms})


def members(toolkits: Toolkits) -> Iterator[Report]:
    """The reports of `toolkits`, oldest first."""
    return (toolkit for bit, toolkit in each() if bit & toolkits)


@lru_cache(maxsize=8192)
def having(feature: str) -> Toolkits:
    """The toolkits on which `feature` is true."""
    if feature.startswith("ptxas-has-"):
        return where_in_full(lambda toolkit: feature in toolkit.features)
    return where(lambda toolkit: feature in toolkit.features)


@lru_cache(maxsize=1024)
def described(toolkits: Toolkits) -> str:
    """The releases of `toolkits` in words, such as `11.7-12.0, 13.0`."""
    releases = spans([toolkit.version.release for toolkit in members(toolkits)], atlas.releases())
    return ", ".join(filter(None, (releases, "a machine with no ptxas" * (toolkits & NO_PTXAS))))


def chosen(choices: Sequence[str]) -> Toolkits:
    """The toolkits that `--ptxas` names: `12.4`, `12`, `12.0-12.9`, `12.4-`, `all` or `none`."""
    toolkits = 0
    for choice in choices or ["all"]:
        toolkits |= NO_PTXAS if choice == "none" else _range("-" if choice == "all" else choice)
    if toolkits == NO_PTXAS:
        raise BadInput("`--ptxas none` leaves nothing to judge by; add `--ptxas all` or a range")
    return toolkits


def _range(choice: str) -> Toolkits:
    ends = choice.split("-")
    if choice and len(ends) <= 2 and all(is_version(end) for end in ends if end):
        first, last = (Version(end).parts[:2] if end else () for end in (ends[0], ends[-1]))
        if found := where(
            lambda t: (
                t.version.parts[: len(first)] >= first and t.version.parts[: len(last)] <= last
            )
        ):
            return found
    raise BadInput(
        f"--ptxas {choice} is no release that lint knows; "
        f"give a version or a range within {described(every())}, such as 12.0-12.9"
    )

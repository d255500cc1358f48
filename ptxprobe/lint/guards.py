"""The guard that a command should have.

It names what the command asks for, as LLVM's tests do, and so stays right on toolkits outside the
atlas: `ptxas-sm_80`, although every toolkit in the atlas has that SM.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby

from ptxprobe import atlas
from ptxprobe.lint import toolkit_sets
from ptxprobe.lint.command_line import CommandLine
from ptxprobe.lint.demand import Arch, Demand, KnownHeader, contradiction, lowest_isa, works_on
from ptxprobe.lint.options import uncommon_options
from ptxprobe.lint.toolkit_sets import Toolkits, having
from ptxprobe.ptx.header import Header
from ptxprobe.values.report import OPTION_PREFIX
from ptxprobe.values.target import Target
from ptxprobe.values.version import Isa, Version

# That of CUDA 9.0, the oldest ptxas that LLVM's tests have ever used.
_ISA_OF_EVERY_TOOLKIT = Isa("6.0")
# The ISA that each release before 11.0 brought. CUDA 11.N brought 7.N.
_EARLY_ISAS = {"9.1": "6.1", "9.2": "6.2", "10.0": "6.3", "10.1": "6.4", "10.2": "6.5"}

Terms = tuple[str, ...]
"""Conditions as text, to be joined by `&&`."""


def guard_for(
    header: Header,
    arch: Target | None = None,
    options: Iterable[str] = (),
    without: Iterable[Version] = (),
) -> str:
    """The weakest sound guard for assembling such a module with `-arch=arch` and `options`.

    With no `arch`, it is for `%ptxas-auto`. It is false on the releases of `without`, and is
    `false` if the header and `arch` contradict each other.
    """
    uncommon = uncommon_options(CommandLine(options).values)
    demand = Demand(KnownHeader.of(header), arch or Arch.NEAREST, False, uncommon)
    if (terms := terms_for(demand)) is None:
        return "false"
    releases = {version.release for version in without}
    failing = toolkit_sets.where(lambda toolkit: toolkit.version.release in releases)
    allowed = where_terms_hold(terms)
    further = excluding(failing & allowed, allowed & ~failing)
    kept = (term for term in terms if not any(_spells_out(extra, term) for extra in further))
    return " && ".join((*(kept if terms else ["ptxas"]), *further))


def excluding(unwanted: Toolkits, wanted: Toolkits) -> Terms:
    """Terms that are false on the toolkits of `unwanted`, and true on those of `wanted`."""
    both = [(bit, t.version.release) for bit, t in toolkit_sets.each() if bit & (unwanted | wanted)]
    runs = [list(run) for _, run in groupby(both, lambda pair: bool(pair[0] & unwanted))]
    terms = []
    for at, run in enumerate(runs):
        if run[0][0] & unwanted:
            sides = [f"!{or_later(run[0][1])}"] if at else []
            sides += [or_later(following[0][1]) for following in runs[at + 1 : at + 2]]
            terms.append(f"({' || '.join(sides)})" if len(sides) > 1 else "".join(sides) or "false")
    return tuple(terms)


@lru_cache(maxsize=4096)
def terms_for(demand: Demand) -> Terms | None:
    """Features that hold together just where the command works; None if no guard can do."""
    if contradiction(demand):
        return None
    works = works_on(demand)
    terms = list(_plain_terms(demand))
    for extra in _further_terms(demand):
        allowed, kept = where_terms_hold(terms), where_terms_hold([*terms, extra])
        if not allowed & ~works:
            break
        if kept != allowed and not works & ~kept:
            terms = [term for term in terms if not _spells_out(extra, term)] + [extra]
    return None if where_terms_hold(terms) & ~works else tuple(terms)


@lru_cache(maxsize=256)
def or_later(release: Version) -> str:
    """A feature that holds on `release` and on every later one; one of LLVM's if there is one."""
    major, minor = release.parts
    if release <= atlas.releases()[0]:
        isa = f"7.{minor}" if major == 11 else _EARLY_ISAS.get(release)
        return f"ptxas-isa-{isa}" if isa else "ptxas"
    later = toolkit_sets.where(lambda toolkit: toolkit.version >= release)
    names = (f"ptxas-isa-{isa}" for isa in reversed(atlas.isas()))
    return next((name for name in names if having(name) == later), f"ptxas-ge-{release}")


def _plain_terms(demand: Demand) -> Iterator[str]:
    """The terms that name the command's SM, ISA and address size."""
    target, isa, _ = demand.header
    arch = demand.given_arch
    if demand.arch is Arch.DEVICE:
        yield f"gpu-{target}" if target else "gpu"
    elif arch:
        yield f"ptxas-{arch}"
    elif target and not lowest_isa(target):
        yield f"ptxas-{target}"
    # A toolkit that has an SM has the ISA which brought it.
    implied = lowest_isa(sm) if (sm := arch or target) else None
    if isa and isa > max(implied or _ISA_OF_EVERY_TOOLKIT, _ISA_OF_EVERY_TOOLKIT):
        yield f"ptxas-isa-{isa}"
    if demand.is_32_bit:
        yield "ptxas-ptr32"


def _further_terms(demand: Demand) -> Iterator[str]:
    """The terms to try where the plain ones let in too much, with LLVM's own names first."""
    target, isa, _ = demand.header
    sm = demand.given_arch or target
    if demand.is_32_bit and sm:
        yield f"ptxas-ptr32-{sm}"
    if works_on(demand) == works_on(demand._replace(options=())):
        if target and demand.arch is not Arch.DEVICE:
            yield f"ptxas-{target}"
        if isa:
            yield f"ptxas-isa-{isa}"
        if not demand.is_32_bit:
            yield "!ptxas-ptr32"
    if oldest := next(toolkit_sets.members(works_on(demand)), None):
        if not (floor := or_later(oldest.version.release)).startswith("ptxas-isa-"):
            yield from (OPTION_PREFIX + option.name for option in demand.options)
        yield floor
    yield from (f"!{or_later(release)}" for release in atlas.releases()[1:])


def _spells_out(extra: str, term: str) -> bool:
    """Whether `extra` says all that `term` does, as `ptxas-ptr32-sm_80` does `ptxas-sm_80`."""
    if extra.startswith("ptxas-isa-") and term.startswith("ptxas-isa-"):
        return True  # It is added only where it lets in less.
    return extra.startswith("ptxas-ptr32-") and term in ("ptxas-ptr32", extra.replace("-ptr32", ""))


def where_terms_hold(terms: Iterable[str]) -> Toolkits:
    """Where all of `terms` can hold. Each is one feature, negated or not."""
    toolkits = toolkit_sets.every()
    for term in terms:
        if term.startswith("gpu-"):
            toolkits &= building_for(Target(term.removeprefix("gpu-")))
        elif term != "gpu":
            toolkits &= ~having(term[1:]) if term.startswith("!") else having(term)
    return toolkits


@lru_cache(maxsize=256)
def building_for(target: Target) -> Toolkits:
    """Where `gpu-TARGET` can hold, given the right device."""
    return works_on(Demand(KnownHeader(target), Arch.DEVICE))

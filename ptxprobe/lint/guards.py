"""The guard that a command should have.

It names what the command asks for, as LLVM's tests do, and so stays right on toolkits outside the
atlas: `ptxas-sm_80`, although every toolkit in the atlas has that SM.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from ptxprobe import atlas
from ptxprobe.lint import toolkit_sets
from ptxprobe.lint.needs import Arch, Module, Needs, contradiction, lowest_isa, works_on
from ptxprobe.lint.toolkit_sets import Toolkits, having
from ptxprobe.ptx.header import Header
from ptxprobe.values.target import Target
from ptxprobe.values.version import Isa, Version

# That of CUDA 9.0, the oldest ptxas that LLVM's tests have ever used.
_ISA_OF_EVERY_TOOLKIT = Isa("6.0")


def guard_for(header: Header, arch: Target | None = None) -> str:
    """The weakest sound guard for assembling such a module with `-arch=arch`.

    With no `arch`, for `%ptxas-auto`. It is `false` if the header and `arch` contradict each other.
    """
    terms = terms_for(Needs(Module.of(header), arch or Arch.NEAREST))
    return "false" if terms is None else " && ".join(terms or ["ptxas"])


@lru_cache(maxsize=4096)
def terms_for(needs: Needs) -> tuple[str, ...] | None:
    """Features that hold together just where the command works; None if no guard can do."""
    if contradiction(needs):
        return None
    works = works_on(needs)
    terms = list(_plain_terms(needs))
    for extra in _further_terms(needs):
        allowed, kept = _where(terms), _where([*terms, extra])
        if not allowed & ~works:
            break
        if kept != allowed and not works & ~kept:
            terms = [term for term in terms if not _spells_out(extra, term)] + [extra]
    return None if _where(terms) & ~works else tuple(terms)


@lru_cache(maxsize=256)
def or_later(release: Version) -> str:
    """A name for what `ptxas-RELEASE` meant up to LLVM 21; one of LLVM's if there is one."""
    major, minor = release.parts
    if release <= atlas.releases()[0]:
        # CUDA 11.N brought PTX ISA 7.N.
        return f"ptxas-isa-7.{minor}" if major == 11 else "ptxas"
    later = toolkit_sets.where(lambda toolkit: toolkit.version >= release)
    names = (f"ptxas-isa-{isa}" for isa in reversed(atlas.isas()))
    return next((name for name in names if having(name) == later), f"ptxas-ge-{release}")


def _plain_terms(needs: Needs) -> Iterator[str]:
    target, isa, _ = needs.module
    arch = needs.given_arch
    if needs.arch is Arch.DEVICE:
        yield f"gpu-{target}" if target else "gpu"
    elif arch:
        yield f"ptxas-{arch}"
    elif target and not lowest_isa(target):
        yield f"ptxas-{target}"
    # A toolkit that has an SM has the ISA which brought it.
    implied = lowest_isa(sm) if (sm := arch or target) else None
    if isa and isa > max(implied or _ISA_OF_EVERY_TOOLKIT, _ISA_OF_EVERY_TOOLKIT):
        yield f"ptxas-isa-{isa}"
    if needs.is_32_bit:
        yield "ptxas-ptr32"


def _further_terms(needs: Needs) -> Iterator[str]:
    """To try where the plain terms let in too much; LLVM's names first."""
    target, isa, _ = needs.module
    sm = needs.given_arch or target
    if needs.is_32_bit and sm:
        yield f"ptxas-ptr32-{sm}"
    if target and needs.arch is not Arch.DEVICE:
        yield f"ptxas-{target}"
    if isa:
        yield f"ptxas-isa-{isa}"
    if not needs.is_32_bit:
        yield "!ptxas-ptr32"
    if oldest := next(toolkit_sets.members(works_on(needs)), None):
        yield or_later(oldest.version.release)
    yield from (f"!{or_later(release)}" for release in atlas.releases()[1:])


def _spells_out(extra: str, term: str) -> bool:
    """`ptxas-ptr32-sm_80` says both `ptxas-ptr32` and `ptxas-sm_80`."""
    return extra.startswith("ptxas-ptr32-") and term in ("ptxas-ptr32", extra.replace("-ptr32", ""))


def _where(terms: list[str]) -> Toolkits:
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
    return works_on(Needs(Module(target), Arch.DEVICE))

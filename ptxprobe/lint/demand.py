"""What a command demands of ptxas, and which toolkits can give it."""

from __future__ import annotations

import enum
from functools import lru_cache
from typing import NamedTuple

from ptxprobe import atlas
from ptxprobe.atlas.refusal import SIZE_NOT_STATED, Cause, Refusal, refusals
from ptxprobe.lint import toolkit_sets
from ptxprobe.lint.options import UncommonOption
from ptxprobe.lint.toolkit_sets import Toolkits
from ptxprobe.ptx.header import Header
from ptxprobe.values.report import Report
from ptxprobe.values.target import Target, goes_to, is_target
from ptxprobe.values.version import Isa


class KnownHeader(NamedTuple):
    """What lint can tell of the header of some PTX. A part that is None is never at fault."""

    target: Target | None = None
    isa: Isa | None = None
    address_size: int | None = None

    @staticmethod
    def of(header: Header) -> KnownHeader:
        return KnownHeader(header.target, header.isa, header.address_size or SIZE_NOT_STATED)


class Arch(enum.StrEnum):
    """Where the `-arch` comes from when the command does not give one."""

    DEFAULT = "the toolkit's default"
    NEAREST = "the nearest SM that takes the module"
    TARGET = "the module's target, which its compiler passes on"
    DEVICE = "the GPU"
    UNKNOWN = "a substitution"


class Demand(NamedTuple):
    """All that decides, as far as lint can see, whether a ptxas takes a command."""

    header: KnownHeader
    arch: str = Arch.DEFAULT
    """An `Arch`, or the value of `-arch` as the command spells it."""
    m32: bool = False
    options: tuple[UncommonOption, ...] = ()

    @property
    def is_32_bit(self) -> bool:
        return self.m32 or self.header.address_size == 32

    @property
    def is_complete(self) -> bool:
        return None not in self.header and self.arch is not Arch.UNKNOWN

    @property
    def given_arch(self) -> str | None:
        if self.arch is Arch.TARGET:
            return self.header.target
        return None if isinstance(self.arch, Arch) else self.arch


@lru_cache(maxsize=4096)
def works_on(demand: Demand) -> Toolkits:
    """The toolkits that have no reason to refuse the command."""
    return toolkit_sets.where(lambda toolkit: refusal_of(demand, toolkit) is None)


def refusal_of(demand: Demand, toolkit: Report) -> Refusal | None:
    """Why `toolkit` refuses the command, if it does."""
    found = refusals(
        toolkit,
        target=demand.header.target,
        isa=demand.header.isa,
        address_size=32 if demand.m32 else demand.header.address_size,
        arch=toolkit.default_sm if demand.arch is Arch.DEFAULT else demand.given_arch,
        options=(name for name, since in demand.options if not since or toolkit.version < since),
    )
    return next(found, None)


@lru_cache(maxsize=4096)
def contradiction(demand: Demand) -> str | None:
    """Why no toolkit, past or future, could take the command. No guard mends that."""
    target, isa, _ = demand.header
    arch = demand.given_arch
    if arch and not is_target(arch):
        return f"-arch={arch} is not an SM such as sm_90"
    if arch and target and not goes_to(target, Target(arch)):
        return f"{Refusal(Cause.MISFIT, target, arch)}; give -arch={target}"
    if isa and isa not in atlas.isas() and isa < atlas.isas()[-1]:
        return f"there is no PTX ISA {isa}"
    if isa and target and not works_on(Demand(KnownHeader(target, isa), Arch.NEAREST)):
        lowest = lowest_isa(target)
        if lowest and isa < lowest:
            return f"{Refusal(Cause.ISA_FOR_TARGET, target, lowest)}, and the module has {isa}"
    return None


@lru_cache(maxsize=4096)
def with_own_arch(demand: Demand) -> Demand:
    """`demand` with its target as `-arch`, if the default one keeps some toolkit from taking it."""
    target = demand.header.target
    if demand.arch is not Arch.DEFAULT or not target:
        return demand
    explicit = demand._replace(arch=target)
    if not works_on(explicit) and works_on(renamed := demand._replace(arch=target.current_name)):
        explicit = renamed
    if not works_on(demand):
        return demand if goes_to(target, toolkit_sets.each()[0][1].default_sm) else explicit
    return explicit if works_on(explicit) & ~works_on(demand) else demand


@lru_cache(maxsize=256)
def lowest_isa(target: str) -> Isa | None:
    """The lowest ISA that `target` takes, by the newest toolkit that knows it."""
    known = ((t.target_isas or {}).get(Target(target)) for _, t in reversed(toolkit_sets.each()))
    return next(filter(None, known), None)

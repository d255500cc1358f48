"""What a command asks of ptxas, and which toolkits can give it."""

from __future__ import annotations

import enum
from functools import lru_cache
from typing import NamedTuple

from ptxprobe import atlas
from ptxprobe.lint import toolkit_sets
from ptxprobe.lint.toolkit_sets import Toolkits
from ptxprobe.ptx.header import Header
from ptxprobe.values.report import Report
from ptxprobe.values.target import Target, goes_to, is_target, nearest_arch
from ptxprobe.values.version import Isa

SIZE_NOT_STATED = 0


class Module(NamedTuple):
    """The header of the PTX that reaches ptxas. None is "cannot tell", and is never at fault."""

    target: Target | None = None
    isa: Isa | None = None
    address_size: int | None = None

    @staticmethod
    def of(header: Header) -> Module:
        return Module(header.target, header.isa, header.address_size or SIZE_NOT_STATED)


class Arch(enum.StrEnum):
    """Where the `-arch` comes from when the command does not give one."""

    DEFAULT = "the toolkit's default"
    NEAREST = "the header"
    DEVICE = "the GPU"
    UNKNOWN = "a substitution"


class Needs(NamedTuple):
    module: Module
    arch: str = Arch.DEFAULT
    """An `Arch`, or the value of `-arch` as the command spells it."""
    m32: bool = False

    @property
    def is_32_bit(self) -> bool:
        return self.m32 or self.module.address_size == 32

    @property
    def is_complete(self) -> bool:
        return None not in self.module and self.arch is not Arch.UNKNOWN

    @property
    def given_arch(self) -> str | None:
        return None if isinstance(self.arch, Arch) else self.arch


@lru_cache(maxsize=4096)
def works_on(needs: Needs) -> Toolkits:
    return toolkit_sets.where(lambda toolkit: not obstacle(needs, toolkit))


def obstacle(needs: Needs, toolkit: Report) -> str | None:
    """Why `toolkit` refuses the command."""
    target, isa, size = needs.module
    arch = needs.given_arch
    if arch and not (is_target(arch) and f"ptxas-{arch}" in toolkit.features):
        return f"no -arch={arch}"
    if isa and f"ptxas-isa-{isa}" not in toolkit.features:
        return f"no PTX ISA {isa}"
    if needs.is_32_bit and not toolkit.ptr32_sms:
        return "no 32-bit addressing"
    if needs.arch is Arch.DEFAULT:
        arch = toolkit.default_sm
    if target:
        lowest = (toolkit.target_isas or {}).get(target)
        arch = arch or _nearest(target, toolkit.sms)
        if not lowest or not arch:
            return f"no .target {target}"
        if isa and _is_below(isa, lowest):
            return f".target {target} needs PTX ISA {lowest}"
        if not _fits(target, arch):
            return f".target {target} does not fit -arch={arch}"
    # A toolkit that still has 32-bit addressing assumes it of a module that does not say.
    is_narrow = needs.is_32_bit or (size == SIZE_NOT_STATED and toolkit.ptr32_sms)
    if is_narrow and arch and arch not in toolkit.ptr32_sms:
        return f"no 32-bit addressing for {arch}"
    return None


@lru_cache(maxsize=4096)
def contradiction(needs: Needs) -> str | None:
    """Why no toolkit, past or future, could take the command. No guard mends that."""
    target, isa, _ = needs.module
    arch = needs.given_arch
    if arch and not is_target(arch):
        return f"-arch={arch} is not an SM such as sm_90"
    if arch and target and not _fits(target, arch):
        return f".target {target} does not fit -arch={arch}; give -arch={target}"
    if isa and isa not in atlas.isas() and isa < atlas.isas()[-1]:
        return f"there is no PTX ISA {isa}"
    if isa and target and not works_on(Needs(Module(target, isa), Arch.NEAREST)):
        lowest = lowest_isa(target)
        if lowest and isa < lowest:
            return f".target {target} needs PTX ISA {lowest}, and the module has {isa}"
    return None


@lru_cache(maxsize=4096)
def with_arch(needs: Needs) -> Needs:
    """`needs` with `-arch` added, if the default one keeps some toolkit from taking it."""
    target = needs.module.target
    if needs.arch is not Arch.DEFAULT or not target:
        return needs
    explicit = needs._replace(arch=target)
    if not works_on(explicit) and works_on(renamed := needs._replace(arch=target.current_name)):
        explicit = renamed
    if not works_on(needs):
        return explicit if not _fits(target, toolkit_sets.each()[0][1].default_sm) else needs
    return explicit if works_on(explicit) & ~works_on(needs) else needs


@lru_cache(maxsize=256)
def lowest_isa(target: str) -> Isa | None:
    """By the newest toolkit that knows `target`; None if none does."""
    known = ((t.target_isas or {}).get(Target(target)) for _, t in reversed(toolkit_sets.each()))
    return next(filter(None, known), None)


# Targets and ISAs compare slowly, and the same few pairs come up for every command.
_nearest = lru_cache(maxsize=4096)(nearest_arch)


@lru_cache(maxsize=4096)
def _fits(target: Target, arch: str) -> bool:
    return goes_to(target, Target(arch))


@lru_cache(maxsize=4096)
def _is_below(isa: Isa, other: Isa) -> bool:
    return isa < other

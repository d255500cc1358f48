"""Why a ptxas would refuse a module, judged by its report and without running it."""

from __future__ import annotations

import enum
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ptxprobe.values.report import OPTION_PREFIX, Report
from ptxprobe.values.target import Target, goes_to, is_target, nearest_arch
from ptxprobe.values.version import Isa

SIZE_NOT_STATED = 0
"""The address size of a module that has no `.address_size`."""

# Targets compare slowly, and lint asks about the same few pairs for every command.
_nearest_arch = lru_cache(maxsize=4096)(nearest_arch)
_goes_to = lru_cache(maxsize=4096)(goes_to)


class Cause(enum.Enum):
    """The kinds of refusal, each with its wording."""

    ARCH = "no -arch={subject}"
    ISA = "no PTX ISA {subject}"
    PTR32 = "no 32-bit addressing"
    TARGET = "no .target {subject}"
    OPTION = "no --{subject}"
    ISA_FOR_TARGET = ".target {subject} needs PTX ISA {other}"
    MISFIT = ".target {subject} does not fit -arch={other}"
    PTR32_FOR_ARCH = "no 32-bit addressing for {subject}"


class Refusal(NamedTuple):
    """One reason for which a ptxas refuses a module."""

    cause: Cause
    subject: str = ""
    other: str = ""

    def __str__(self) -> str:
        return self.cause.value.format(subject=self.subject, other=self.other)


def refusals(
    ptxas: Report,
    *,
    target: Target | None,
    isa: Isa | None,
    address_size: int | None,
    arch: str | None,
    options: Iterable[str] = (),
) -> Iterator[Refusal]:
    """Each reason that the report of `ptxas` shows for refusing such a module, the plainest first.

    A part of the header that is None is unknown, and is never at fault. With no `arch`, the module
    is assembled for the nearest SM. `options` are long names, without their dashes.
    """
    features = ptxas.features
    if arch and not (arch.startswith("sm_") and f"ptxas-{arch}" in features):
        yield Refusal(Cause.ARCH, arch)
    if isa and f"ptxas-isa-{isa}" not in features:
        yield Refusal(Cause.ISA, isa)
    if address_size == 32 and not ptxas.ptr32_sms:
        yield Refusal(Cause.PTR32)
    if target:
        arch = arch or _nearest_arch(target, ptxas.sms)
        lowest = (ptxas.target_isas or {}).get(target)
        if not arch or (ptxas.target_isas is not None and not lowest):
            yield Refusal(Cause.TARGET, target)
        if isa and lowest and isa < lowest:
            yield Refusal(Cause.ISA_FOR_TARGET, target, lowest)
        if arch and is_target(arch) and not _goes_to(target, Target(arch)):
            yield Refusal(Cause.MISFIT, target, arch)
    # A toolkit that still has 32-bit addressing assumes it of a module that does not say.
    is_32_bit = address_size in (32, SIZE_NOT_STATED) and ptxas.ptr32_sms
    if is_32_bit and arch and arch not in ptxas.ptr32_sms:
        yield Refusal(Cause.PTR32_FOR_ARCH, arch)
    for name in options:
        if OPTION_PREFIX + name not in features:
            yield Refusal(Cause.OPTION, name)

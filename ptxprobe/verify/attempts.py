"""Choose the builds of a module on a toolkit, and answer for those that cannot be made. Pure."""

from __future__ import annotations

import codecs
import functools
import os
from collections.abc import Iterator
from typing import NamedTuple

from ptxprobe import atlas
from ptxprobe.atlas.refusal import Cause, refusals
from ptxprobe.errors import BadInput
from ptxprobe.ptx.header import BOM_CAUSE, Header, parse_header, with_isa
from ptxprobe.tools.ptxas.build import BuildOrder
from ptxprobe.tools.ptxas.options import options_in
from ptxprobe.values.report import Report
from ptxprobe.values.target import Target, goes_to, nearest_arch
from ptxprobe.values.version import Isa
from ptxprobe.verify.request import AUTO, Recipe, Source
from ptxprobe.verify.results import Assembly

NO_32_BIT = "this toolkit no longer assembles 32-bit addressing"

# Hand-written PTX names sm_1x to mean "any GPU". No toolkit since CUDA 7 has such an -arch.
_FIRST_REAL_SM = 20


class Attempt(NamedTuple):
    """One build that is to be made."""

    source: Source
    order: BuildOrder
    result: Assembly
    """All that is known before the build."""

    def input_from(self, module: bytes) -> bytes:
        """What ptxas is given."""
        return with_isa(module, self.result.isa) if self.result.isa else module


def attempts_on(
    source: Source, module: bytes, ptxas: Report, recipe: Recipe
) -> Iterator[Attempt | Assembly]:
    """For each SM an Attempt, or at once the Assembly if ptxas need not be asked."""
    try:
        header = parse_header(module)
    except BadInput as error:
        yield Assembly(source.name, ptxas.version, "invalid", str(error))
        return
    isa, flags, choices = _choices(header, source.flags, ptxas, recipe)
    is_variant = recipe.takes_every_arch or len(choices) > 1
    # On Windows, ptxas opens and prints file names in the ANSI code page, which garbles them.
    is_piped = isa or (os.name == "nt" and not (source.path or "").isascii())
    for sm, arch, obstacle in choices:
        if not obstacle and module.startswith(codecs.BOM_UTF8):
            obstacle = "invalid", BOM_CAUSE
        verdict, message = obstacle or ("", "")
        result = Assembly(source.name, ptxas.version, verdict, message, sm, None, flags)
        result = result._replace(header=header, is_variant=is_variant)
        if obstacle:
            yield result
            continue
        options, path = (f"-arch={arch}", *flags), None if is_piped else source.path
        order = BuildOrder(ptxas, options, path, recipe.keeps_cubin, recipe.timeout)
        yield Attempt(source, order, result._replace(arch=arch, isa=isa))


def comes_later(target: Target, ptxas: Report) -> bool:
    """Whether `target`, which `ptxas` does not have, belongs to a later release."""
    having = (known.version for known in atlas.toolkits(families=False) if target in known.sms)
    first = next(having, None)
    if first is None:
        return target.number > ptxas.sms[-1].number
    return first.release > ptxas.version.release


class _Choice(NamedTuple):
    sm: Target
    arch: Target
    obstacle: tuple[str, str] | None
    """A verdict and its message."""


@functools.lru_cache(maxsize=1024)
def _choices(
    header: Header, recorded: tuple[str, ...], ptxas: Report, recipe: Recipe
) -> tuple[Isa | None, tuple[str, ...], list[_Choice]]:
    """The ISA to put into the header, the flags and the SMs. Thousands of modules share them."""
    isa = header.isa
    if recipe.isa:
        isa = min(isa, ptxas.isas[-1]) if recipe.isa == AUTO else Isa(recipe.isa)
    used, choices = header._replace(isa=isa), []
    for sm in _wanted_sms(header, ptxas, recipe):
        may_move = recipe.retarget or sm.number < _FIRST_REAL_SM
        arch = (may_move and nearest_arch(sm, ptxas.sms)) or sm
        choices.append(_Choice(sm, arch, _obstacle(used, arch, ptxas)))
    return isa if isa != header.isa else None, _flags(used, recorded, recipe), choices


def _wanted_sms(header: Header, ptxas: Report, recipe: Recipe) -> list[Target]:
    wanted = set(recipe.arches)
    if recipe.takes_every_arch:
        candidates = ptxas.ptr32_sms if header.address_size == 32 else ptxas.sms
        wanted.update(sm for sm in candidates if goes_to(header.target, sm))
    return sorted(wanted) or [header.target]


def _flags(header: Header, recorded: tuple[str, ...], recipe: Recipe) -> tuple[str, ...]:
    """The user's flags beat the recorded ones, since ptxas warns of an option given twice."""
    given = options_in(recipe.flags)
    if recipe.relocatable and header.allows_compile_only:
        given += [] if any(o.name == "compile-only" for o in given) else options_in(["-c"])
    names = {option.name for option in given}
    kept = [option for option in options_in(recorded) if option.name not in names]
    options = (option for option in (*kept, *given) if option.name != "verbose")
    return tuple(argument for option in options for argument in option.arguments)


def _obstacle(header: Header, arch: Target, ptxas: Report) -> tuple[str, str] | None:
    """What the probe already rules out. ptxas 12.0 would crash on a `.version` that is too new."""
    found = refusals(
        ptxas, target=None, isa=header.isa, address_size=header.address_size, arch=arch
    )
    causes = {each.cause for each in found}
    # An ISA that never existed is left to ptxas, as is every other cause.
    if Cause.ISA in causes and header.isa > ptxas.isas[-1]:
        hint = "" if Cause.ARCH in causes else "; --isa auto tries its newest"
        return "too-old", f"this toolkit predates PTX ISA {header.isa}{hint}"
    if Cause.PTR32 in causes:
        return "dropped", NO_32_BIT
    if Cause.ARCH not in causes:
        return None
    if comes_later(arch, ptxas):
        return "too-old", f"this toolkit predates {arch}"
    if arch not in atlas.targets():
        return "invalid", f"no toolkit has {arch}"
    nearest = nearest_arch(arch, ptxas.sms)
    hint = f"; --retarget builds for {nearest}" if nearest else ""
    return "dropped", f"this toolkit no longer has -arch={arch}{hint}"

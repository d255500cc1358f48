"""`ptxprobe.assemble` and `ptxprobe.best_target`, which take arguments in the forms people have."""

from __future__ import annotations

import os
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from ptxprobe.errors import BadInput, NotFound
from ptxprobe.tools.ptxas.selection import probe
from ptxprobe.values.report import Report
from ptxprobe.values.target import Target, TargetLike, goes_to
from ptxprobe.values.version import Isa, VersionLike, as_choice
from ptxprobe.verify.batch import build_one
from ptxprobe.verify.request import AUTO, DEFAULT_SECONDS, STDIN, Recipe, Source
from ptxprobe.verify.results import Assembly

ModuleLike = str | bytes | os.PathLike[str]
"""PTX text, or the path of a file that holds it."""
PtxasLike = Report | os.PathLike[str] | VersionLike | None
Flags = str | Sequence[str]


class BestTarget(NamedTuple):
    """What a compiler should emit for one GPU and one ptxas."""

    target: Target
    isa: Isa
    """The newest that the ptxas takes."""
    needs_jit: bool
    """The ptxas is too old for the GPU: hand the PTX to the driver, as no cubin would load."""


def assemble(
    module: ModuleLike,
    ptxas: PtxasLike = None,
    arch: TargetLike | None = None,
    *,
    flags: Flags = (),
    relocatable: bool = False,
    retarget: bool = False,
    isa: VersionLike | None = None,
    lowest_isa: bool = False,
    block_size: int | None = None,
    timeout: float = DEFAULT_SECONDS,
) -> Assembly:
    """Build a PTX module as `ptxprobe verify` does, and return its verdict, cubin and kernels.

    A module that does not build is a result, not an error: look at `ok` or `verdict`. Raises a
    PtxprobeError for an argument that cannot be used, and for a missing or broken ptxas.
    """
    recipe = recipe_of(arch, flags, relocatable, retarget, isa, lowest_isa, block_size, timeout)
    return build_one(source_of(module), _report_of(ptxas), recipe)


def best_target(
    capability: TargetLike, ptxas: PtxasLike = None, *, portable: bool = False
) -> BestTarget:
    """The richest target that runs on a GPU of this compute capability, and the ISA to go with it.

    That is the GPU's `a` form, else its family's `f` form, else the highest plain SM that is not
    above it. With `portable`, it is always a plain SM. Raises NotFound if the GPU is too old.
    """
    report, device = _report_of(ptxas), Target.from_any(capability).current_name
    exact = Target(f"sm_{device.number}a")
    fitting = [
        sm for sm in report.sms if goes_to(sm.current_name, exact) and not (portable and sm.suffix)
    ]
    if not fitting:
        raise NotFound(f"ptxas {report.version} builds nothing for {device}; use an older toolkit")
    best = max(fitting, key=lambda sm: (sm.current_name.number, sm.suffix == "a", sm.suffix))
    needs_jit = best.current_name.number // 10 != device.number // 10
    return BestTarget(best, report.isas[-1], needs_jit)


def recipe_of(
    arch: TargetLike | None,
    flags: Flags,
    relocatable: bool,
    retarget: bool,
    isa: VersionLike | None,
    lowest_isa: bool,
    block_size: int | None,
    timeout: float = DEFAULT_SECONDS,
) -> Recipe:
    """The recipe for the arguments of `assemble`. Raises BadInput for one that cannot be used."""
    if block_size is not None and (type(block_size) is not int or block_size < 1):
        raise BadInput(f"block_size is {block_size!r}; give a number of threads")
    if not isinstance(timeout, int | float) or not timeout > 0:
        raise BadInput(f"timeout is {timeout!r}; give a positive number of seconds")
    return Recipe(
        arches=() if arch is None else (Target.from_any(arch),),
        relocatable=relocatable,
        retarget=retarget,
        isa=None if isa is None else AUTO if isa == AUTO else as_isa(isa),
        flags=split_flags(flags),
        block_size=block_size,
        finds_lowest_isa=lowest_isa,
        keeps_cubin=True,
        timeout=timeout,
    )


def source_of(module: ModuleLike) -> Source:
    """The module as a Source. A string is a path if it is one line that names a (`.ptx`) file."""
    is_path = isinstance(module, str) and "\n" not in module and ".version " not in module
    if isinstance(module, os.PathLike) or (is_path and _names_a_file(str(module))):
        path = os.fsdecode(module)
        source = Source(path, path)
        return source if os.path.isfile(path) else Source(path, content=source.read())
    if isinstance(module, str):
        return Source(STDIN, content=module.encode(errors="replace"))
    if isinstance(module, bytes | bytearray | memoryview):
        return Source(STDIN, content=bytes(module))
    raise BadInput(f"a module is PTX text, bytes or a path, not {type(module).__name__}")


def split_flags(flags: Flags) -> tuple[str, ...]:
    try:
        return tuple(shlex.split(flags) if isinstance(flags, str) else map(str, flags))
    except (TypeError, ValueError) as error:
        raise BadInput(f"flags are one string or a list of strings: {error}") from None


def as_isa(value: VersionLike) -> Isa:
    isa = Isa.from_any(value)
    if len(isa.parts) != 2:
        raise BadInput(f"{value!r} is not a PTX ISA such as 8.0")
    return isa


def _names_a_file(text: str) -> bool:
    return text.lower().endswith(".ptx") or os.path.isfile(text)


def _report_of(ptxas: PtxasLike) -> Report:
    if isinstance(ptxas, Report):
        return ptxas
    return probe(None if ptxas is None else as_choice(ptxas))

"""The PTX header that llc, clang or libnvvm writes for its flags, and when clang assembles."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ptxprobe.lint.command_line import CommandLine, is_hidden
from ptxprobe.lint.demand import KnownHeader, lowest_isa
from ptxprobe.values.target import Target, is_target
from ptxprobe.values.version import Isa

# What llc emits with no flags, from LLVM 17 to 22.
DEFAULT_SM = Target("sm_30")
DEFAULT_ISA = Isa("3.2")

_PTX_FEATURE = re.compile(r"([-+]?)ptx([0-9]{1,3})([0-9])")
_CLANG_STOPS_EARLY = (
    *("cc1", "###", "S", "E", "M", "MM", "fsyntax-only", "emit-llvm", "emit-cir", "emit-ast"),
    *("cuda-host-only", "offload-host-only", "flto", "foffload-lto", "version", "help"),
    *("ccc-print-phases", "ccc-print-bindings", "fdriver-only"),
)


class CompilerFlags(NamedTuple):
    """One run of LLVM's NVPTX backend."""

    header: KnownHeader
    low_isa: Isa | None = None
    """The ISA that was asked for, if it is too low for the SM. Up to LLVM 21 it is raised."""


def as_sm(name: str) -> str:
    """`sm_80` for `compute_80` and `lto_80`, which ptxas and libnvvm also take."""
    return name.replace("compute_", "sm_").replace("lto_", "sm_")


def address_size(triple: str | None) -> int | None:
    """The address size of an NVPTX triple; None for any other."""
    return {"nvptx": 32, "nvptx64": 64}.get((triple or "").partition("-")[0])


def from_llc(given: CommandLine) -> CompilerFlags:
    """What llc makes of its flags."""
    size = address_size(given.last("march", "mtriple"))
    return from_backend(given.last("mcpu"), given.listed("mattr"), size, given.has_hidden_flags)


def from_clang(given: CommandLine) -> list[CompilerFlags]:
    """What clang or a SYCL compiler makes of its flags, for each SM that they name."""
    features = given.listed("target-feature", "cuda-feature")
    size = address_size(given.last("triple", "target"))
    if given.has("cc1"):
        return [from_backend(given.last("target-cpu"), features, size, given.has_hidden_flags)]
    cpus = given.listed("offload-arch", "cuda-gpu-arch", *["march"] * bool(size))
    if not size or given.has("cuda-device-only", "offload-device-only"):
        size = 32 if given.has("m32") else 64  # That of the host.
    # The driver adds the ISA of whichever CUDA is installed, unless the line gives one.
    has_isa = any(map(_PTX_FEATURE.fullmatch, features))
    headers = (from_backend(cpu, features, size, False).header for cpu in cpus or [""])
    return [CompilerFlags(header if has_isa else header._replace(isa=None)) for header in headers]


def clang_assembles(given: CommandLine, test_is_cuda: bool) -> bool:
    """Whether the clang driver goes on to start ptxas."""
    if given.has(*_CLANG_STOPS_EARLY) or not given.files:
        return False
    if sms := given.listed("offload-arch", "cuda-gpu-arch"):
        return any(sm.startswith("sm_") or is_hidden(sm) for sm in sms)
    if any(map(address_size, given.listed("target", "fopenmp-targets", "fsycl-targets"))):
        return True
    is_cuda = any(name.endswith(".cu") or (name == "%s" and test_is_cuda) for name in given.files)
    return (given.last("x") or "cuda" * is_cuda) == "cuda"


def from_libnvvm(given: CommandLine) -> CompilerFlags:
    """What `%nvvm` makes of its flags. The ISA is that of the library, which no flag shows."""
    return CompilerFlags(KnownHeader(_target(as_sm(given.last("arch") or ""))))


def from_backend(
    cpu: str | None, features: Sequence[str], size: int | None, has_hidden_flags: bool
) -> CompilerFlags:
    """What the backend makes of an SM and of features such as `+ptx80`."""
    return _from_backend(cpu, tuple(features), size, has_hidden_flags)


@lru_cache(maxsize=4096)
def _from_backend(
    cpu: str | None, features: tuple[str, ...], size: int | None, has_hidden_flags: bool
) -> CompilerFlags:
    target = DEFAULT_SM if cpu is None and not has_hidden_flags else _target(cpu or "")
    enabled: dict[Isa, bool] = {}
    for found in filter(None, map(_PTX_FEATURE.fullmatch, features)):
        enabled[Isa(f"{int(found[2])}.{found[3]}")] = found[1] != "-"
    asked = max((isa for isa, is_on in enabled.items() if is_on), default=None)
    lowest = lowest_isa(target) if target else None
    is_unsure = has_hidden_flags or any(map(is_hidden, features))
    if not asked and (not lowest or is_unsure):
        return CompilerFlags(KnownHeader(target, None, size))
    isa = max(filter(None, (DEFAULT_ISA, lowest, asked)))
    is_too_low = asked and lowest and asked < lowest and not is_unsure
    return CompilerFlags(KnownHeader(target, isa, size), asked if is_too_low else None)


def _target(name: str) -> Target | None:
    return Target(name) if is_target(name) else None

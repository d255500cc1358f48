"""What the flags of llc, clang and ptxas say about the PTX, in every spelling."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from ptxprobe.lint.needs import Module, lowest_isa
from ptxprobe.values.target import Target, is_target
from ptxprobe.values.version import Isa

# What llc emits with no flags, from LLVM 17 to 22.
DEFAULT_SM = Target("sm_30")
DEFAULT_ISA = Isa("3.2")

_TAKE_THE_NEXT_WORD = frozenset(
    {
        *("o", "output-file", "arch", "gpu-name", "m", "machine"),
        *("mtriple", "march", "mcpu", "mattr"),
        *("triple", "target", "target-cpu", "target-feature", "link", "include"),
    }
)
_PATH = re.compile(r"%[/:]?(?:[tT]|[sSp](?![a-z_]))")
_PTX_FEATURE = re.compile(r"([-+]?)ptx([0-9]{1,3})([0-9])")


class Flags:
    """`-name=value`, `--name=value` and `-name value` are the same."""

    def __init__(self, words: Sequence[str]) -> None:
        self.values: dict[str, list[str]] = {}
        self.files: list[str] = []
        self.has_hidden_flags = False
        """A substitution from the suite's config may stand for any."""
        rest = (word for word in words if word != "-Xclang")
        for word in rest:
            if word.startswith("-") and word != "-":
                name, equals, value = word.lstrip("-").partition("=")
                if not equals and name in _TAKE_THE_NEXT_WORD:
                    value = next(rest, "")
                self.values.setdefault(name, []).append(value)
            elif _PATH.match(word):
                self.files.append(word)
            elif word.startswith(("%", "@", "$")):
                self.has_hidden_flags = True
            elif "." in word or "/" in word:
                self.files.append(word)

    def has(self, *names: str) -> bool:
        return not self.values.keys().isdisjoint(names)

    def last(self, *names: str) -> str | None:
        for name in names:
            if name in self.values:
                return self.values[name][-1]
        return None

    def listed(self, *names: str) -> list[str]:
        values = (value for name in names for value in self.values.get(name, ()))
        return [item for value in values for item in value.split(",")]


def is_hidden(value: str) -> bool:
    return "%" in value or "$" in value


def as_sm(name: str) -> str:
    """ptxas and libnvvm also take `compute_80` and `lto_80`."""
    return name.replace("compute_", "sm_").replace("lto_", "sm_")


def address_size(triple: str | None) -> int | None:
    return {"nvptx": 32, "nvptx64": 64}.get((triple or "").partition("-")[0])


def from_llc(flags: Flags) -> Module:
    size = address_size(flags.last("march", "mtriple"))
    return _from_backend(flags, flags.last("mcpu"), flags.listed("mattr"), size)


def from_clang(flags: Flags) -> Module:
    features = flags.listed("target-feature", "cuda-feature")
    size = address_size(flags.last("triple", "target"))
    if flags.has("cc1"):
        return _from_backend(flags, flags.last("target-cpu"), features, size)
    if size not in (32, 64) or flags.has("cuda-device-only", "offload-device-only"):
        size = 32 if flags.has("m32") else 64  # That of the host.
    cpus = flags.listed("offload-arch", "cuda-gpu-arch", "march")
    module = _from_backend(flags, cpus[0] if len(cpus) == 1 else "", features, size)
    # Left to itself, the driver follows whichever CUDA is installed.
    return module if any(map(_PTX_FEATURE.fullmatch, features)) else module._replace(isa=None)


def from_libnvvm(flags: Flags) -> Module:
    """Its ISA is that of the library, which no flag shows."""
    return Module(_target(as_sm(flags.last("arch") or "")))


def _from_backend(flags: Flags, cpu: str | None, features: list[str], size: int | None) -> Module:
    return Module(*_target_and_isa(cpu, tuple(features), flags.has_hidden_flags), size)


@lru_cache(maxsize=4096)
def _target_and_isa(
    cpu: str | None, features: tuple[str, ...], has_hidden_flags: bool
) -> tuple[Target | None, Isa | None]:
    target = DEFAULT_SM if cpu is None and not has_hidden_flags else _target(cpu or "")
    enabled: dict[Isa, bool] = {}
    for found in filter(None, map(_PTX_FEATURE.fullmatch, features)):
        enabled[Isa(f"{int(found[2])}.{found[3]}")] = found[1] != "-"
    asked = [isa for isa, is_on in enabled.items() if is_on]
    lowest = lowest_isa(target) if target else None
    if not asked and (not lowest or has_hidden_flags or any(map(is_hidden, features))):
        return target, None
    # Up to LLVM 21 an ISA that is too low for the SM is raised; from 22 llc refuses it.
    return target, max(DEFAULT_ISA, lowest or DEFAULT_ISA, *asked)


def _target(name: str) -> Target | None:
    return Target(name) if is_target(name) else None

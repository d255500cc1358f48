"""What the probes return."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ptxprobe.values.target import Target
from ptxprobe.values.version import Isa, Version, versions_up_to

# `ptxas-ge-*` starts at 11.0.
FIRST_GE_MAJOR = 11


@dataclass(frozen=True)
class Report:
    """What one ptxas accepts. Every tuple is in ascending order."""

    version: Version
    sms: tuple[Target, ...]
    default_sm: Target
    isas: tuple[Isa, ...]
    ptr32_sms: tuple[Target, ...]
    # The next three are None unless they were asked for.
    families: Mapping[str, tuple[Target, ...]] | None = field(default=None, hash=False)
    """Instruction family -> the SMs that assemble it; empty for a family that none does."""
    family_isas: Mapping[str, Mapping[Target, Isa]] | None = field(default=None, hash=False)
    """Instruction family -> SM -> the lowest ISA that assembles it there."""
    target_isas: Mapping[Target, Isa] | None = field(default=None, hash=False)
    """Every name that `.target` takes, `-arch` or not -> its lowest ISA."""
    # The rest is empty in the atlas, which describes no binary at hand.
    path: str = ""
    origin: str = field(default="", compare=False)
    """How the binary was found, such as `PATH`."""
    identity: str = field(default="", compare=False, repr=False)
    """Changes whenever the binary does. Cached answers are filed under it."""

    @cached_property
    def features(self) -> frozenset[str]:
        """The lit feature names that hold."""
        return frozenset(self.feature_names())

    def feature_names(self) -> Iterator[str]:
        """The same names, in reading order."""
        yield "ptxas"
        yield f"ptxas-{self.version.release}"
        yield from (f"ptxas-ge-{old}" for old in versions_up_to(self.version, FIRST_GE_MAJOR))
        yield from (f"ptxas-{sm}" for sm in self.sms)
        yield from (f"ptxas-isa-{isa}" for isa in self.isas)
        per_sm = {f"has-{family}": sms for family, sms in (self.families or {}).items()}
        for ability, sms in {"ptr32": self.ptr32_sms, **per_sm}.items():
            if sms:
                yield f"ptxas-{ability}"
            yield from (f"ptxas-{ability}-{sm}" for sm in sms)


@dataclass(frozen=True)
class ToolReport:
    """What a companion of ptxas can do: the GPU, libnvvm, llc, clang or FileCheck."""

    name: str
    """The stem of its features, which holds by itself exactly when the tool can be used."""
    features: frozenset[str] = frozenset()
    version: str = ""
    path: str = ""
    """The program or library; empty for one built in, such as llvmlite's llc."""
    facts: tuple[str, ...] = ()
    """Short lines for the feature report."""
    advice: str = ""
    """Why the tool is missing or limited, and what to install."""

"""What the probes return."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ptxprobe.values.target import Target
from ptxprobe.values.version import Isa, Version, versions_up_to

# `ptxas-ge-*` starts at 11.0.
FIRST_GE_MAJOR = 11

OPTION_PREFIX = "ptxas-option-"
BUG_PREFIX = "ptxas-bug-"

# What a known bug's canary shows. An unknown bug is neither of the others, and so no feature.
PRESENT, ABSENT, UNKNOWN = "present", "absent", "unknown"


@dataclass(frozen=True)
class Report:
    """What one ptxas accepts. Every tuple is in ascending order."""

    version: Version
    sms: tuple[Target, ...]
    default_sm: Target
    isas: tuple[Isa, ...]
    ptr32_sms: tuple[Target, ...]
    options: Mapping[str, str] | None = field(default=None, hash=False, kw_only=True)
    """Each long option of `--help` -> its short form, without dashes. Older saved reports: None."""
    # The next four are None unless they were asked for.
    bugs: Mapping[str, str] | None = field(default=None, hash=False, kw_only=True)
    """Each known bug -> `present`, `absent` or `unknown`."""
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

    @property
    def unknown_features(self) -> frozenset[str]:
        """The `ptxas-bug-*` names that are not among `features`, and yet may be true."""
        return frozenset(self._bug_features(UNKNOWN))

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
        yield from (OPTION_PREFIX + name for name in self.options or ())
        yield from self._bug_features(PRESENT)

    def _bug_features(self, status: str) -> Iterator[str]:
        return (BUG_PREFIX + name for name, own in (self.bugs or {}).items() if own == status)


@dataclass(frozen=True)
class ToolReport:
    """What a companion of ptxas can do: the GPU, a compiler, nvdisasm or FileCheck."""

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

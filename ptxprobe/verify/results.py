"""What became of one module on one toolkit."""

from __future__ import annotations

from typing import NamedTuple

from ptxprobe.ptx.header import Header
from ptxprobe.values.kernels import FunctionResources, Kernel
from ptxprobe.values.target import Target
from ptxprobe.values.version import Isa, Version
from ptxprobe.verify.diagnostics import diagnostics_in
from ptxprobe.verify.request import INSIDE

VERDICTS = ("ok", "warning", "too-old", "dropped", "invalid", "crash", "timeout")
ACCEPTED = ("ok", "warning")


class Assembly(NamedTuple):
    """One module, built for one SM by one ptxas."""

    file: str
    toolkit: Version
    verdict: str
    """ok, warning, too-old, dropped, invalid, crash or timeout."""
    message: str = ""
    """All of ptxas's errors, warnings and advisories, and ptxprobe's own remarks."""
    sm: Target | None = None
    """The SM that was asked for: the module's own, unless another was chosen."""
    arch: Target | None = None
    """The SM that ptxas built for; None if the module was not given to ptxas."""
    flags: tuple[str, ...] = ()
    """The options for ptxas, besides `-arch`."""
    kernels: tuple[Kernel, ...] = ()
    functions: tuple[FunctionResources, ...] = ()
    """The device functions that use the stack."""
    constant: int = 0
    """The bytes of constant memory that the kernels share."""
    header: Header | None = None
    """As the module has it."""
    isa: Isa | None = None
    """The ISA that was put into the header, if the module's own was not used."""
    lowest_isa: Isa | None = None
    """The lowest ISA with which it builds, if that was asked for."""
    cubin: bytes = b""
    seconds: float = 0.0
    """ptxas's CPU time."""
    peak_memory: int | None = None
    """ptxas's, in bytes. None on Windows, and where it is below that of this process."""
    cached: bool = False
    reproducer: str | None = None
    """A folder with the module and a script, after a crash or a timeout."""
    is_variant: bool = False
    """Whether the run builds the module for several SMs."""

    @property
    def ok(self) -> bool:
        return self.verdict in ACCEPTED

    @property
    def name(self) -> str:
        """The file, with the SM if the run has several."""
        return f"{self.file}@{self.sm}" if self.is_variant else self.file

    @property
    def container(self) -> str:
        """The file on disk: the module's own, or the wheel or library that it is in."""
        return self.file.partition(INSIDE)[0]

    @property
    def retargeted(self) -> bool:
        return self.arch is not None and self.arch != self.sm

    @property
    def warnings(self) -> tuple[str, ...]:
        """ptxas's warnings and performance advisories."""
        return tuple(each.text for each in diagnostics_in(self.message) if each.is_warning)

    def __repr__(self) -> str:
        """Short, since pytest prints it and the cubin can be megabytes."""
        where = f"{self.name} on ptxas {self.toolkit}"
        return f"<Assembly of {where}: {self.verdict}, {len(self.kernels)} kernels>"

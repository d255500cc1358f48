"""What `verify` is asked to build, and how."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from ptxprobe.errors import BadInput
from ptxprobe.inputs import MODULE_LIMIT, read_file
from ptxprobe.tools.ptxas.listings import asks_for_information
from ptxprobe.tools.ptxas.options import options_in
from ptxprobe.values.target import Target

STDIN = "<stdin>"
INSIDE = "::"
"""Joins the name of a wheel, a library or a dump to that of what it holds."""
NUMBERED = "#"
"""Stands before the number of a module that has no name of its own inside its library."""
AUTO = "auto"
DEFAULT_SECONDS = 600.0

_CHOSEN_HERE = {
    "gpu-name": "choose the SM with --arch, so that the verdicts know of it",
    "output-file": "drop -o from the flags; `ptxprobe.assemble` returns the cubin",
    "input-as-string": "drop --input-as-string from the flags; give the module as a file",
}


class Source(NamedTuple):
    """One PTX module, with what is known of how its maker builds and launches it."""

    name: str
    path: str | None = None
    content: bytes = b""
    """The module itself, if it is in no file."""
    size: int = 0
    flags: tuple[str, ...] = ()
    """The options of ptxas that were recorded beside it."""
    threads: int | None = None
    dynamic_shared: int = 0

    def read(self) -> bytes:
        return read_file(self.path, MODULE_LIMIT) if self.path else self.content


@dataclass(frozen=True)
class Recipe:
    """How to build each module. By default, as a whole program for the module's own SM."""

    arches: tuple[Target, ...] = ()
    takes_every_arch: bool = False
    relocatable: bool = False
    retarget: bool = False
    """Where the toolkit no longer has an SM, take the nearest that it has."""
    isa: str | None = None
    """An ISA to put into each header, or AUTO to lower only those that are too new."""
    flags: tuple[str, ...] = ()
    block_size: int | None = None
    """For the occupancy of kernels that state none."""
    finds_lowest_isa: bool = False
    keeps_cubin: bool = False
    timeout: float = DEFAULT_SECONDS

    def __post_init__(self) -> None:
        for option in options_in(self.flags):
            if option.name in _CHOSEN_HERE:
                raise BadInput(_CHOSEN_HERE[option.name])
            if asks_for_information(flag := option.arguments[0]):
                raise BadInput(f"with {flag}, ptxas would not read the module")
            if not option.name:
                raise BadInput(f"{flag!r} is not an option of ptxas")


def harmless_flags(recorded: list[str]) -> tuple[str, ...]:
    """Of options that were recorded in somebody's file, those that only steer the compilation."""
    return tuple(
        argument
        for option in options_in(recorded)
        if option.name and option.name not in _CHOSEN_HERE and not option.may_name_a_file
        if not asks_for_information(option.arguments[0])
        for argument in option.arguments
    )

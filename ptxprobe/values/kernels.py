"""What ptxas made of a module: its kernels, and the resources that they use."""

from __future__ import annotations

from typing import NamedTuple


class Kernel(NamedTuple):
    """One entry function. The numbers are those of `ptxas -v`, and sizes are in bytes."""

    name: str
    registers: int
    spill_stores: int
    spill_loads: int
    stack: int
    """Its own stack frame."""
    shared: int
    """Static shared memory."""
    constant: int
    """The sum of its constant banks, which ptxas prints only for SMs before sm_90."""
    code: str
    """A hash of its machine code."""
    threads: int | None = None
    """The size of its blocks, where that is known."""
    occupancy: float | None = None
    """The share of an SM's warps that it can keep resident, from 0 to 1."""


class FunctionResources(NamedTuple):
    """A device function that was not inlined. ptxas counts its stack apart from its callers'."""

    name: str
    spill_stores: int = 0
    spill_loads: int = 0
    stack: int = 0


class Resources(NamedTuple):
    kernels: tuple[Kernel, ...] = ()
    functions: tuple[FunctionResources, ...] = ()
    """Only those that use the stack."""
    constant: int = 0
    """The constant memory that belongs to the whole module."""

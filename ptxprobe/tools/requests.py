"""What is asked of a compiler in a helper process."""

from __future__ import annotations

from typing import NamedTuple


class Codegen(NamedTuple):
    """One run of llc."""

    source: bytes = b""
    name: str = "<stdin>"
    triple: str = ""
    arch: str = ""
    cpu: str = ""
    features: str = ""
    level: int = 2
    verbose: bool = True
    verify: bool = True
    attributes: tuple[tuple[str, str], ...] = ()
    """Names and values, for each function that does not have them already."""
    options: tuple[str, ...] = ()
    """LLVM's own options, which last as long as the process."""


class Module(NamedTuple):
    name: str
    content: bytes


class Program(NamedTuple):
    """One run of libnvvm."""

    modules: tuple[Module, ...]
    options: tuple[str, ...] = ()
    libdevice: str | None = None
    verify: bool = False
    stamp_ir_version: bool = False
    symbols: tuple[tuple[str, str], ...] = ()
    """Alias and name, for cuda.core's symbol mapping."""

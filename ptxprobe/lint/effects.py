"""What a shell command does that matters to lint."""

from __future__ import annotations

from typing import NamedTuple

from ptxprobe.lint.compilers import CompilerFlags
from ptxprobe.lint.demand import Arch, KnownHeader
from ptxprobe.lint.options import UncommonOption


class Made(NamedTuple):
    """A tool's output: IR, MLIR or PTX."""

    headers: tuple[KnownHeader, ...] = (KnownHeader(),)
    """One for each SM that it is built for."""
    triple_from: Stream | None = None
    """Its input, if the address size comes from there."""
    targets_from: Stream | None = None
    """Its input, if that is MLIR, whose targets add to `headers`."""


Stream = Made | str
"""A string is the content of the file of that name."""


class Write(NamedTuple):
    """A file gets new content."""

    name: str
    content: Stream


class Split(NamedTuple):
    """`split-file` writes the parts of a file into a folder."""

    name: str
    folder: str


class PtxasCall(NamedTuple):
    """A command starts ptxas."""

    program: int
    """Its place among the `programs` of its RUN line."""
    source: Stream = Made()
    arch: str = Arch.UNKNOWN
    m32: bool = False
    options: tuple[UncommonOption, ...] = ()
    may_fail: bool = False
    assembles: bool = True
    """False where it only prints its version or its help."""
    is_compiler: bool = False
    """Whether the command is a compiler, which does more than to start ptxas."""
    doubt: str = ""
    """Why lint cannot be sure that ptxas is started like this."""


Effect = Write | Split | PtxasCall | CompilerFlags

"""The directives that open a PTX module.

header := ".version" ISA (".target" NAME ("," NAME)*)+ [".address_size" NUMBER]

Comments, white space and preprocessor lines may stand between any two tokens.
"""

from __future__ import annotations

import codecs
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from ptxprobe.errors import BadInput
from ptxprobe.values.target import Target, is_target
from ptxprobe.values.version import Isa

_TOKEN = re.compile(
    rb"//[^\n]*|#[^\n]*|/\*.*?(?:\*/|\Z)|(\.[a-z_]+|[0-9]+\.[0-9]+|\w+|\S)", re.DOTALL
)
_ISA = re.compile(r"([0-9]{1,4})\.([0-9]{1,4})")
LONE_CR = "its lines end in a lone CR, so its first comment never ends; save it with LF or CRLF"
BOM_CAUSE = "the module starts with a UTF-8 byte order mark (BOM), which ptxas cannot read"
_FIRST_RELOCATABLE_ISA = Isa("3.1")


class Header(NamedTuple):
    isa: Isa
    target: Target
    address_size: int | None = None

    @property
    def allows_compile_only(self) -> bool:
        """Whether ptxas takes `-c` for this module."""
        return self.isa >= _FIRST_RELOCATABLE_ISA

    def __str__(self) -> str:
        size = f".address_size {self.address_size}\n" if self.address_size else ""
        return f".version {self.isa}\n.target {self.target}\n{size}"


def empty_kernel(header: Header) -> bytes:
    """The smallest module that makes ptxas generate code; a bare header proves too little."""
    return f"{header}.entry empty\n{{\n    ret;\n}}\n".encode()


def parse_header(module: bytes) -> Header:
    """Raises BadInput, with the cause, when `module` does not open with a header."""
    tokens = _tokens(module)
    if next(tokens, "") != ".version":
        raise BadInput(_why_not_ptx(module))
    number = _ISA.fullmatch(next(tokens, ""))
    if not number:
        raise BadInput(".version is not followed by a number such as 8.0")
    names = []
    while (token := next(tokens, "")) in (".target", ","):
        names.append(next(tokens, "").replace("compute_", "sm_"))
    targets = [Target(name) for name in names if is_target(name)]
    if not targets:
        raise BadInput(".version is not followed by a .target such as sm_80")
    size = next(tokens, "") if token == ".address_size" else None
    if size not in (None, "32", "64"):
        raise BadInput(".address_size is neither 32 nor 64")
    isa = Isa(f"{int(number[1])}.{int(number[2])}")
    return Header(isa, max(targets), int(size) if size else None)


def with_isa(module: bytes, isa: Isa) -> bytes:
    """The same module, which has a header, with another number after its `.version`."""
    _, number = itertools.islice(_matches(module), 2)
    return b"".join((module[: number.start()], isa.encode(), module[number.end() :]))


def has_only_cr_line_ends(text: bytes) -> bool:
    return b"\n" not in text and b"\r" in text.rstrip()


def _tokens(module: bytes) -> Iterator[str]:
    return (match[1].decode("latin-1") for match in _matches(module))


def _matches(module: bytes) -> Iterator[re.Match[bytes]]:
    start = len(codecs.BOM_UTF8) if module.startswith(codecs.BOM_UTF8) else 0
    return (match for match in _TOKEN.finditer(module, start) if match[1])


def _why_not_ptx(module: bytes) -> str:
    if not module or module.isspace():
        return "the module is empty"
    if module.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "the module is UTF-16, which ptxas cannot read; save it as ASCII"
    if b"\0" in module[:1024].rstrip(b"\0"):
        return "this is a binary file, not PTX text"
    if has_only_cr_line_ends(module):
        return LONE_CR
    return "the module does not start with a .version directive"

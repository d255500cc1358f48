"""Read which SM, ISA and instruction families a PTX module uses, for `test --coverage`. Pure.

spellings.toml says how each family is spelt.
"""

from __future__ import annotations

import contextlib
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from ptxprobe.errors import BadInput
from ptxprobe.ptx.header import parse_header
from ptxprobe.tools.ptxas.families.catalogue import catalogue
from ptxprobe.values.sent import Sent

_NO_CODE = re.compile(rb'//[^\n]*|/\*.*?(?:\*/|\Z)|"[^"\n]*"', re.DOTALL)
_SPACE_BETWEEN_TOKENS = bytes(
    byte if re.match(rb"[\w.%$]", bytes([byte])) else ord(" ") for byte in range(256)
)
_DOUBLE_COLON = "$$"  # Stands for `::` within a modifier, since one colon ends a label.


class _Form(NamedTuple):
    """One way to spell a family, after its opcode."""

    family: str
    modifiers: tuple[str, ...]
    operands: int
    """How many it must have at least."""


def sent_of(module: bytes, arch: str) -> Sent:
    """What a module uses, given that ptxas accepted it for `arch`."""
    isa = ""
    with contextlib.suppress(BadInput):  # ptxas takes some headers that we cannot read.
        isa = parse_header(module).isa
    return Sent(arch, isa, families_in(module))


def families_in(module: bytes) -> frozenset[str]:
    """The instruction families that the code of `module` uses. Comments do not count."""
    code = _NO_CODE.sub(b" ", module).replace(b"::", _DOUBLE_COLON.encode())
    return frozenset(
        form.family
        for token in set(code.translate(_SPACE_BETWEEN_TOKENS).split())
        # A bare name such as `tanh` is a function or a variable.
        if b"." in token or token.startswith(b"%")
        for form in _forms_of(token)
        if not form.operands or _has_operands(code, token, form.operands)
    )


@lru_cache(maxsize=1 << 14)
def _forms_of(token: bytes) -> tuple[_Form, ...]:
    opcode, _, rest = token.decode().replace(_DOUBLE_COLON, "::").lstrip(".").partition(".")
    return tuple(
        form
        for form in _forms_by_opcode().get(opcode, ())
        if all(_holds(term, f".{rest}.") for term in form.modifiers)
    )


def _holds(term: str, modifiers: str) -> bool:
    choices = term.removeprefix("!").split("|")
    return term.startswith("!") != any(fnmatchcase(modifiers, f"*.{each}.*") for each in choices)


def _has_operands(code: bytes, token: bytes, number: int) -> bool:
    return bool(re.search(rb"%b\s(?:[^;,]*,){%d}" % (re.escape(token), number - 1), code))


@cache
def spellings() -> Mapping[str, str]:
    """The spelling of each family that is not spelt as it is named."""
    return tomllib.loads(Path(__file__).with_name("spellings.toml").read_text("utf-8"))


@cache
def _forms_by_opcode() -> Mapping[str, Sequence[_Form]]:
    forms = defaultdict(list)
    for name in catalogue():
        for opcode, form in _parse(name, spellings().get(name, name.replace("-", " "))):
            forms[opcode].append(form)
    return dict(forms)


def _parse(family: str, spelling: str) -> Iterator[tuple[str, _Form]]:
    for text in spelling.split(","):
        opcodes, *terms = text.split()
        operands = next((int(term[1:]) for term in terms if term.startswith("#")), 0)
        form = _Form(family, tuple(term for term in terms if not term.startswith("#")), operands)
        yield from ((opcode, form) for opcode in opcodes.split("|"))

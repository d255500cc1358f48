"""The tree that a PTX module is parsed into."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

HANDLE_SIZE = 8
"""The bytes of a `.texref`, `.samplerref` or `.surfref`."""

_SIZED_TYPE = re.compile(r"(?:[busf]|bf|tf)(8|16|32|64|128)(?:x([24]))?")


class Span(NamedTuple):
    """Where a statement stands: `source[start:stop]`, in bytes, and the line on which it begins."""

    start: int
    stop: int
    line: int


class Symbol(NamedTuple):
    """A register, variable, function or label, or `_`. A selector is part of it, as in `%tid.x`."""

    name: str
    offset: int = 0
    is_generic: bool = False
    """`generic(name)`, in an initialiser."""
    mask: int = 0
    """`0xFF00(name)`, which picks a byte of an address in an initialiser."""


class Real(NamedTuple):
    """A float constant, as the bits of a float of `size` bytes."""

    bits: int
    size: int


class Signed(NamedTuple):
    """`!predicate` or `-register`."""

    sign: str
    operand: Symbol


class Pair(NamedTuple):
    """Two results, `first|second`."""

    first: Operand
    second: Operand


class Vector(NamedTuple):
    """`{a, b}`."""

    items: tuple[Operand, ...]


class Arguments(NamedTuple):
    """`(a, b)`, in a call."""

    items: tuple[Operand, ...]


class Address(NamedTuple):
    """`[base+offset]`, or `[base, sampler, {x, y}]` with all after the base in `rest`."""

    base: str | None
    offset: int = 0
    rest: tuple[Operand, ...] = ()


class Indexed(NamedTuple):
    """`array[index]`, which counts in elements."""

    name: str
    position: Operand


class Field(NamedTuple):
    """`filter_mode = nearest`, in a sampler's initialiser."""

    name: str
    value: Operand


Operand = int | Symbol | Real | Signed | Pair | Vector | Arguments | Address | Indexed | Field


class Instruction(NamedTuple):
    span: Span
    opcode: str
    """With its modifiers, as in `ld.global.u32`."""
    operands: tuple[Operand, ...] = ()
    predicate: Symbol | Signed | None = None

    @property
    def mnemonic(self) -> str:
        return self.opcode.partition(".")[0]


class Label(NamedTuple):
    span: Span
    name: str


class Directive(NamedTuple):
    """Any other directive, such as `.version`, `.loc`, `.pragma`, `.alias` or `.maxntid`."""

    span: Span
    name: str
    """Without its dot."""
    text: str = ""
    """All after the name, with the semicolon if it has one."""

    @property
    def items(self) -> tuple[str, ...]:
        return tuple(filter(None, (item.strip() for item in self.text.rstrip(";").split(","))))


class Variable(NamedTuple):
    """One of the names that a declaration introduces."""

    name: str
    dims: tuple[int | None, ...] = ()
    """None stands for `[]`."""
    registers: int | None = None
    """The 5 of `%r<5>`."""
    initialiser: Operand | None = None


class Declaration(NamedTuple):
    """Registers, variables or one parameter."""

    span: Span
    qualifiers: tuple[str, ...]
    """All before the names, without dots: `("extern", "shared", "align 16", "b8")`."""
    variables: tuple[Variable, ...]

    @property
    def space(self) -> str:
        return next((each for each in self.qualifiers if each in SPACES), "")

    @property
    def type(self) -> str:
        """Such as `b32` or `pred`; empty for a texture, sampler or surface."""
        return next((each for each in self.qualifiers if each == "pred" or type_size(each)), "")

    @property
    def vector_length(self) -> int:
        return next((int(each[1]) for each in self.qualifiers if each in ("v2", "v4", "v8")), 1)

    @property
    def element_size(self) -> int:
        return (type_size(self.type) or 1) * self.vector_length if self.type else HANDLE_SIZE

    @property
    def alignment(self) -> int:
        """An `.align` after `.ptr` is that of the memory pointed to, and does not count."""
        for qualifier in self.qualifiers:
            if qualifier == "ptr":
                break
            if qualifier.startswith("align "):
                return int(qualifier[6:]) or 1
        return self.element_size

    def size_of(self, variable: Variable) -> int:
        """In bytes. An open dimension has the length of the initialiser, or none."""
        given = variable.initialiser
        open_length = len(given.items) if isinstance(given, Vector) else 0
        return self.element_size * math.prod(open_length if n is None else n for n in variable.dims)


class Block(NamedTuple):
    """Statements in braces, with a scope of their own."""

    span: Span
    statements: tuple[Statement, ...]


class Function(NamedTuple):
    span: Span
    qualifiers: tuple[str, ...]
    """Without dots: `("visible", "entry")`."""
    name: str
    results: tuple[Declaration, ...]
    parameters: tuple[Declaration, ...]
    directives: tuple[Directive, ...]
    """Those between the parameters and the body, such as `.maxntid`."""
    body: Block | None
    """None for a prototype."""

    @property
    def is_kernel(self) -> bool:
        return "entry" in self.qualifiers


class DebugSection(NamedTuple):
    """A section of debug data, which is kept as text."""

    span: Span
    name: str
    lines: tuple[str, ...]


Statement = Instruction | Label | Directive | Declaration | Block
Item = Directive | Declaration | Function | DebugSection
"""What stands at the top of a module. A parsed module is a tuple of them."""

SPACES = frozenset({"reg", "param", "global", "const", "shared", "local", "tex"})


def type_size(name: str) -> int | None:
    """The bytes of a type such as `u32` or `f16x2`; None for any other name."""
    match = _SIZED_TYPE.fullmatch(name)
    return int(match[1]) // 8 * int(match[2] or 1) if match else None


def walk(statements: Iterable[Statement]) -> Iterator[Statement]:
    """Every statement in order, each block before those inside it."""
    for statement in statements:
        yield statement
        if isinstance(statement, Block):
            yield from walk(statement.statements)


def names_in(operand: Operand | None) -> Iterator[str]:
    """Every name that an operand mentions."""
    match operand:
        case Symbol(name):
            yield name
        case Signed(_, inner) | Field(_, inner):
            yield from names_in(inner)
        case Indexed(name, position):
            yield name
            yield from names_in(position)
        case Pair(first, second):
            yield from names_in(first)
            yield from names_in(second)
        case Vector(items) | Arguments(items):
            for item in items:
                yield from names_in(item)
        case Address(base, _, rest):
            yield from [base] if base else []
            yield from names_in(Vector(rest))

"""Load a module: give its variables memory and values, and find what each kernel uses."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ptxprobe.launch.interpreter.datatypes import is_float
from ptxprobe.launch.interpreter.formats import F32, F64, FORMATS
from ptxprobe.launch.interpreter.memory import WINDOWS, Memory, Region, Regions, Space
from ptxprobe.launch.interpreter.routines import Placed, Routine, Scope
from ptxprobe.launch.interpreter.stops import InvalidPtx, NotModelled
from ptxprobe.ptx import syntax
from ptxprobe.ptx.operands import NAME
from ptxprobe.ptx.parser import without_comments
from ptxprobe.ptx.syntax import Declaration, Function, Item, Operand, Variable

VARIABLES_LIMIT = 256 << 20
_FIRST_FUNCTION, _FUNCTION_SIZE = 0x10000, 16
_NAMES = re.compile(NAME.encode())


class LoadedKernel(NamedTuple):
    routine: Routine
    callees: tuple[Routine, ...]
    """All that it may call."""
    shared: tuple[Placed, ...]
    mentions: frozenset[str]
    """Every word in it and in those functions, modifiers too."""


class LoadedModule:
    def __init__(self, source: bytes, items: Sequence[Item], memory: Memory) -> None:
        self._source, self._memory = without_comments(source), memory
        self._scope = Scope()
        self._functions: dict[str, Function] = {}
        self._spans: dict[str, syntax.Span] = {}
        self._routines: dict[str, Routine] = {}
        self._kernels: dict[str, LoadedKernel] = {}
        self._names_by_address: dict[int, str] = {}
        self._initialisers: list[tuple[Space, Region, Declaration, Variable]] = []
        self._arguments = Regions()
        self._variable_bytes = 0
        for item in items:
            self._declare(item)
        self._initialise()

    def kernel(self, name: str) -> LoadedKernel:
        if name not in self._kernels:
            mentions = self._mentions(name)
            self._arguments = Regions()
            routine = self.routine(name)
            if not routine:
                raise InvalidPtx(f"the kernel {name} is declared but not defined")
            others = (self._functions.get(each) for each in sorted(mentions))
            called = (self.routine(each.name) for each in others if each and not each.is_kernel)
            callees = tuple(filter(None, called))
            shared = [
                each
                for word, each in self._scope.names.items()
                if word in mentions and isinstance(each, Placed) and each.space == "shared"
            ]
            shared += [variable for each in (routine, *callees) for variable in each.shared]
            self._kernels[name] = LoadedKernel(routine, callees, tuple(shared), mentions)
        return self._kernels[name]

    def routine(self, name: str) -> Routine | None:
        """None for a function that is only declared."""
        function = self._functions[name]
        if function.body and function.name not in self._routines:
            self._routines[function.name] = Routine(function, self._scope, self._place)
            self._initialise()
        return self._routines.get(function.name)

    def function_at(self, address: int) -> str | None:
        return self._names_by_address.get(address)

    def _declare(self, item: Item) -> None:
        match item:
            case Function(name=name):
                if name not in self._functions:
                    address = _FIRST_FUNCTION + _FUNCTION_SIZE * len(self._names_by_address)
                    self._scope.names[name] = Placed(name, "code", 0, 1, address=address)
                    self._names_by_address[address] = name
                if item.body or name not in self._functions:
                    self._functions[name], self._spans[name] = item, item.span
            case Declaration():
                for variable in item.variables:
                    self._scope.names[variable.name] = self._place(item, variable)
                    self._spans[variable.name] = item.span
            case syntax.Directive(name="alias", items=(alias, name)) if name in self._functions:
                self._scope.names[alias] = self._scope.names[name]
                self._spans[alias] = item.span

    def _mentions(self, name: str) -> frozenset[str]:
        found, unread = {name}, [name]
        while unread:
            start, stop, _ = self._spans[unread.pop()]
            words = {word.decode() for word in set(_NAMES.findall(self._source, start, stop))}
            unread += (words - found) & self._spans.keys()
            found |= words
        return frozenset(found)

    def _place(self, declaration: Declaration, variable: Variable) -> Placed:
        name, space, alignment = variable.name, declaration.space, declaration.alignment
        size, is_extern = declaration.size_of(variable), "extern" in declaration.qualifiers
        address = 0
        if space == "param":  # Each launch lays its arguments out in the same way.
            address = self._arguments.add(name, size, alignment).address
        elif space in ("global", "const") and declaration.type and not is_extern:
            self._variable_bytes += size
            if self._variable_bytes > VARIABLES_LIMIT:
                limit = f"{VARIABLES_LIMIT >> 20} MB"
                raise NotModelled(f"the module's variables pass the interpreter's limit of {limit}")
            home = self._memory.globals if space == "global" else self._memory.constants
            region = home.allocate(name, size, max(alignment, 256 * (space == "global")))
            self._initialisers.append((home, region, declaration, variable))
            address = region.address
        elif space != "shared":
            space = "elsewhere"
        return Placed(name, space, size, alignment, declaration.element_size, address, is_extern)

    def _initialise(self) -> None:
        """Late, since a value may be the address of something that is declared further down."""
        while self._initialisers:
            home, region, declaration, variable = self._initialisers.pop()
            data = bytearray(region.size)
            size = declaration.element_size // declaration.vector_length
            if variable.initialiser is not None:
                for offset, value in _flattened(
                    variable.initialiser, region.size, variable.dims, size
                ):
                    if offset + size > region.size:
                        raise InvalidPtx(f"{variable.name} has more values than elements")
                    bits = self._bits(value, declaration.type) % (1 << 8 * size)
                    data[offset : offset + size] = bits.to_bytes(size, "little")
            home.fill(region, bytes(data))

    def _bits(self, value: Operand, type_name: str) -> int:
        if isinstance(value, int | syntax.Real):
            return constant_bits(value, type_name)
        found = self._scope.find(value.name) if isinstance(value, syntax.Symbol) else None
        if not isinstance(value, syntax.Symbol) or not isinstance(found, Placed):
            raise NotModelled(
                "an initialiser that is neither a number nor an address is not modelled"
            )
        window = WINDOWS.get(found.space, 0) << 32 if value.is_generic else 0
        address = window + found.address + value.offset
        return (address & value.mask) // (value.mask & -value.mask) if value.mask else address


def constant_bits(value: int | syntax.Real, type_name: str) -> int:
    """The bits of a constant that is used as the type."""
    if isinstance(value, int):
        if type_name not in ("f32", "f64"):
            return value
        number = np.array([float(value)])
    elif is_float(type_name) and type_name in FORMATS and type_name != f"f{8 * value.size}":
        written = F32 if value.size == 4 else F64
        number = written.decode(np.array([value.bits], written.dtype))
    else:
        return value.bits
    return int(FORMATS[type_name].encode(number)[0])


def _flattened(
    given: Operand, size: int, dims: Sequence[int | None], scalar_size: int
) -> Iterator[tuple[int, Operand]]:
    """Each value of an initialiser, and its offset in an array of `size` bytes."""
    if not isinstance(given, syntax.Vector):
        yield 0, given
        return
    row = size // (dims[0] or len(given.items) or 1) if dims else scalar_size
    for at, item in enumerate(given.items):
        if isinstance(item, syntax.Vector):
            inner = _flattened(item, row, dims[1:], scalar_size)
            yield from ((at * row + offset, value) for offset, value in inner)
        else:
            yield at * scalar_size, item

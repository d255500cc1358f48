"""A function laid out for running: a flat list of instructions, and what each name in it means."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ptxprobe.launch.interpreter import flow
from ptxprobe.launch.interpreter.actions import Action
from ptxprobe.launch.interpreter.datatypes import aligned, dtype_of
from ptxprobe.launch.interpreter.stops import InvalidPtx
from ptxprobe.launch.interpreter.threads import Reader, Register
from ptxprobe.ptx import syntax
from ptxprobe.ptx.syntax import Declaration, Function, Instruction, Statement, Variable

# Registers that PTX does not name.
FRAME_BASE = Register("frame base", np.dtype(np.int64))
CALLER_TOP = Register("caller's top", np.dtype(np.int64))
CARRY = Register("carry", np.dtype(bool))

_NUMBERED = re.compile(r"(.*?)(0|[1-9][0-9]*)")


@dataclass(frozen=True, eq=False)
class Placed:
    """A variable in memory, or a function."""

    name: str
    space: str
    """As declared, but `local` for a call's parameter and `code` for a function."""
    size: int
    alignment: int
    element_size: int = 1
    address: int = 0
    """For `local`, from the frame's base. A shared variable's depends on the launch."""
    is_dynamic: bool = False


Meaning = tuple[Register, ...] | Placed
"""A vector register has several parts, and so has one of 128 bits."""


class Scope:
    def __init__(self, outer: Scope | None = None) -> None:
        self._outer = outer
        self.names: dict[str, Meaning] = {}
        self.labels: dict[str, int | tuple[str, ...]] = {}
        """An instruction's index, or the labels of a `.branchtargets`."""
        self._numbered: dict[str, tuple[int, Declaration]] = {}

    def declare_registers(self, declaration: Declaration, variable: Variable) -> None:
        if variable.registers is None:
            self.names[variable.name] = _registers(variable.name, declaration)
        else:
            self._numbered[variable.name] = (variable.registers, declaration)

    def find(self, name: str) -> Meaning | None:
        if name not in self.names and (match := _NUMBERED.fullmatch(name)):
            count, declaration = self._numbered.get(match[1], (0, None))
            if declaration and int(match[2]) < count:
                self.names[name] = _registers(name, declaration)
        return self.names.get(name) or (self._outer.find(name) if self._outer else None)

    def targets(self, label: str) -> list[int]:
        """Where a label, or each label of a list, stands. Empty if there is no such label."""
        match self.labels.get(label):
            case int(index):
                return [index]
            case tuple(labels):
                return [index for each in labels if each != label for index in self.targets(each)]
        return self._outer.targets(label) if self._outer else []


class Decoded(NamedTuple):
    action: Action
    condition: Reader | None
    cost: int = 1


class Routine:
    def __init__(
        self, function: Function, outer: Scope, place: Callable[[Declaration, Variable], Placed]
    ) -> None:
        """`place` gives memory to the variables that are not on the stack."""
        assert function.body
        self.function, self._place = function, place
        self.code: list[Instruction] = []
        self.scopes: list[Scope] = []
        """That of each instruction."""
        self.shared: list[Placed] = []
        self.frame_size = self.register_bytes = 0
        self.frame_alignment = 16
        scope = Scope(outer)
        self._top = 0
        self.results = [self._declare(scope, each)[0] for each in function.results]
        fixed = [each for each in function.parameters if None not in each.variables[0].dims]
        self.parameters = [self._declare(scope, each)[0] for each in fixed]
        self._lay_out(function.body.statements, Scope(scope))
        self._top = self.frame_size
        # The open array of a variadic function comes last, since each call gives its size.
        self.parameters += [self._declare(scope, e)[0] for e in function.parameters[len(fixed) :]]
        self.code.append(Instruction(function.span, "ret"))
        self.scopes.append(scope)
        self.decoded: list[Decoded | None] = [None] * len(self.code)
        """Filled in as instructions are first reached."""

    @functools.cached_property
    def ranks(self) -> flow.Ranks:
        targets = {
            at: self.scopes[at].targets(label.name)
            for at, each in enumerate(self.code)
            if each.mnemonic in ("bra", "brx")
            for label in each.operands[-1:]
            if isinstance(label, syntax.Symbol)
        }
        return flow.ranks(self.code, targets)

    @functools.cached_property
    def steering(self) -> flow.Steering:
        results = (each.variables[0].name for each in self.function.results)
        return flow.steering(self.code, results, self.function.is_kernel)

    def _lay_out(self, statements: Iterable[Statement], scope: Scope) -> None:
        label = ""
        for statement in statements:
            match statement:
                case Instruction():
                    self.code.append(statement)
                    self.scopes.append(scope)
                case syntax.Label(_, label):
                    scope.labels[label] = len(self.code)
                case syntax.Directive(_, "branchtargets"):
                    scope.labels[label] = statement.items
                case Declaration():
                    self._declare(scope, statement)
                case syntax.Block(_, inner):
                    top = self._top
                    self._lay_out(inner, Scope(scope))
                    self._top = top

    def _declare(self, scope: Scope, declaration: Declaration) -> list[Meaning]:
        is_argument = self.function.is_kernel and declaration in self.function.parameters
        for variable in declaration.variables:
            if declaration.space == "reg":
                scope.declare_registers(declaration, variable)
                self.register_bytes += declaration.element_size * (variable.registers or 1)
            elif declaration.space in ("local", "param") and not is_argument:
                scope.names[variable.name] = self._on_stack(declaration, variable)
            else:
                stored = scope.names[variable.name] = self._place(declaration, variable)
                self.shared += [stored] * (stored.space == "shared")
        return [scope.names.get(variable.name, ()) for variable in declaration.variables]

    def _on_stack(self, declaration: Declaration, variable: Variable) -> Placed:
        size, alignment = declaration.size_of(variable), declaration.alignment
        offset = aligned(self._top, alignment)
        self._top = offset + size
        self.frame_size = max(self.frame_size, self._top)
        self.frame_alignment = max(self.frame_alignment, alignment)
        element, is_open = declaration.element_size, None in variable.dims
        return Placed(variable.name, "local", size, alignment, element, offset, is_open)


def _registers(name: str, declaration: Declaration) -> tuple[Register, ...]:
    if not declaration.type:
        raise InvalidPtx(f"the register {name} has no type")
    if declaration.type == "pred":
        return (Register(name, dtype_of("pred")),)
    size = declaration.element_size // declaration.vector_length
    count = declaration.element_size // min(size, 8)
    return tuple(Register(name, np.dtype(f"u{min(size, 8)}")) for _ in range(count))

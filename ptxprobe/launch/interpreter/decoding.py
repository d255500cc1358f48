"""Turn an instruction into its action. This is what the files that define instructions use.

    @instruction("popc")
    def _popc(op: Op) -> Action:
        return op.compute(count_ones, op.type("b32", "b64"))

A definition takes from `op` each modifier and operand whose meaning it knows. If any is left over,
the instruction is not modelled, so a new modifier is never ignored.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TypeVar

from ptxprobe.launch.elements import Element
from ptxprobe.launch.interpreter.actions import Action, Run
from ptxprobe.launch.interpreter.datatypes import Array, is_float, is_type
from ptxprobe.launch.interpreter.loading import LoadedModule
from ptxprobe.launch.interpreter.memory import Memory
from ptxprobe.launch.interpreter.operands import Operands
from ptxprobe.launch.interpreter.routines import Decoded, Routine
from ptxprobe.launch.interpreter.stops import NotModelled
from ptxprobe.launch.interpreter.threads import Reader, Register, Threads, Writer
from ptxprobe.launch.plan import View, ViewKind
from ptxprobe.ptx.syntax import Operand, Pair, Symbol

_SPACES = {
    **{name: name for name in ("global", "const", "local", "shared", "shared::cluster", "param")},
    "shared::cta": "shared",
    "param::entry": "param",
    "param::func": "local",
}


class Op:
    """An instruction that is being decoded. Operands are counted from 0, results included."""

    def __init__(self, module: LoadedModule, routine: Routine, index: int, name: str) -> None:
        self.module, self.routine, self.index = module, routine, index
        self.name = name
        """That under which the definition was registered, such as `cp.async`."""
        self.instruction = routine.code[index]
        self.modifiers = self.instruction.opcode[len(name) :].split(".")[1:]
        """Those not taken yet."""
        self.count = len(self.instruction.operands)
        self.operands = Operands(routine.scopes[index])
        """For the parts of an operand, such as the coordinates in an address."""
        self.cost = 1
        """How many plain instructions take as long as this one, for the limit on work."""
        self._unused = set(range(self.count))

    def unknown(self) -> NotModelled:
        return NotModelled(f"{self.instruction.opcode} is not modelled")

    def has(self, modifier: str) -> bool:
        return self.choice(modifier) != ""

    def choice(self, *modifiers: str, default: str = "") -> str:
        """Take the first modifier that is one of these."""
        return self.take(modifiers.__contains__) or default

    def require(self, *modifiers: str) -> str:
        if not (found := self.choice(*modifiers)):
            raise self.unknown()
        return found

    def take(self, is_wanted: Callable[[str], object]) -> str:
        """Take the first modifier of which `is_wanted` holds, such as a pattern's `fullmatch`."""
        found = next(filter(is_wanted, self.modifiers), "")
        if found:
            self.modifiers.remove(found)
        return found

    def ignore(self, *modifiers: str) -> None:
        """Take these, which change nothing here."""
        self.modifiers = [each for each in self.modifiers if each not in modifiers]

    def ignore_cache_hints(self) -> None:
        """Take `.L1::` and `.L2::` modifiers, and the policy that is then the last operand."""
        if "L2::cache_hint" in self.modifiers:
            self.count -= 1
            self._unused.discard(self.count)
        self.ignore(*(each for each in self.modifiers if each.startswith(("L1::", "L2::"))))

    def type(self, *allowed: str) -> str:
        """Take the next type, which must be one of `allowed` if any are given."""
        found = self.take(is_type)
        if not found or (allowed and found not in allowed):
            raise self.unknown()
        return found

    def space(self) -> str:
        """Take the next state space, as `access` names it."""
        written = self.take(_SPACES.__contains__)
        if written == "param" and not self.routine.function.is_kernel:
            return "local"
        return _SPACES.get(written, "generic")

    def vector_length(self) -> int:
        return int(self.choice("v2", "v4", "v8", default="v1")[1:])

    def operand(self, at: int) -> Operand:
        if at >= self.count:
            raise NotModelled(
                f"{self.instruction.opcode} with {self.count} operands is not modelled"
            )
        self._unused.discard(at)
        return self.instruction.operands[at]

    def constant(self, at: int) -> int:
        if not isinstance(value := self.operand(at), int):
            raise self.unknown()
        return value

    def source(self, at: int, type_name: str) -> Reader:
        return self.operands.reader(self.operand(at), type_name)

    def sources(self, at: int, type_name: str) -> Reader:
        """For `{a, b}`: a row for each thread, and a column for each item."""
        return self.operands.rows_reader(self.operand(at), type_name)

    def result(self, at: int) -> Writer:
        return self.operands.writer(self.operand(at))

    def results(self, at: int) -> Writer:
        """For `{a, b}`: takes a row for each thread."""
        return self.operands.rows_writer(self.operand(at))

    def result_pair(self, at: int) -> tuple[Writer, Writer]:
        """For `d|p`, of which `p` may be left out."""
        given = self.operand(at)
        pair = given if isinstance(given, Pair) else Pair(given, Symbol("_"))
        return self.operands.writer(pair.first), self.operands.writer(pair.second)

    def registers(self, at: int) -> list[Register]:
        """Those of `{a, b}`, for `Flight.hold`."""
        return [self.operands.register(item) for item in self.operands.items(self.operand(at))]

    def address(self, at: int, space: str) -> Reader:
        return self.operands.address(self.operand(at), space)

    def compute(self, function: Callable[..., Array], *source_types: str) -> Run:
        """The usual action: operand 0 becomes `function` of the others, which have these types."""
        write = self.result(0)
        readers = [self.source(at, each) for at, each in enumerate(source_types, 1)]

        def run(threads: Threads) -> None:
            write(threads, function(*[read(threads) for read in readers]))

        return run

    def finish(self) -> None:
        if self.modifiers or self._unused:
            raise self.unknown()


Definition = Callable[[Op], Action]
_Definition = TypeVar("_Definition", bound=Definition)
_DEFINITIONS: dict[str, Definition] = {}
_FLOAT_DEFINITIONS: dict[str, Definition] = {}

Encoder = Callable[[Memory, View, Element, int], bytes]
VIEW_ENCODERS: dict[ViewKind, Encoder] = {}
"""Given a view and its buffer's element and address: a tensor map's bytes, or a handle's."""


def instruction(*names: str, of_floats: bool = False) -> Callable[[_Definition], _Definition]:
    """Define the opcodes that begin with one of `names`. The longest name that fits wins.

    `of_floats` is for a name such as `add`, which has another definition for integers.
    """
    table = _FLOAT_DEFINITIONS if of_floats else _DEFINITIONS

    def register(definition: _Definition) -> _Definition:
        assert table.keys().isdisjoint(names)
        table.update(dict.fromkeys(names, definition))
        return definition

    return register


def decode(module: LoadedModule, routine: Routine, index: int) -> Decoded:
    """An instruction that is not modelled stops the launch only if some thread does it."""
    predicate = routine.code[index].predicate
    condition = predicate and Operands(routine.scopes[index]).reader(predicate, "pred")
    try:
        op, definition = _definition_of(module, routine, index)
        action = definition(op)
        op.finish()
    except NotModelled as stop:
        return Decoded(functools.partial(_refuse, stop.cause), condition)
    return Decoded(action, condition, op.cost)


def _refuse(cause: str, _: Threads) -> None:
    raise NotModelled(cause)


def _definition_of(module: LoadedModule, routine: Routine, index: int) -> tuple[Op, Definition]:
    found = routine.code[index]
    name, table = found.opcode, _DEFINITIONS
    if found.mnemonic in _FLOAT_DEFINITIONS and any(
        map(is_float, filter(is_type, name.split(".")))
    ):
        table = _FLOAT_DEFINITIONS
    while name not in table:
        if not (name := name.rpartition(".")[0]):
            raise NotModelled(f"{found.opcode} is not modelled")
    return Op(module, routine, index, name), table[name]

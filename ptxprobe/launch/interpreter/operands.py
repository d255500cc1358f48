"""Functions that read and write an instruction's operands, for all of its threads at once."""

from __future__ import annotations

import numpy as np

from ptxprobe.launch.interpreter.datatypes import Array, DType, dtype_of
from ptxprobe.launch.interpreter.loading import constant_bits
from ptxprobe.launch.interpreter.memory import RANK_SHIFT, WINDOWS
from ptxprobe.launch.interpreter.routines import FRAME_BASE, Placed, Scope
from ptxprobe.launch.interpreter.special_registers import SPECIAL_REGISTERS
from ptxprobe.launch.interpreter.stops import InvalidPtx, NotModelled
from ptxprobe.launch.interpreter.threads import Reader, Register, Threads, Writer
from ptxprobe.ptx.printer import show
from ptxprobe.ptx.syntax import Address, Indexed, Operand, Real, Signed, Symbol, Vector

_COMPONENTS = {letter: at for letters in ("xyzw", "rgba") for at, letter in enumerate(letters)}
# Special registers that describe one chip, or where a thread happens to run on it.
_OF_THE_CHIP = (
    *("%smid", "%nsmid", "%nwarpid", "%gridid", "%envreg", "%pm", "%locality_", "%nlocality_"),
    *("%total_smem", "%aggr_smem", "%reserved_smem", "%current_graph"),
)

Item = Operand | Register


def window_of(space: str) -> int:
    """What turns an address in `space` into a generic one."""
    return WINDOWS.get("shared::cluster" if space == "shared" else space, 0) << 32


class Operands:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    def items(self, operand: Operand) -> list[Item]:
        """The parts of `{a, b}`, of a vector register or of one of 128 bits; else just itself."""
        if isinstance(operand, Vector):
            return [part for item in operand.items for part in self.items(item)]
        if isinstance(operand, Symbol):
            if isinstance(found := self.scope.find(operand.name), tuple) and len(found) > 1:
                return list(found)
            if f"{operand.name}.x" in SPECIAL_REGISTERS:
                return [Symbol(f"{operand.name}.{letter}") for letter in "xyzw"]
        return [operand]

    def register(self, operand: Item) -> Register:
        if isinstance(operand, Register):
            return operand
        if isinstance(operand, Vector) and len(operand.items) == 1:
            return self.register(operand.items[0])
        if isinstance(operand, Symbol):
            name, _, selector = operand.name.partition(".")
            found = self.scope.find(name)
            if found is None and not name.startswith(_OF_THE_CHIP):
                raise InvalidPtx(f"{name} is not declared")
            if isinstance(found, tuple) and len(found) == 1 and not selector:
                return found[0]
            if isinstance(found, tuple) and _COMPONENTS.get(selector, len(found)) < len(found):
                return found[_COMPONENTS[selector]]
        raise NotModelled(f"the operand {show(operand)} is not modelled")

    def variable(self, operand: Item) -> Placed | None:
        """The variable or function that an operand names, or whose address it is."""
        name = operand.base if isinstance(operand, Address) else getattr(operand, "name", None)
        found = self.scope.find(name) if name and not isinstance(operand, Register) else None
        return found if isinstance(found, Placed) else None

    def reader(self, operand: Item, type_name: str) -> Reader:
        """Gives a new array of `dtype_of(type_name)`. A wider register is cut."""
        dtype = dtype_of(type_name)
        match operand:
            case int() | Real():
                bits = np.array([constant_bits(operand, type_name) % (1 << 64)], np.uint64)
                value = bits.astype(dtype)
                return lambda threads: value.repeat(threads.size)
            case Signed("!", inner):
                read = self.reader(inner, "pred")
                return lambda threads: ~read(threads)
            case Symbol(name) if name in SPECIAL_REGISTERS:
                return _special(name, dtype)
            case Symbol(_, offset) if offset or self.variable(operand):
                located = self.address(Address(operand.name, offset), "")
                return lambda threads: located(threads).astype(dtype)
            case Indexed(name, int(position)) if variable := self.variable(operand):
                return self.reader(Symbol(name, position * variable.element_size), type_name)
        register = self.register(operand)
        if register.dtype == dtype:
            return lambda threads: threads.get(register)
        if register.dtype.itemsize == dtype.itemsize:
            return lambda threads: threads.get(register).view(dtype)
        return lambda threads: threads.get(register).astype(dtype)

    def rows_reader(self, operand: Operand, type_name: str) -> Reader:
        readers = [self.reader(item, type_name) for item in self.items(operand)]
        dtype = dtype_of(type_name)

        def read_rows(threads: Threads) -> Array:
            rows = np.empty((threads.size, len(readers)), dtype)
            for column, read in enumerate(readers):
                rows[:, column] = read(threads)
            return rows

        return read_rows

    def writer(self, operand: Item) -> Writer:
        """Takes integers or booleans. A wider register is filled by the values' own sign."""
        if operand == Symbol("_"):
            return lambda threads, values: None
        register = self.register(operand)
        return lambda threads, values: threads.set(register, values)

    def rows_writer(self, operand: Operand) -> Writer:
        writers = [self.writer(item) for item in self.items(operand)]

        def write_rows(threads: Threads, rows: Array) -> None:
            if rows.shape[1] != len(writers):
                raise InvalidPtx(f"{show(operand)} does not hold {rows.shape[1]} values")
            for column, write in enumerate(writers):
                write(threads, rows[:, column])

        return write_rows

    def address(self, operand: Operand, space: str) -> Reader:
        """Gives int64 addresses for `[base+offset]`, as an instruction on `space` means them."""
        if isinstance(operand, Indexed) and (array := self.variable(operand)):
            start = self.address(Address(operand.name), space)
            index = self.reader(operand.position, "s32")
            return lambda threads: start(threads) + index(threads) * np.int64(array.element_size)
        if not isinstance(operand, Address):
            raise NotModelled(f"the address {show(operand)} is not modelled")
        offset = np.array(operand.offset % (1 << 64), np.uint64).astype(np.int64)
        if variable := self.variable(operand):
            window = window_of(variable.space) if space == "generic" else 0
            return _address_of(variable, int(offset) + window)
        base = self.reader(Symbol(operand.base) if operand.base else 0, "s64")
        return (lambda threads: base(threads) + offset) if offset else base


def _special(name: str, dtype: DType) -> Reader:
    value_of = SPECIAL_REGISTERS[name]

    def read(threads: Threads) -> Array:
        values = np.empty(threads.size, dtype)
        values[:] = np.asarray(value_of(threads.wave, threads.lanes))
        return values

    return read


def _address_of(variable: Placed, offset: int) -> Reader:
    if variable.space == "elsewhere":
        raise NotModelled(f"{variable.name} is bound or defined outside the module")
    if variable.space == "local":
        return lambda threads: threads.get(FRAME_BASE) + (variable.address + offset)
    if variable.space == "shared":
        return lambda threads: _in_own_block(threads, variable) + offset
    return lambda threads: np.full(threads.size, variable.address + offset, np.int64)


def _in_own_block(threads: Threads, variable: Placed) -> Array:
    if (address := threads.wave.grid.shared_addresses.get(variable)) is None:
        raise NotModelled(f"{variable.name} is shared memory that the kernel does not lead to")
    addresses: Array = (threads.wave.rank(threads.lanes) << RANK_SHIFT) + address
    return addresses

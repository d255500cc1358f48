"""Write a tree as tidy PTX, which parses to the same tree."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import assert_never

from ptxprobe.ptx import syntax
from ptxprobe.ptx.syntax import Declaration, Item, Operand, Statement, Variable

_INDENT = "    "


def print_module(items: Iterable[Item]) -> bytes:
    lines: list[str] = []
    for item in items:
        is_large = isinstance(item, syntax.Function | syntax.DebugSection)
        lines += [""] * (is_large and bool(lines)) + [*lines_of(item)]
    return "".join(f"{line}\n" for line in lines).encode("latin-1")


def lines_of(node: Item | Statement) -> Iterator[str]:
    match node:
        case syntax.Instruction(_, opcode, operands, predicate):
            condition = f"@{show(predicate)} " if predicate else ""
            yield f"{condition}{opcode} {_listed(operands)}".rstrip() + ";"
        case syntax.Label(_, name):
            yield f"{name}:"
        case syntax.Directive(_, name, text):
            yield f".{name} {text}".rstrip()
        case Declaration():
            yield f"{_declaration(node)};"
        case syntax.Block(_, statements):
            yield "{"
            for statement in statements:
                indent = "" if isinstance(statement, syntax.Label) else _INDENT
                yield from (indent + line for line in lines_of(statement))
            yield "}"
        case syntax.DebugSection(_, name, lines):
            yield from (f".section {name}", "{", *(_INDENT + line for line in lines), "}")
        case syntax.Function():
            yield from _function(node)


def show(operand: Operand) -> str:
    match operand:
        case int():
            return str(operand)
        case syntax.Symbol(name, offset, is_generic, mask):
            text = _sum(f"generic({name})" if is_generic else name, offset)
            return f"0x{mask:X}({text})" if mask else text
        case syntax.Real(bits, size):
            return f"0{'f' if size == 4 else 'd'}{bits:0{2 * size}X}"
        case syntax.Signed(sign, inner):
            return sign + show(inner)
        case syntax.Pair(first, second):
            return f"{show(first)}|{show(second)}"
        case syntax.Vector(items):
            return f"{{{_listed(items)}}}"
        case syntax.Arguments(items):
            return f"({_listed(items)})"
        case syntax.Address(base, offset, rest):
            return f"[{_listed((syntax.Symbol(base, offset) if base else offset, *rest))}]"
        case syntax.Indexed(name, position):
            return f"{name}[{show(position)}]"
        case syntax.Field(name, value):
            return f"{name} = {show(value)}"
    assert_never(operand)


def _function(function: syntax.Function) -> Iterator[str]:
    results, parameters = (
        ", ".join(map(_declaration, each)) for each in (function.results, function.parameters)
    )
    head = (
        f"{_dotted(function.qualifiers)} {results and f'({results}) '}{function.name}({parameters})"
    )
    lines = [head, *(line for each in function.directives for line in lines_of(each))]
    if function.body is None:
        yield " ".join(lines) + ";"
    else:
        yield from (*lines, *lines_of(function.body))


def _declaration(declaration: Declaration) -> str:
    return f"{_dotted(declaration.qualifiers)} {', '.join(map(_variable, declaration.variables))}"


def _variable(variable: Variable) -> str:
    name, dims, registers, initialiser = variable
    name += "".join(f"[{'' if length is None else length}]" for length in dims)
    name += "" if registers is None else f"<{registers}>"
    return name if initialiser is None else f"{name} = {show(initialiser)}"


def _dotted(qualifiers: Iterable[str]) -> str:
    return " ".join(f".{qualifier}" for qualifier in qualifiers)


def _listed(operands: Iterable[Operand]) -> str:
    return ", ".join(map(show, operands))


def _sum(name: str, offset: int) -> str:
    return f"{name}+{offset}" if offset else name  # ptxas takes `a+-4`, and not `a-4`.

"""Look into a module's tree, and make changed copies of it. Pure.

A statement is known by its span, which it keeps through every change.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from ptxprobe.ptx import syntax
from ptxprobe.ptx.operands import NAME
from ptxprobe.ptx.syntax import Function, Item, Operand, Span, Statement

Tree = tuple[Item, ...]
Node = Item | Statement
Edit = Callable[[], Tree]
"""Makes one candidate. Most are never tried, so they are made only on demand."""

HEADER = ("version", "target", "address_size")
_NAME = re.compile(rf"(?<![\w$.%]){NAME}")


def definitions(tree: Tree) -> list[Function]:
    """The functions that have a body."""
    return [item for item in tree if isinstance(item, Function) and item.body]


def statements_of(*functions: Function) -> Iterator[Statement]:
    """Every statement of `functions`, at any depth."""
    for function in functions:
        yield from syntax.walk(function.body.statements if function.body else ())


def instructions_of(*functions: Function) -> Iterator[syntax.Instruction]:
    return (each for each in statements_of(*functions) if isinstance(each, syntax.Instruction))


def names_used(nodes: Iterable[Node]) -> list[str]:
    """The names that `nodes` mention and do not declare there, in order, each once."""
    return list(dict.fromkeys(name.partition(".")[0] for node in nodes for name in _uses(node)))


def _uses(node: Node) -> Iterator[str]:
    match node:
        case syntax.Instruction(_, _, operands, predicate):
            for operand in (predicate, *operands):
                yield from syntax.names_in(operand)
        case syntax.Declaration(_, _, variables):
            for variable in variables:
                yield from syntax.names_in(variable.initialiser)
        case syntax.Directive(_, _, text):
            yield from _NAME.findall(text)
        case syntax.DebugSection(_, _, lines):
            yield from _NAME.findall("\n".join(lines))
        case syntax.Block(_, statements) | Function(body=syntax.Block(_, statements)):
            for statement in statements:
                yield from _uses(statement)


def stem_of(register: str) -> str:
    """`%r` for `%r17`, which is the name that `%r<20>` declares."""
    return register.rstrip("0123456789")


def replaced(tree: Tree, replacements: Mapping[Span, Sequence[Node]]) -> Tree:
    """`tree` with any number of nodes in place of each node that has one of these spans."""
    return mapped(tree, lambda node: replacements.get(node.span, (node,)))


def mapped(nodes: Iterable[Node], change: Callable[[Node], Sequence[Node]]) -> tuple[Any, ...]:
    """`nodes` with `change` made to each, and then to all that is in it. Empty blocks go."""
    result: list[Node] = []
    for node in (new for old in nodes for new in change(old)):
        if isinstance(node, Function):
            body = node.body
            node = node._replace(
                results=mapped(node.results, change),
                parameters=mapped(node.parameters, change),
                directives=mapped(node.directives, change),
                body=body and body._replace(statements=mapped(body.statements, change)),
            )
        elif isinstance(node, syntax.Block):
            node = node._replace(statements=mapped(node.statements, change))
            if not node.statements:
                continue
        result.append(node)
    return tuple(result)


def with_uses_renamed(node: Node, names: Mapping[str, str]) -> Node:
    """`node` itself, but not what is nested in it, with `names` changed where it mentions them."""
    match node:
        case syntax.Instruction(_, _, operands, predicate):
            return node._replace(
                operands=tuple(_renamed(operand, names) for operand in operands),
                predicate=_renamed(predicate, names),
            )
        case syntax.Declaration(_, _, variables):
            renamed = (
                each._replace(initialiser=_renamed(each.initialiser, names)) for each in variables
            )
            return node._replace(variables=tuple(renamed))
        case syntax.Directive(_, _, text):
            return node._replace(text=_renamed_text(text, names))
        case syntax.DebugSection(_, _, lines):
            return node._replace(lines=tuple(_renamed_text(line, names) for line in lines))
    return node


def _renamed(operand: Operand | None, names: Mapping[str, str]) -> Any:
    def each(operands: Iterable[Operand]) -> tuple[Operand, ...]:
        return tuple(_renamed(inner, names) for inner in operands)

    match operand:
        case syntax.Symbol(name):
            return operand._replace(name=_renamed_text(name, names))
        case syntax.Signed(sign, inner):
            return syntax.Signed(sign, _renamed(inner, names))
        case syntax.Pair(first, second):
            return syntax.Pair(*each((first, second)))
        case syntax.Vector(items) | syntax.Arguments(items):
            return operand._replace(items=each(items))
        case syntax.Address(base, offset, rest):
            return syntax.Address(base and names.get(base, base), offset, each(rest))
        case syntax.Indexed(name, position):
            return syntax.Indexed(names.get(name, name), _renamed(position, names))
    return operand


def _renamed_text(text: str, names: Mapping[str, str]) -> str:
    return _NAME.sub(lambda name: names.get(name[0], name[0]), text)

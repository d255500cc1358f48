"""The changes that make one instruction, block or function simpler. Pure.

A change need not keep the module's meaning, or even its validity: a trial judges each.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from ptxprobe.ptx.syntax import (
    Address,
    Arguments,
    Block,
    Declaration,
    Function,
    Instruction,
    Operand,
    Real,
    Symbol,
)
from ptxprobe.reduce.tree import (
    Edit,
    Node,
    Tree,
    definitions,
    instructions_of,
    mapped,
    names_used,
    replaced,
    statements_of,
    stem_of,
    with_uses_renamed,
)

_ZEROS: Mapping[str, Operand] = {"f32": Real(0, 4), "f64": Real(0, 8)}
# ptxas lets some of these go missing, but the PTX ISA does not.
_MANDATORY = ("sync", "aligned")


def blocks(tree: Tree) -> Iterator[Edit]:
    """Drop the braces around a nested block."""
    for block in statements_of(*definitions(tree)):
        if isinstance(block, Block):
            yield partial(replaced, tree, {block.span: block.statements})


def calls(tree: Tree) -> Iterator[Edit]:
    """Make a called function a kernel, and drop its callers."""
    for function in definitions(tree):
        if not function.is_kernel and function.body:
            yield partial(_as_kernel, tree, function, function.body)


def _as_kernel(tree: Tree, function: Function, body: Block) -> Tree:
    own = (*function.results, *(each for each in function.parameters if each.space == "reg"))
    kernel = function._replace(
        qualifiers=("visible", "entry"),
        results=(),
        parameters=tuple(each for each in function.parameters if each not in own),
        body=body._replace(statements=(*own, *body.statements)),
    )
    return tuple(
        kernel if item is function else item
        for item in tree
        if item is function or not isinstance(item, Function) or _is_callee(item, function)
    )


def _is_callee(other: Function, function: Function) -> bool:
    is_caller = other.is_kernel or function.name in names_used([other])
    return other.name != function.name and not is_caller


def parameters(tree: Tree) -> Iterator[Edit]:
    """Drop the parameters and results that a function does not use, from its calls too."""
    for function in definitions(tree):
        used = names_used([function])
        for field in ("parameters", "results"):
            declared = getattr(function, field)
            unused = [at for at, each in enumerate(declared) if each.variables[0].name not in used]
            for going in (unused, *([at] for at in unused if unused[1:])) if unused else ():
                yield partial(
                    mapped, tree, partial(_without_parameters, function.name, field, going)
                )


def _without_parameters(name: str, field: str, going: Sequence[int], node: Node) -> Sequence[Node]:
    if isinstance(node, Function) and node.name == name:
        left = tuple(each for at, each in enumerate(getattr(node, field)) if at not in going)
        return (
            node._replace(results=left) if field == "results" else node._replace(parameters=left),
        )
    if isinstance(node, Instruction) and node.mnemonic == "call" and Symbol(name) in node.operands:
        # call (results), name, (parameters)
        operands = list(node.operands)
        place = operands.index(Symbol(name)) + (-1 if field == "results" else 1)
        if 0 <= place < len(operands) and isinstance(given := operands[place], Arguments):
            passed = tuple(each for at, each in enumerate(given.items) if at not in going)
            operands[place : place + 1] = [Arguments(passed)] if passed else []
        return (node._replace(operands=tuple(operands)),)
    return (node,)


def chains(tree: Tree) -> Iterator[Edit]:
    """Drop an instruction, and use one of its inputs wherever its result was used."""
    for function in definitions(tree):
        types = _register_types(function)
        for instruction in instructions_of(function):
            result, *inputs = [_register(each, types) for each in instruction.operands] or [None]
            for source in dict.fromkeys(inputs):
                if result and source and result != source and result[1][1:] == source[1][1:]:
                    yield partial(_bypassed, tree, function, instruction, {result[0]: source[0]})


def _bypassed(
    tree: Tree, function: Function, instruction: Instruction, names: Mapping[str, str]
) -> Tree:
    def change(node: Node) -> Sequence[Node]:
        return () if node is instruction else (with_uses_renamed(node, names),)

    return replaced(tree, {function.span: mapped([function], change)})


def operands(tree: Tree) -> Iterator[Edit]:
    """Drop a predicate, an offset or a modifier, or put a zero in place of a register."""
    for function in definitions(tree):
        types = _register_types(function)
        for instruction in instructions_of(function):
            for simpler in _simpler(instruction, types):
                yield partial(replaced, tree, {instruction.span: (simpler,)})


def _simpler(instruction: Instruction, types: Mapping[str, str]) -> Iterator[Instruction]:
    def with_operand(at: int, operand: Operand) -> Instruction:
        old = instruction.operands
        return instruction._replace(operands=(*old[:at], operand, *old[at + 1 :]))

    if instruction.predicate:
        yield instruction._replace(predicate=None)
    for at, operand in enumerate(instruction.operands):
        if isinstance(operand, Address) and operand.base and operand.offset:
            yield with_operand(at, operand._replace(offset=0))
        elif at and (register := _register(operand, types)):
            yield with_operand(at, _ZEROS.get(register[1], 0))
    words = instruction.opcode.split(".")
    for at in range(1, len(words) - 1):  # The last is the type, which is never optional.
        if words[at] not in _MANDATORY:
            yield instruction._replace(opcode=".".join(words[:at] + words[at + 1 :]))


def _register_types(function: Function) -> dict[str, str]:
    return {
        variable.name: statement.type
        for statement in statements_of(function)
        if isinstance(statement, Declaration) and statement.space == "reg"
        for variable in statement.variables
    }


def _register(operand: Operand, types: Mapping[str, str]) -> tuple[str, str] | None:
    """The name and the type of `operand`, if it is a register."""
    if not isinstance(operand, Symbol):
        return None
    declared = types.get(operand.name) or types.get(stem_of(operand.name))
    return (operand.name, declared) if declared else None

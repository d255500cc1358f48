"""The last changes to a reduced module, which make it easier to read and to try elsewhere. Pure."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

from ptxprobe.ptx.syntax import Declaration, Directive, Function, Label
from ptxprobe.reduce.tree import (
    Edit,
    Node,
    Tree,
    definitions,
    mapped,
    names_used,
    replaced,
    statements_of,
    stem_of,
    with_uses_renamed,
)

_LONGEST_NAME = 24


def registers(tree: Tree) -> Iterator[Edit]:
    """Number a function's registers from 0 in order of use, and declare no more than it uses."""
    for function in definitions(tree):
        yield partial(_renumbered, tree, function)


def _renumbered(tree: Tree, function: Function) -> Tree:
    declarations = (each for each in statements_of(function) if isinstance(each, Declaration))
    stems = {v.name for each in declarations for v in each.variables if v.registers is not None}
    names: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for name in names_used([function]):
        if (stem := stem_of(name)) in stems and stem != name:
            names[name] = f"{stem}{counts[stem]}"
            counts[stem] += 1

    def change(node: Node) -> Sequence[Node]:
        if not isinstance(node, Declaration):
            return (with_uses_renamed(node, names),)
        fitted = (
            each._replace(registers=counts[each.name] or each.registers) for each in node.variables
        )
        return (node._replace(variables=tuple(fitted)),)

    return replaced(tree, {function.span: mapped([function], change)})


def declarations(tree: Tree) -> Iterator[Edit]:
    """Declare a function's registers at its top, on one line for each type."""
    for function in definitions(tree):
        if not (body := function.body):
            continue
        by_type: dict[tuple[str, ...], Declaration] = {}
        rest = []
        for each in body.statements:
            if not (isinstance(each, Declaration) and each.space == "reg"):
                rest.append(each)
            elif (first := by_type.setdefault(each.qualifiers, each)) is not each:
                by_type[each.qualifiers] = first._replace(
                    variables=first.variables + each.variables
                )
        gathered = function._replace(body=body._replace(statements=(*by_type.values(), *rest)))
        yield partial(replaced, tree, {function.span: (gathered,)})


def long_names(tree: Tree) -> Iterator[Edit]:
    """Put a short name, such as `kernel0`, in place of a long or mangled one."""
    declared = dict(_declared(tree))
    taken = {*declared, *names_used(tree)}
    for name, noun in declared.items():
        if len(name) > _LONGEST_NAME or name.startswith("_Z"):
            short = next(new for n in itertools.count() if (new := f"{noun}{n}") not in taken)
            yield partial(mapped, tree, partial(_renamed, {name: short}))


def _declared(nodes: Iterable[Node]) -> Iterator[tuple[str, str]]:
    """Each name, with the noun for what it is."""
    for node in nodes:
        if isinstance(node, Function):
            yield node.name, "kernel" if node.is_kernel else "function"
            yield from _declared((*node.results, *node.parameters, *statements_of(node)))
        elif isinstance(node, Label):
            yield node.name, "label"
        elif isinstance(node, Declaration):
            yield from ((variable.name, node.space) for variable in node.variables)


def _renamed(names: Mapping[str, str], node: Node) -> Sequence[Node]:
    if isinstance(node, Function | Label):
        return (node._replace(name=names.get(node.name, node.name)),)
    if isinstance(node, Declaration):
        renamed = (each._replace(name=names.get(each.name, each.name)) for each in node.variables)
        node = node._replace(variables=tuple(renamed))
    return (with_uses_renamed(node, names),)


def lower_isas(isas: Sequence[str], tree: Tree) -> Iterator[Edit]:
    """Lower `.version` to the first of `isas` that will do, so that older releases can be tried."""
    for item in tree:
        if isinstance(item, Directive) and item.name == "version":
            for isa in itertools.takewhile(item.text.__ne__, isas):
                yield partial(replaced, tree, {item.span: (item._replace(text=isa),)})

"""The kinds of part that can be cut out of a module, many at a time. Pure.

No cut takes away a name that is still in use, so nearly every candidate is valid PTX.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from ptxprobe.ptx.syntax import (
    Block,
    DebugSection,
    Declaration,
    Directive,
    Function,
    Instruction,
    Label,
    Span,
    Vector,
)
from ptxprobe.reduce.search import Parts
from ptxprobe.reduce.tree import (
    HEADER,
    Node,
    Tree,
    definitions,
    mapped,
    names_used,
    replaced,
    statements_of,
    stem_of,
)


def debug_data(tree: Tree) -> Parts[Tree]:
    """All debug sections and line numbers, as one part, since they refer to each other."""

    def change(node: Node) -> Sequence[Node]:
        match node:
            case DebugSection() | Directive(name="loc" | "file"):
                return ()
            case Directive(name="target"):
                return (node._replace(text=", ".join(i for i in node.items if i != "debug")),)
        return (node,)

    return Parts(1, lambda _: mapped(tree, change))


def functions(tree: Tree) -> Parts[Tree]:
    """The functions. One that others still refer to only loses its body."""
    defined = definitions(tree)
    uses = {item.span: names_used([item]) for item in tree}

    def without(run: slice) -> Tree:
        names = {function.name for function in defined[run]}
        going = {item.span for item in tree if isinstance(item, Function) and item.name in names}
        needed = {name for span, used in uses.items() if span not in going for name in used}
        return tuple(
            _emptied(item) if isinstance(item, Function) and item.span in going else item
            for item in tree
            if not (isinstance(item, Function) and item.span in going and item.name not in needed)
        )

    return Parts(len(defined), without)


def _emptied(function: Function) -> Function:
    return function._replace(body=function.body and Block(function.body.span, ()))


def instructions(tree: Tree) -> Parts[Tree]:
    """The instructions of all functions. A run of them takes its blocks along."""
    statements = statements_of(*definitions(tree))
    return _nodes(tree, (each for each in statements if isinstance(each, Instruction)))


def directives(tree: Tree) -> Parts[Tree]:
    """Each section, and each directive other than the header's."""
    attributes = (each for item in tree if isinstance(item, Function) for each in item.directives)
    nodes = (*tree, *attributes, *statements_of(*definitions(tree)))
    return _nodes(
        tree,
        (
            each
            for each in nodes
            if isinstance(each, Directive | DebugSection) and each.name not in HEADER
        ),
    )


def _nodes(tree: Tree, nodes: Iterable[Node]) -> Parts[Tree]:
    spans = [node.span for node in nodes]
    return Parts(len(spans), lambda run: replaced(tree, dict.fromkeys(spans[run], ())))


def unused_names(tree: Tree) -> Parts[Tree]:
    """The registers, variables, labels and prototypes that nothing refers to."""
    used = set(names_used(tree))
    in_sections = names_used(item for item in tree if isinstance(item, DebugSection))
    unused = list(_unused(tree, used))
    for function in definitions(tree):
        unused += _unused(statements_of(function), {*names_used([function]), *in_sections})

    def without(run: slice) -> Tree:
        going = set(unused[run])

        def change(node: Node) -> Sequence[Node]:
            if not isinstance(node, Declaration):
                return () if (node.span, "") in going else (node,)
            left = tuple(each for each in node.variables if (node.span, each.name) not in going)
            return (node._replace(variables=left),) if left else ()

        return mapped(tree, change)

    return Parts(len(unused), without)


def _unused(nodes: Iterable[Node], used: set[str]) -> Iterator[tuple[Span, str]]:
    """The span of each, and for one variable of a declaration, its name."""
    stems = set(map(stem_of, used))
    for node in nodes:
        match node:
            case Label(span, name) | Function(span, name=name, body=None) if name not in used:
                yield span, ""
            case Declaration(span, _, variables):
                for variable in variables:
                    if variable.name not in (used if variable.registers is None else stems):
                        yield span, variable.name


def section_lines(tree: Tree) -> Parts[Tree]:
    """The lines of the debug sections that had to stay."""
    sections = [item for item in tree if isinstance(item, DebugSection)]
    places = [(section.span, at) for section in sections for at in range(len(section.lines))]

    def without(run: slice) -> Tree:
        going = set(places[run])

        def shortened(section: DebugSection) -> DebugSection:
            left = (
                line for at, line in enumerate(section.lines) if (section.span, at) not in going
            )
            return section._replace(lines=tuple(left))

        return replaced(tree, {section.span: (shortened(section),) for section in sections})

    return Parts(len(places), without)


def initial_values(tree: Tree) -> Parts[Tree]:
    """The elements of the arrays' initialisers."""
    places = [
        (item.span, variable.name, at)
        for item in tree
        if isinstance(item, Declaration)
        for variable in item.variables
        if isinstance(variable.initialiser, Vector)
        for at in range(len(variable.initialiser.items))
    ]

    def without(run: slice) -> Tree:
        going = set(places[run])

        def shortened(declaration: Declaration) -> Declaration:
            variables = list(declaration.variables)
            for index, variable in enumerate(variables):
                if isinstance(variable.initialiser, Vector):
                    values = enumerate(variable.initialiser.items)
                    left = [
                        v for at, v in values if (declaration.span, variable.name, at) not in going
                    ]
                    variables[index] = variable._replace(
                        initialiser=Vector(tuple(left)) if left else None
                    )
            return declaration._replace(variables=tuple(variables))

        return tuple(shortened(item) if isinstance(item, Declaration) else item for item in tree)

    return Parts(len(places), without)


def text_lines(lines: tuple[bytes, ...]) -> Parts[tuple[bytes, ...]]:
    """The lines of a module that has to be handled as text."""
    return Parts(len(lines), lambda run: lines[: run.start] + lines[run.stop :])

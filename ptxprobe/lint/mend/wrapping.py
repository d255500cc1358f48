"""Put the one stage that starts ptxas behind a new `%if`, and leave the rest of its line to run."""

from __future__ import annotations

from ptxprobe.lint.branches import Guard
from ptxprobe.lint.mend.dependence import Node
from ptxprobe.lint.source import Edit, insertion

Span = tuple[int, int]


def wrapped(node: Node, condition: str) -> tuple[Edit, ...]:
    """The edits that guard `node` with `condition`; none if that would harm another command.

    llc | %if C %{ ... %}     cannot vanish, so the operator goes inside:  llc %if C %{ | ptxas %}
    %if C %{ ptxas %} && b    cannot either, and so it gets an `%else %{ true %}`
    """
    run, stage = node.run, node.stage
    if node.readers or node.hides_commands or stage.operator in ("||", "&"):
        return ()
    end = max([stage.end, *(g.end for g in run.guards if stage.start <= g.start < stage.end)])
    takes_operator = stage.operator and stage.operator_start >= _branch_of(node)[0]
    start = stage.operator_start if takes_operator else stage.start
    if (stage.operator == "|" and not takes_operator) or any(
        _is_cut(guard, (start, end)) or _goes_on_after(guard, node) for guard in run.guards
    ):
        return ()
    first, last = run.own_offset(start), run.own_offset(end)
    if first is None or last is None:
        return ()
    space = "" if run.text.value[start - 1].isspace() else " "
    otherwise = "" if takes_operator or _is_alone(node, (start, end)) else " %else %{ true %}"
    return insertion(first, f"{space}%if {condition} %{{ "), insertion(last, f" %}}{otherwise}")


def _branch_of(node: Node) -> Span:
    """The innermost branch around the stage, or else its whole line."""
    for guard, truth in node.within[-1:]:
        return guard.branches[not truth]
    return 0, len(node.run.text.value)


def _is_cut(guard: Guard, span: Span) -> bool:
    """Whether a `%if` around `span` would overlap `guard` without nesting."""
    start, end = span
    is_apart = guard.end <= start or end <= guard.start
    is_inside = start <= guard.start and guard.end <= end
    is_around = any(first <= start and end <= last for first, last in guard.branches)
    return not (is_apart or is_inside or is_around)


def _goes_on_after(guard: Guard, node: Node) -> bool:
    """Whether `guard` starts within the stage, and also holds a later command."""
    stage = node.stage
    rest = node.run.text.value[stage.end : guard.end]
    return stage.start <= guard.start < stage.end and any(sign in rest for sign in "|&;")


def _is_alone(node: Node, span: Span) -> bool:
    """Whether the line would be empty without `span`."""
    value = node.run.text.value
    for guard, truth in reversed(node.within):
        start, end = guard.branches[not truth]
        if (value[start : span[0]] + value[span[1] : end]).strip():
            return False
        span = guard.start, guard.end
    return not (value[: span[0]] + value[span[1] :]).strip()

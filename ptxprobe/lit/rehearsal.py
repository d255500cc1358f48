"""Check launch comments against their kernels where no GPU can run them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from lit.ShCommands import Command, Pipeline, Seq

from ptxprobe.lit.commands import Programs, recognise
from ptxprobe.lit.shell import Parsed, Shell
from ptxprobe.lit.tally import CHECK_ONLY


def rehearse(shell: Shell, lines: Sequence[Parsed], programs: Programs) -> bool:
    """Run `lines`, which need a GPU, with each launch only checked. False on a mistake."""
    cut = [_up_to_launch(parsed.command, programs) for parsed in lines]
    last = max((at for at, command in enumerate(cut) if command), default=-1)
    for parsed, command in zip(lines[: last + 1], cut, strict=False):
        if not shell.run(parsed._replace(command=command or parsed.command)):
            # A line with no launch may be reading what an earlier launch would have printed.
            return command is None
    return True


def _up_to_launch(command: Any, programs: Programs) -> Any:
    """`command`, ending at a `%gpu-run` that only checks; None if it has none."""
    if isinstance(command, Seq):
        first, second = (_up_to_launch(side, programs) for side in (command.lhs, command.rhs))
        return Seq(first or command.lhs, "&&", second) if second else first
    for at, each in enumerate(command.commands if command else ()):
        invocation = recognise(list(map(str, each.args)), programs)
        if invocation and invocation.tool == "launch":
            words = [*each.args[invocation.negations :], CHECK_ONLY]
            inputs = [redirect for redirect in each.redirects if redirect[0] == ("<",)]
            return Pipeline([*command.commands[:at], Command(words, inputs)], pipe_err=True)
    return None

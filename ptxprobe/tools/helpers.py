"""Call a built-in tool in a helper process, where its native code may abort or keep state."""

from __future__ import annotations

from collections.abc import Callable

from ptxprobe.process.helper import Helper
from ptxprobe.values.outcome import Outcome


def call(
    helper: Helper, function: Callable[..., Outcome | None], *arguments: object, timeout: float
) -> Outcome:
    """The outcome of `function` in `helper`, with what native code printed added to it."""
    reply = helper.call(function, *arguments, timeout=timeout)
    result: Outcome | None = reply.value
    if result is None:
        return reply.outcome
    return result._replace(
        stdout=reply.outcome.stdout + result.stdout, stderr=reply.outcome.stderr + result.stderr
    )


def call_once(
    function: Callable[..., Outcome | None], *arguments: object, timeout: float
) -> Outcome:
    """The outcome of `function` in a new helper, which serves nothing else."""
    return call(Helper(max_calls=1), function, *arguments, timeout=timeout)

"""Tell what ptxas did: it assembled, it refused, the command line was wrong, or it broke down."""

from __future__ import annotations

import re

from ptxprobe.errors import NO_ANSWER
from ptxprobe.tools.ptxas.arguments import CommandLine
from ptxprobe.tools.ptxas.listings import broke_down
from ptxprobe.values.checks import ASSEMBLED, REJECTED, Check
from ptxprobe.values.outcome import BREAKDOWN, MISTAKE, Fault, Outcome

# ptxas exits with 255 whatever is wrong, so only its message tells usage from input. A well-formed
# SM or word size that this release lacks is a refusal, and tests rightly expect it.
_BAD_USAGE = re.compile(
    r"^(?!.*, line \d+; ).*(?:Unknown option|argument expected after|Invalid value .* for option"
    r"|Unknown function |[Cc]ould not (?:be )?open"
    r"|Value '(?!(?:(?:sm|compute|lto)_[0-9]+[af]?|32)').*' is not defined for option).*",
    re.MULTILINE,
)
_ERROR = re.compile(r"(?:\bline \d+; )?\b(?:error|fatal) *: .*")
_LONGEST_ERROR = 300


def is_refusal(outcome: Outcome) -> bool:
    """Whether ptxas, or a tool around it, got as far as saying no."""
    return outcome.rejected and outcome.status != NO_ANSWER and not broke_down(outcome.text)


def judged(outcome: Outcome, arguments: CommandLine, empty_input: str) -> Outcome:
    """`outcome` with its checks, fault and error. `empty_input` names an input with no text."""
    if outcome.ok:
        made = (Check(ASSEMBLED, cached=outcome.cached),) if arguments.assembles else ()
        return outcome._replace(checks=made)
    if outcome.timed_out:
        return outcome
    text = outcome.text
    first = _ERROR.search(text)
    error = re.sub(r" +:", ":", first[0], count=1)[:_LONGEST_ERROR] if first else ""
    if empty_input:
        fault = Fault(
            MISTAKE, f"ptxas was given nothing in {empty_input}", quote=first[0] if first else ""
        )
    elif not is_refusal(outcome):
        error = f"ptxas {outcome.ending}" if outcome.crashed or not error else error
        fault = Fault(BREAKDOWN, error)
    elif usage := _BAD_USAGE.search(text):
        fault = Fault(MISTAKE, usage[0], quote=usage[0])
    else:
        return outcome._replace(checks=(Check(REJECTED, cached=outcome.cached),), error=error)
    return outcome._replace(fault=fault, error=error)

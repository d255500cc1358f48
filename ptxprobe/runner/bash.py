"""Lines that need bash, in a suite that asks for the external shell."""

from __future__ import annotations

import re
import shlex

from ptxprobe.errors import BadInput
from ptxprobe.runner.lit_bridge.grammar import parse_line

_SINGLE_QUOTED_OR_ESCAPED = re.compile(r"""("[^"]*")|'[^']*'|\\[^$`\\]""")
_DOUBLE_QUOTED = re.compile(r'"[^"]*"')
_EXPANSION = re.compile(r"[$`]")
_OUTSIDE_QUOTES = re.compile(
    r"[()\[]|<[<>&]|\|&|&>>|[3-9][<>]|(^|\s)[#~{]|\{.*(,|\.\.).*\}|(^|\s)\\"
)
_ASSIGNMENT = re.compile(r"\w+\+?=")
_KEYWORDS = frozenset(
    {".", "alias", "case", "command", "declare", "eval", "exec", "exit", "for", "function", "if"}
    | {"let", "local", "read", "set", "shopt", "source", "time", "trap", "type", "ulimit", "umask"}
    | {"unset", "until", "wait", "while"}
)
# Prints the commands that bring another bash to this one's state. Exported variables go first,
# since that bash would inherit one that this has unset.
_PRINT_STATE = (
    "echo 'unset $(compgen -e)'; declare -p; declare -f; printf 'cd %q\\n' \"$PWD\"; umask -p; "
    "for _limit in c d f n s t v; do printf 'ulimit -S -%s ' $_limit; ulimit -S -$_limit; done; "
    "shopt -po noclobber noglob nounset pipefail; shopt -p"
)


def needs_bash(text: str) -> bool:
    """Whether a line may mean something else to bash than to lit's shell."""
    unquoted = _SINGLE_QUOTED_OR_ESCAPED.sub(lambda found: found[1] or "_", text)
    if _EXPANSION.search(unquoted) or _OUTSIDE_QUOTES.search(_DOUBLE_QUOTED.sub("_", unquoted)):
        return True
    try:
        pipelines = parse_line(text)
    except BadInput:
        return True
    # In bash, `!` negates a whole pipeline and not only its first stage.
    if any(
        each.operator == "&" or (each.stages[0].words[0] == "!" and each.stages[1:])
        for each in pipelines
    ):
        return True
    firsts = (stage.words[0] for pipeline in pipelines for stage in pipeline.stages)
    return any(word in _KEYWORDS or _ASSIGNMENT.match(word) for word in firsts)


def bash_script(line: str, state_file: str, *, pipefail: bool) -> str:
    """A script that runs `line` in the state that the test's last line left."""
    state = shlex.quote(state_file)
    save = f"{{ {_PRINT_STATE}; }} >| {state}"
    return (
        f"{'set -o pipefail; ' if pipefail else ''}[ ! -f {state} ] || . {state} 2> /dev/null\n"
        f"trap {shlex.quote(save)} EXIT\n{line}\n"
    )

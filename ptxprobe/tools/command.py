"""A command as a program. `spelling.as_program` writes its arguments.

    python -P command.py [NAME=VALUE...] --ptxas=PATH (--program=PATH | --probe) WORD ARGUMENT...

lit gives tests almost none of its environment, so the variables that matter come as arguments.
"""

from __future__ import annotations

import os
import signal
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ptxprobe.tools.declaration import Command
    from ptxprobe.values.outcome import Outcome


def main(arguments: list[str]) -> int:
    while not arguments[0].startswith("--"):
        variable, _, value = arguments.pop(0).partition("=")
        os.environ.setdefault(variable, value)  # The test's own `env` wins.
        if variable == "PYTHONPATH":
            sys.path[:0] = filter(None, value.split(os.pathsep))
    sys.path.append(os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__)))))

    from ptxprobe.process.signals import exit_on_termination
    from ptxprobe.tools.registry import COMMANDS
    from ptxprobe.values.outcome import BREAKDOWN, Fault, Outcome

    ptxas = arguments[0].partition("=")[2]
    program = None if arguments[1] == "--probe" else arguments[1].partition("=")[2]
    command = COMMANDS.get(arguments[2]) or COMMANDS[f"%{arguments[2]}"]
    exit_on_termination()
    # This stands if `timeout` stops us, whose own status `not` would accept.
    outcome = Outcome(1, fault=Fault(BREAKDOWN, f"{arguments[2]} was stopped before its end"))
    try:
        outcome = _perform(command, tuple(arguments[3:]), ptxas, program)
    finally:
        _record(command, tuple(arguments[3:]), outcome)
    for stream, data in ((sys.stdout, outcome.stdout), (sys.stderr, outcome.stderr)):
        stream.buffer.write(data)
        stream.buffer.flush()
    if outcome.status < 0:
        _die_of(-outcome.status)
    return outcome.status - (1 << 32) if outcome.status >= 1 << 31 else outcome.status


def _perform(
    command: Command, arguments: tuple[str, ...], ptxas: str, program: str | None
) -> Outcome:
    from dataclasses import replace

    from ptxprobe.inputs import MODULE_LIMIT, read_stream
    from ptxprobe.tools.call import Call, perform
    from ptxprobe.tools.registry import program_of
    from ptxprobe.tools.spelling import DATA_VARIABLE, OWN_PATH_VARIABLE

    def prepare_and_run(call: Call) -> Outcome:
        # A script's loop may be reading the same stdin, so it is left alone unless it is needed.
        is_needed = command.always_reads_stdin or "-" in arguments or "/dev/stdin" in arguments
        if is_needed and not sys.stdin.isatty():
            call = call._replace(stdin=read_stream(sys.stdin.buffer, "stdin", MODULE_LIMIT))
        return command.run(
            call._replace(program=program_of(command, ptxas) if program is None else program)
        )

    is_merged = os.fstat(1).st_ino != 0 and os.path.sameopenfile(1, 2)
    data = os.environ.get(DATA_VARIABLE, "")
    env = dict(os.environ)
    # Our own probes must not find the launchers, which would start this program again.
    os.environ["PATH"] = env.get(OWN_PATH_VARIABLE, env.get("PATH", os.defpath))
    call = Call(arguments, env=env, ptxas=ptxas, data=data, merges_streams=is_merged)
    return perform(replace(command, run=prepare_and_run), call)


def _record(command: Command, arguments: tuple[str, ...], outcome: Outcome) -> None:
    from ptxprobe.tools import ledger
    from ptxprobe.tools.spelling import LEDGER_VARIABLE

    if path := os.environ.get(LEDGER_VARIABLE):
        ledger.record(path, ledger.LedgerEntry(command.word, arguments, outcome))


def _die_of(number: int) -> None:
    """Pass a crash on as a crash, which `not` must not take for a rejection."""
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if number != signal.SIGKILL:
            signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)

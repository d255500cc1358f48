"""A tool as a program, for lit's shell: `python -P command.py [VARIABLE=VALUE...] TOOL ARGUMENT...`

lit gives tests almost none of its environment, so the variables that matter come as arguments.
"""

import os
import signal
import sys


def main(arguments: list[str]) -> int:
    while "=" in arguments[0]:
        variable, _, value = arguments.pop(0).partition("=")
        os.environ[variable] = value
    sys.path[:0] = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    sys.path.append(os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__)))))

    from ptxprobe.errors import BadInput
    from ptxprobe.inputs import MODULE_LIMIT, read_stream
    from ptxprobe.process.signals import exit_on_termination
    from ptxprobe.tools.call import Call, no_answer
    from ptxprobe.tools.legacy import call_tool

    exit_on_termination()
    try:
        stdin = b"" if sys.stdin.isatty() else read_stream(sys.stdin.buffer, "stdin", MODULE_LIMIT)
        outcome = call_tool(arguments[0], Call(tuple(arguments[1:]), stdin))
    except BadInput as error:
        outcome = no_answer(arguments[0], "mistake", error)
    for stream, data in ((sys.stdout, outcome.stdout), (sys.stderr, outcome.stderr)):
        stream.buffer.write(data)
        stream.buffer.flush()
    if outcome.status < 0:
        _die_of(-outcome.status)
    return outcome.status - (1 << 32) if outcome.status >= 1 << 31 else outcome.status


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

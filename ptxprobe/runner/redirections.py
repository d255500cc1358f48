"""Where a stage's streams come from and go to."""

from __future__ import annotations

import contextlib
import io
import os
from collections.abc import Iterable
from typing import IO, NamedTuple

from ptxprobe.errors import BadInput
from ptxprobe.inputs import MODULE_LIMIT, read_file

_NOWHERE = ("/dev/null", os.devnull)  # lit takes the first on Windows too.


class Streams(NamedTuple):
    """A stage's input, and the sinks of its two outputs, which may be the same."""

    stdin: bytes
    stdout: IO[bytes]
    stderr: IO[bytes]


def redirect(
    streams: Streams, redirections: Iterable[tuple[str, str]], cwd: str, files: contextlib.ExitStack
) -> Streams:
    """Apply `redirections` from left to right. Files are opened now, and closed with `files`."""
    stdin, stdout, stderr = streams
    source = None

    def sink(name: str, mode: str) -> IO[bytes]:
        if name in _NOWHERE:
            return io.BytesIO()
        own = {"/dev/stdout": stdout, "/dev/stderr": stderr}.get(name)
        return own or files.enter_context(open(os.path.join(cwd, name), mode))

    for operator, name in redirections:
        if operator in ("<", "0<"):
            source = name
        elif operator in (">", "1>", ">>", "1>>"):
            stdout = sink(name, "ab" if operator.endswith(">>") else "wb")
        elif operator in ("2>", "2>>"):
            stderr = sink(name, "ab" if operator.endswith(">>") else "wb")
        elif (operator, name) == ("2>&", "1"):
            stderr = stdout
        elif operator in (">&", "1>&") and name == "2":
            stdout = stderr
        elif operator in (">&", "&>"):
            stdout = stderr = sink(name, "wb")
        else:
            raise BadInput(f"lit's shell has no redirection {operator}{name}")
    # A shell empties its outputs before the command reads anything.
    if source is not None and source != "/dev/stdin":
        stdin = b"" if source in _NOWHERE else read_file(os.path.join(cwd, source), MODULE_LIMIT)
    return Streams(stdin, stdout, stderr)

"""Run one of LLVM's programs to probe it, and keep its answers for as long as it is unchanged."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Sequence

from ptxprobe import cache
from ptxprobe.errors import BrokenTool
from ptxprobe.values.outcome import Outcome

_LIBRARY_FOLDERS = (".", "../lib", "../lib64")
_LOADER_VARIABLES = ("LD_LIBRARY_PATH", "LD_PRELOAD")


def query_program(
    name: str, path: str, *queries: Sequence[str], stdin: bytes = b""
) -> list[Outcome]:
    """Run the program with `--version` and then with each of `queries`, and return the outcomes.

    `name` is that of its tool.
    """
    commands = [(path, *query) for query in (["--version"], *queries)]
    stamps = stamps_of(name, path)
    entry = stamps and cache.key("program", *stamps, repr((commands, stdin)))
    if entry and (stored := cache.load_json(entry)):
        return [Outcome(status, text.encode()) for status, text in stored]
    from ptxprobe.process.run import Job, probe_timeout, run_together

    outcomes = run_together([Job(command, probe_timeout(), stdin) for command in commands])
    answers = [answered(path, outcome, name) for outcome in outcomes]
    if entry and answers[0].ok:  # One that cannot start may lack a library that is not LLVM's.
        cache.store_json(entry, [(each.status, each.text) for each in answers])
    return answers


def answered(program: str, outcome: Outcome, flag: str) -> Outcome:
    """Return `outcome` if it is a yes or a no, and raise BrokenTool for a crash or a hang."""
    if outcome.ok or outcome.rejected:
        return outcome
    raise BrokenTool(
        f"{program} {outcome.ending} when probed. Reinstall it, or choose another with --{flag}."
    )


def stamps_of(name: str, path: str, *, may_be_static: bool = False) -> list[str]:
    """The stamps of a program and of LLVM's shared libraries in its installation.

    The list is empty if what the program runs could change unseen. That includes a program with
    no such libraries in sight, unless it `may_be_static`.
    """
    real = os.path.realpath(path)
    is_itself = os.path.basename(real).lower().startswith(name)  # And not, say, ccache.
    if not is_itself or any(map(os.environ.get, _LOADER_VARIABLES)):
        return []
    with contextlib.suppress(OSError), open(real, "rb") as file:
        libraries = _libraries_beside(real)
        if file.read(2) != b"#!" and (libraries or may_be_static):
            return [cache.stamp(each) for each in (real, *libraries)]
    return []


def _libraries_beside(program: str) -> list[str]:
    found = []
    for folder in (os.path.join(os.path.dirname(program), at) for at in _LIBRARY_FOLDERS):
        for name in sorted(os.listdir(folder)) if os.path.isdir(folder) else ():
            is_llvms = name.startswith(("libLLVM", "libclang", "libMLIR", "LLVM"))
            if is_llvms and (".so" in name or name.endswith(".dll")):
                found.append(os.path.join(folder, name))
    return list(filter(os.path.exists, found))

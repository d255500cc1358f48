"""The built-in FileCheck's command line and time limit."""

from __future__ import annotations

import os
import re
import signal
import sys
import threading
from collections.abc import Sequence
from typing import Any

from ptxprobe import inputs
from ptxprobe.errors import BadInput, Unsupported
from ptxprobe.process.helper import Helper
from ptxprobe.tools import files, helpers
from ptxprobe.tools.call import Call
from ptxprobe.tools.filecheck.builtin.check_file import CheckOptions
from ptxprobe.tools.filecheck.builtin.matching import check
from ptxprobe.tools.filecheck.builtin.patterns import NAME
from ptxprobe.tools.flags import flags_in
from ptxprobe.values.outcome import Outcome

_SWITCHES = {
    name.replace("_", "-"): name
    for name, off in CheckOptions._field_defaults.items()
    if off is False
}
_LISTS = {
    "check-prefix": "prefixes",
    "check-prefixes": "prefixes",
    "comment-prefixes": "comment_prefixes",
}
# These change only what LLVM's FileCheck prints.
_DUMP_FLAGS = ("dump-input", "dump-input-context", "dump-input-filter")
_VERBOSITY_FLAGS = ("v", "vv", "color")
_WITH_VALUE = {"input-file", "implicit-check-not", *_LISTS, *_DUMP_FLAGS}

_helper = Helper()


class _OutOfTime(Exception):
    pass


def check_here(call: Call) -> Outcome:
    settings = _parse(call.arguments)
    checks = files.read(call, settings.check_file, inputs.TEST_LIMIT)
    content = files.read(call, settings.input_file)
    settings = settings._replace(
        check_file=_as_bytes(settings.check_file),
        input_file=_as_bytes(files.shown(settings.input_file)),
    )
    # Only a signal or a kill stops a runaway regex.
    if sys.platform == "win32" or not _is_alarm_free():
        arguments = (settings, checks, content)
        return helpers.call(_helper, check, *arguments, timeout=call.timeout)
    previous = signal.signal(signal.SIGALRM, _give_up)
    try:
        try:
            signal.setitimer(signal.ITIMER_REAL, max(call.timeout, 1e-6))
            return check(settings, checks, content)
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    except _OutOfTime:
        return Outcome(-signal.SIGKILL, timed_out=True)
    finally:
        signal.signal(signal.SIGALRM, previous)


def _is_alarm_free() -> bool:
    if sys.platform == "win32":
        return False
    is_main = threading.current_thread() is threading.main_thread()
    return is_main and not signal.getitimer(signal.ITIMER_REAL)[0]


def _give_up(*_: object) -> None:
    raise _OutOfTime


def _parse(arguments: Sequence[str]) -> CheckOptions:
    check_files = []
    fields: dict[str, Any] = {"input_file": "-"}

    def extend(field: str, *items: object) -> None:
        fields[field] = (*fields.get(field, ()), *items)

    for flag in flags_in(arguments, _WITH_VALUE.__contains__):
        value = flag.value or ""
        if not flag.name:
            check_files.append(value)
        elif flag.name in _SWITCHES:
            fields[_SWITCHES[flag.name]] = flag.is_on
        elif flag.name in _LISTS:
            extend(_LISTS[flag.name], *value.split(","))
        elif flag.name == "input-file":
            fields["input_file"] = value
        elif flag.name == "implicit-check-not":
            extend("implicit_nots", _as_bytes(value))
        elif re.fullmatch(f"D{NAME}", flag.name) and flag.value is not None:
            extend("definitions", (flag.name[1:], _as_bytes(value)))
        elif flag.name.startswith("D#"):
            raise Unsupported(f"{flag} needs LLVM's FileCheck; choose one with --filecheck")
        elif flag.name not in (*_DUMP_FLAGS, *_VERBOSITY_FLAGS):
            raise BadInput(f"{flag} is unknown; check the spelling")
    if len(check_files) != 1:
        raise BadInput("give exactly one check file, as in `FileCheck %s`")
    return CheckOptions(check_files[0], **fields)


def _as_bytes(argument: str) -> str:
    """An argument with one character for each byte, like the text that it is matched against."""
    return os.fsencode(argument).decode("latin-1")

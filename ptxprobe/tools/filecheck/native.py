"""LLVM's own FileCheck, behind the cache of its passes."""

from __future__ import annotations

import functools
import hashlib
import os
import re

from ptxprobe import cache
from ptxprobe.inputs import MODULE_LIMIT, read_file
from ptxprobe.tools.call import Call
from ptxprobe.tools.flags import flags_in
from ptxprobe.tools.native import run_native
from ptxprobe.tools.program_answers import stamps_of
from ptxprobe.values.outcome import MISTAKE, Fault, Outcome

_MISUSE = 2
_UNDEFINED = re.compile(r"^.*: error: undefined variable: .*", re.MULTILINE)


def check_natively(call: Call, options: str) -> Outcome:
    """Run `call.program`. `options` is the test's FILECHECK_OPTS."""
    entry = _cache_entry(call, options)
    if entry and cache.load(entry) is not None:
        return Outcome(0)
    outcome = run_native(call)
    if entry and outcome.ok and not outcome.text and entry == _cache_entry(call, options):
        cache.store(entry, b"")
    if outcome.rejected and not outcome.fault:
        undefined = _UNDEFINED.search(outcome.text)
        if (
            complaint := undefined[0]
            if undefined
            else outcome.status == _MISUSE and outcome.first_line
        ):
            return outcome._replace(fault=Fault(MISTAKE, complaint, quote=complaint))
    return outcome


def _cache_entry(call: Call, options: str) -> str | None:
    """The key of a pass: the program, its arguments, and the content of all that it reads."""
    stamps = _stamps(call.program, cache.stamp(call.program))
    if cache.is_bypassed() or not stamps or any(word[:1] == "@" for word in call.arguments):
        return None
    parts = []
    for flag in flags_in(call.arguments, lambda _: False):
        path = os.path.join(call.cwd, flag.value or "")
        if flag.name not in ("", "input-file") or not flag.value or flag.value == "-":
            parts.append(str(flag))
        elif os.path.isfile(path):
            # The name is left out only where it can be nothing but a file, as `%t` must be.
            name = "" if os.path.isabs(flag.value) else flag.value
            parts += [flag.name, name, hashlib.sha256(read_file(path, MODULE_LIMIT)).hexdigest()]
        elif os.path.exists(path):
            return None
        else:
            parts.append(flag.value)
    return cache.key("FileCheck", *stamps, options, hashlib.sha256(call.stdin).hexdigest(), *parts)


@functools.cache
def _stamps(program: str, _own_stamp: str) -> list[str]:
    return stamps_of("filecheck", program, may_be_static=True)

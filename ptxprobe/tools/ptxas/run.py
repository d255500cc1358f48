"""ptxas itself, behind the cache of results: `ptxas PATH ARGUMENT...`."""

from __future__ import annotations

import hashlib
import json
import os
import re

from ptxprobe import cache
from ptxprobe.errors import NO_ANSWER
from ptxprobe.inputs import MODULE_LIMIT, read_file
from ptxprobe.process import run as process
from ptxprobe.tools.call import Call
from ptxprobe.tools.ptxas.binary import check_unchanged, in_use, is_wrapped
from ptxprobe.tools.ptxas.listings import broke_down
from ptxprobe.values.outcome import Outcome
from ptxprobe.values.report import Report

NO_OUTPUT = ("-o", os.devnull)
BYPASS_VARIABLE = "PTXPROBE_NO_CACHE"

# Options that read and write no file, and whose messages are the same on every run.
_REPEATABLE = re.compile(
    r"( (-c|-g|-w|-O[0-4]|-m32|-m64|-lineinfo|-Werror|--compile-only|--device-debug"
    r"|--generate-line-info|--warning-as-error|--disable-warnings"
    r"|(-arch|--gpu-name|--?opt-level|--?maxrregcount|--?fmad)[= ]\w+))*"
)
# A refusal that is about the module or the options. Others may be about a full disk or memory.
_ABOUT_THE_INPUT = re.compile(r", line \d+; |is not defined for option")


def run(call: Call) -> Outcome:
    return run_ptxas(in_use(call.ptxas), call)


def verify(call: Call) -> Outcome:
    return run(call._replace(arguments=("-c", *NO_OUTPUT, "-", *call.arguments)))


def is_refusal(outcome: Outcome) -> bool:
    """Whether ptxas, or a tool around it, got as far as saying no."""
    return outcome.rejected and outcome.status != NO_ANSWER and not broke_down(outcome.text)


def run_ptxas(ptxas: Report, call: Call) -> Outcome:
    entry = _cache_entry(ptxas, call)
    if entry and (stored := cache.load(entry)):
        status, stdout, stderr = json.loads(stored)
        return Outcome(status, stdout.encode("latin-1"), stderr.encode("latin-1"), cached=True)
    command = (ptxas.path, *call.arguments)
    outcome = process.run(process.Job(command, call.timeout, call.stdin, call.cwd, call.env))
    check_unchanged(ptxas)
    is_lasting = outcome.ok or (is_refusal(outcome) and _ABOUT_THE_INPUT.search(outcome.text))
    # A file that was edited while ptxas read it must not be filed under its old content.
    if entry and is_lasting and ("-" in call.arguments or entry == _cache_entry(ptxas, call)):
        streams = (outcome.stdout.decode("latin-1"), outcome.stderr.decode("latin-1"))
        cache.store(entry, json.dumps((outcome.status, *streams)).encode())
    return outcome


def _cache_entry(ptxas: Report, call: Call) -> str | None:
    """None unless the call's only effects are its status and its messages."""
    arguments = list(call.arguments)
    if os.environ.get(BYPASS_VARIABLE) or "-o" not in arguments or is_wrapped(ptxas):
        return None
    output = slice(arguments.index("-o"), arguments.index("-o") + 2)
    if tuple(arguments[output]) != NO_OUTPUT:
        return None
    del arguments[output]
    for index in reversed(range(len(arguments))):
        source, options = arguments[index], arguments[:index] + arguments[index + 1 :]
        if _REPEATABLE.fullmatch("".join(f" {option}" for option in options)):
            digest = _digest(source, call)
            return digest and cache.key("assembly", ptxas.identity, digest, *call.arguments)
    return None


def _digest(source: str, call: Call) -> str | None:
    if source == "-":
        return hashlib.sha256(call.stdin).hexdigest()
    path = os.path.join(call.cwd, source)
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return None
    return hashlib.sha256(read_file(path, MODULE_LIMIT)).hexdigest()

"""`%ptxas` and `%ptxas-verify`: ptxas itself, behind the cache of its results."""

from __future__ import annotations

import hashlib
import os
import re

from ptxprobe import cache
from ptxprobe.inputs import MODULE_LIMIT, read_file
from ptxprobe.reproducers import MODULE, keep_reproducer
from ptxprobe.tools.call import Call
from ptxprobe.tools.ptxas.arguments import STDIN, CommandLine, parse_arguments
from ptxprobe.tools.ptxas.binary import in_use, is_wrapped
from ptxprobe.tools.ptxas.judgement import is_refusal, judged
from ptxprobe.tools.ptxas.start import start_ptxas
from ptxprobe.tools.spelling import COVERAGE_VARIABLE
from ptxprobe.values.outcome import BREAKDOWN, Outcome
from ptxprobe.values.report import Report

NO_OUTPUT = ("-o", os.devnull)

# Options that read and write no file, and whose messages are the same on every run.
_REPEATABLE = re.compile(
    r"compile-only|gpu-name|machine|device-debug|w|disable-warnings|opt-level|generate-line-info"
    r"|Werror|warning-as-error|maxrregcount|fmad"
)
# A refusal that is about the module or the options. Others may be about a full disk or memory.
_ABOUT_THE_INPUT = re.compile(r", line \d+; |is not defined for option")
# Stands for the input's name in stored messages, since `%t` is another path in each run.
_INPUT_NAME = "\0"


def run(call: Call) -> Outcome:
    """`%ptxas`: the chosen ptxas, with the call's arguments."""
    return run_ptxas(in_use(call.ptxas), call)


def verify(call: Call) -> Outcome:
    """`%ptxas-verify`: assemble stdin to an object that nobody keeps."""
    return run(call._replace(arguments=("-c", *NO_OUTPUT, STDIN, *call.arguments)))


def run_ptxas(ptxas: Report, call: Call) -> Outcome:
    """Run `ptxas`, or recall its answer, and say in the outcome what it did."""
    arguments = parse_arguments(call.arguments, call.cwd)
    module = _only_module(arguments, call)
    outcome = judged(
        _answer(ptxas, call, arguments, module), arguments, _empty_input(arguments, call)
    )
    if outcome.ok and outcome.checks and os.environ.get(COVERAGE_VARIABLE):
        from ptxprobe.tools.ptxas.coverage import sent_of

        sent = sent_of(module or b"", arguments.options.get("gpu-name") or ptxas.default_sm)
        return outcome._replace(checks=(outcome.checks[0]._replace(module=sent),))
    if module and outcome.fault and outcome.fault.kind == BREAKDOWN:
        words = (MODULE if word in arguments.inputs else word for word in call.arguments)
        folder = keep_reproducer(module, (ptxas.path, *words), f"{ptxas.version}: {outcome.error}")
        saved = str(folder / MODULE) if folder else ""
        return outcome._replace(fault=outcome.fault._replace(reproducer=saved))
    return outcome


def _only_module(arguments: CommandLine, call: Call) -> bytes | None:
    """The text that ptxas will read, if it is one module from stdin or a plain file."""
    if len(arguments.inputs) != 1:
        return None
    if arguments.inputs[0] == STDIN:
        return call.stdin
    path = os.path.join(call.cwd, arguments.inputs[0])
    is_plain = os.path.isfile(path) and os.access(path, os.R_OK)
    return read_file(path, MODULE_LIMIT) if is_plain else None


def _empty_input(arguments: CommandLine, call: Call) -> str:
    """The name of an input that is empty or a folder, which ptxas refuses as it would bad PTX."""
    for name in arguments.inputs:
        path = os.path.join(call.cwd, name)
        if name == STDIN:
            is_empty = not call.stdin
        else:
            is_empty = os.path.isdir(path) or (os.path.isfile(path) and not os.path.getsize(path))
        if is_empty:
            return "stdin" if name == STDIN else name
    return ""


def _answer(ptxas: Report, call: Call, arguments: CommandLine, module: bytes | None) -> Outcome:
    if module is None or not _is_cacheable(ptxas, arguments):
        return start_ptxas(ptxas, call)
    [name] = arguments.inputs
    hidden = name if name != STDIN else _INPUT_NAME
    entry = cache.key(
        "assembly",
        ptxas.identity,
        hashlib.sha256(module).hexdigest(),
        str(call.merges_streams),
        *(_INPUT_NAME if word == hidden else word for word in call.arguments),
    )
    hidden = os.fsencode(f" {hidden}, line").decode("latin-1")
    if stored := cache.load_json(entry):
        status, *texts = stored
        stdout, stderr = (text.replace(_INPUT_NAME, hidden).encode("latin-1") for text in texts)
        return Outcome(status, stdout, stderr, cached=True)
    outcome = start_ptxas(ptxas, call)
    is_lasting = outcome.ok or (is_refusal(outcome) and _ABOUT_THE_INPUT.search(outcome.text))
    # A file that was edited while ptxas read it must not be filed under its old content.
    if is_lasting and module == _only_module(arguments, call):
        texts = [data.decode("latin-1") for data in (outcome.stdout, outcome.stderr)]
        if not any(_INPUT_NAME in text for text in texts):
            cache.store_json(entry, [outcome.status, *(t.replace(hidden, "\0") for t in texts)])
    return outcome


def _is_cacheable(ptxas: Report, arguments: CommandLine) -> bool:
    """Whether the call's only effects are its status and its messages."""
    options = dict(arguments.options)
    return (
        options.pop("output-file", "") == os.devnull
        and all(map(_REPEATABLE.fullmatch, options))
        and not (cache.is_bypassed() or is_wrapped(ptxas))
    )

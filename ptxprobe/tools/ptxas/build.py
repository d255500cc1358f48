"""Build a module to its cubin with one call of ptxas, behind the cache."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import json
import os
import re
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ptxprobe import cache
from ptxprobe.errors import BrokenTool
from ptxprobe.inputs import MODULE_LIMIT, read_file
from ptxprobe.process.scratch import SHARED_VARIABLE, check_room, scratch_folder
from ptxprobe.tools.call import FOREVER, Call
from ptxprobe.tools.ptxas.binary import is_wrapped
from ptxprobe.tools.ptxas.judgement import is_refusal
from ptxprobe.tools.ptxas.options import options_in
from ptxprobe.tools.ptxas.resources import read_resources, without_statistics
from ptxprobe.tools.ptxas.start import start_ptxas
from ptxprobe.values.kernels import FunctionResources, Kernel, Resources
from ptxprobe.values.outcome import Outcome
from ptxprobe.values.report import Report

MODULE_NAME = "<module>"
"""What a build's messages call the module, so that they hold wherever the module lies."""

_STDIN_COPY = re.compile(rb"^(\S+ ).*_stdin(?=, line )", re.MULTILINE)
# A refusal that is about the module or the options. Others may be about a full disk or memory.
_ABOUT_THE_INPUT = re.compile(r", line \d+; |is not defined for option|Unresolved |uses too much ")


class Build(NamedTuple):
    outcome: Outcome
    """How ptxas ended. Its `stderr` has all of its messages, and none of its statistics."""
    resources: Resources = Resources()
    cubin: bytes = b""
    seconds: float = 0.0
    """ptxas's CPU time. It and the peak are those of the first run, if the build was cached."""
    peak_memory: int = 0


class BuildOrder(NamedTuple):
    """All that decides what a build gives."""

    ptxas: Report
    options: tuple[str, ...]
    """`-arch` and any others, but neither the input nor the output."""
    path: str | None = None
    """The file that holds the module. Without one, ptxas reads the module from stdin."""
    keeps_cubin: bool = True
    """Without their cubins, far more builds fit into memory and into the cache."""
    timeout: float = FOREVER


def build_cubin(
    ptxas: Report, module: bytes, options: Sequence[str], timeout: float = FOREVER
) -> Build:
    """Build `module` with `options`, which name `-arch` and no output."""
    return build(BuildOrder(ptxas, tuple(options), timeout=timeout), module)


def build(order: BuildOrder, module: bytes) -> Build:
    return cached_build(order, module) or fresh_build(order, module)


def cached_build(order: BuildOrder, module: bytes) -> Build | None:
    entry = _cache_entry(order, module)
    if not (entry and (stored := cache.load(entry))):
        return None
    record, _, cubin = zlib.decompress(stored).partition(b"\n")
    status, log, (kernels, functions, constant), *cost = json.loads(record.decode())
    resources = Resources(
        tuple(map(Kernel._make, kernels)), tuple(map(FunctionResources._make, functions)), constant
    )
    return Build(Outcome(status, stderr=log.encode(), cached=True), resources, cubin, *cost)


def fresh_build(order: BuildOrder, module: bytes) -> Build:
    """Run ptxas, and cache the build if another run would give the same."""
    made = _run(order, module)
    outcome, entry = made.outcome, _cache_entry(order, module)
    is_lasting = outcome.ok or (is_refusal(outcome) and _ABOUT_THE_INPUT.search(outcome.text))
    # A file that was edited while ptxas read it must not be filed under its old content.
    if entry and is_lasting and (not order.path or read_file(order.path, MODULE_LIMIT) == module):
        record = (outcome.status, outcome.text, made.resources, made.seconds, made.peak_memory)
        cache.store(entry, zlib.compress(json.dumps(record).encode() + b"\n" + made.cubin, 1))
    return made


def _run(order: BuildOrder, module: bytes) -> Build:
    operand = order.path or "-"
    if order.path and operand.startswith("-"):  # ptxas would take it for an option.
        operand = os.path.join(os.curdir, operand)
    with _output_file() as output:
        arguments = (*order.options, "-v", "-o", output, operand)
        call = Call(arguments, b"" if order.path else module, timeout=order.timeout)
        outcome = start_ptxas(order.ptxas, call)
        log = _log_of(outcome, operand)
        try:
            cubin = _written_cubin(order, output) if outcome.ok else b""
            resources = read_resources(log, cubin) if outcome.ok else Resources()
        except BrokenTool:
            check_room(os.path.dirname(output), 0)
            raise
        if not outcome.ok:  # A full disk is no fault of the module's.
            check_room(os.path.dirname(output), 0)
    cost = round(outcome.seconds, 4), outcome.peak_memory
    outcome = outcome._replace(stdout=b"", stderr=without_statistics(log).encode())
    return Build(outcome, resources, cubin if order.keeps_cubin else b"", *cost)


def _written_cubin(order: BuildOrder, output: str) -> bytes:
    try:
        with open(output, "rb", buffering=0) as file:
            return file.read()
    except FileNotFoundError:
        command = " ".join((order.ptxas.path, *order.options))
        raise BrokenTool(f"`{command}` succeeded, but wrote no cubin") from None


@contextlib.contextmanager
def _output_file() -> Iterator[str]:
    shared = os.environ.get(SHARED_VARIABLE)
    with contextlib.nullcontext(shared) if shared else scratch_folder() as folder:
        path = os.path.join(folder, f"{os.urandom(8).hex()}.cubin")
        try:
            yield path
        finally:
            with contextlib.suppress(OSError):
                os.unlink(path)


def _log_of(outcome: Outcome, operand: str) -> str:
    """Both streams, with MODULE_NAME for the name of the input."""
    printed, name = outcome.stdout + outcome.stderr, MODULE_NAME.encode()
    if operand == "-":
        printed = _STDIN_COPY.sub(rb"\1" + name, printed)
    else:
        printed = printed.replace(os.fsencode(f" {operand}, line "), b" %s, line " % name)
    return Outcome(0, printed).text


def _cache_entry(order: BuildOrder, module: bytes) -> str | None:
    if cache.is_bypassed() or is_wrapped(order.ptxas) or _names_a_file(order.options):
        return None
    # ptxas takes a trailing NUL from stdin, and not from a file.
    way = f"{'file' if order.path else 'stdin'} {order.keeps_cubin}"
    digest = hashlib.sha256(module).hexdigest()
    return cache.key("build", order.ptxas.identity, digest, way, *order.options)


@functools.lru_cache(maxsize=256)
def _names_a_file(options: tuple[str, ...]) -> bool:
    return any(option.may_name_a_file for option in options_in(options))

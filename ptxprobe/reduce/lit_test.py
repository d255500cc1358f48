"""Write a reduced module as a lit test in the form of test-suites/known-bugs. Pure."""

from __future__ import annotations

import math
import re
import shlex
from collections.abc import Mapping
from itertools import groupby

from ptxprobe.ptx.header import parse_header
from ptxprobe.reduce import failures
from ptxprobe.reduce.failures import Failure
from ptxprobe.reduce.survey import CANNOT_TAKE, FAILS, FAILS_OTHERWISE, PASSES, Survey, having
from ptxprobe.reduce.trials import Setup
from ptxprobe.values.spans import spans
from ptxprobe.values.version import Version

_SYMPTOMS = {
    failures.CRASH: "crash",
    failures.INTERNAL_ERROR: "crash",
    failures.REJECTION: "refusal",
}
# What lit, FileCheck or ptxas would act on in a comment.
_NOT_LITERAL = re.compile(r"\{\{|\[\[|(?<=[A-Z])[:.]|[^ -~]|\\$")
_MESSAGE_CODE = re.compile(r"\(C\d{4}\)")


def lit_test(module: bytes, failure: Failure, setup: Setup, found: Survey) -> bytes:
    """A test that expects the failure on the releases that have it, and success on the others."""
    header = parse_header(module)
    tried = [version for version, fate in found.toolkits.items() if fate != CANNOT_TAKE]
    requires = [f"ptxas-{setup.arch}", f"ptxas-isa-{header.isa}"]
    requires += [f"ptxas-ptr32-{setup.arch}"] * (header.address_size == 32)
    lines = [
        f"ptxas {_NOT_LITERAL.sub('_', str(failure)).rstrip('.')}.",
        f"Seen on {spans(having(found.toolkits, FAILS), tried)}, of the {len(tried)} builds tried.",
        "",
        *_catalogue_fields(failure, setup, found),
        f"REQUIRES: {' && '.join(requires)}",
    ]
    if otherwise := _releases(found.toolkits, FAILS_OTHERWISE):
        lines.append(f"UNSUPPORTED: {otherwise}")
    lines += _run_lines(failure, setup, _releases(found.toolkits, FAILS))
    if b"//" in module or b"/*" in module:  # It may have been a lit test itself.
        lines.append("END.")
    return "".join(f"// {line}".rstrip() + "\n" for line in lines).encode() + b"\n" + module


def _catalogue_fields(failure: Failure, setup: Setup, found: Survey) -> list[str]:
    """The lines that `ptxprobe bugs` reads, for the symptoms that it knows."""
    if failure.kind not in _SYMPTOMS:
        return []
    lines = [
        f"SYMPTOM: {_SYMPTOMS[failure.kind]}",
        f"CANARY: {' '.join(setup.options)}",
        f"SMS: {spans(having(found.sms, FAILS), list(found.sms))}",
    ]
    if levels := having(found.levels, PASSES):
        lines.append(f"WORKAROUND: pass {levels[-1]}")
    if failure.kind == failures.REJECTION:
        lines.append(f"BAD: {_literal_part(failure.message)}")
    return [*lines, ""]


def _run_lines(failure: Failure, setup: Setup, failing: str) -> list[str]:
    command = f"%ptxas {shlex.join(setup.options).replace('%', '%%')} -o %t %s"
    if failure.kind in (failures.CRASH, failures.INTERNAL_ERROR):  # No XFAIL accepts these.
        return [f"RUN: %if {failing} %{{ not --crash %}} {command}"]
    if failure.kind == failures.TIMEOUT:
        return [f"XFAIL: {failing}", f"RUN: timeout {math.ceil(setup.timeout)} {command}"]
    if failure.kind == failures.WARNING:
        return [
            f"XFAIL: {failing}",
            f"RUN: {command} 2>&1 | FileCheck %s --allow-empty",
            f"CHECK-NOT: {_literal_part(failure.message)}",
        ]
    return [f"XFAIL: {failing}", f"RUN: {command}"]


def _literal_part(message: str) -> str:
    """What FileCheck can look for: the message's code, or else its longest piece of fixed text."""
    if code := _MESSAGE_CODE.search(message):
        return code[0]
    pieces = _NOT_LITERAL.split(failures.CHANGING_NUMBER.sub("\n", message))
    return max(pieces, key=len).strip()


def _releases(toolkits: Mapping[str, str], wanted: str) -> str:
    """A lit expression for the releases with that fate, and those not tried that follow them."""
    # Features cannot tell the patches of one release apart.
    chosen = {Version(version).release for version in having(toolkits, wanted)}
    tried = sorted({Version(v).release for v, fate in toolkits.items() if fate != CANNOT_TAKE})
    starts = [next(run) for _, run in groupby(tried, chosen.__contains__)]
    return " || ".join(
        f"ptxas-ge-{start}" + (f" && !ptxas-ge-{end}" if end else "")
        for start, end in zip(starts, [*starts[1:], None], strict=True)
        if start in chosen
    )

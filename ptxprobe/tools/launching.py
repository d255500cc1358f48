"""What `%gpu-run` and `%cpu-run` share: their arguments, and the checks that need no device.

[--data=DIR] [--timeout=SECONDS] [--check-only] [PTXAS_FLAG...] FILE
"""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from ptxprobe.errors import BadInput
from ptxprobe.launch.comments import read_plan
from ptxprobe.launch.plan import Plan
from ptxprobe.launch.signatures import check_plan
from ptxprobe.ptx.header import Header, parse_header
from ptxprobe.tools.call import Call
from ptxprobe.tools.ptxas.auto import BOM_CAUSE
from ptxprobe.tools.ptxas.options import options_in
from ptxprobe.values.checks import SKIPPED, Check
from ptxprobe.values.outcome import Outcome

LAUNCH_SECONDS = 10.0

_OWN_OPTIONS = ("--data", "--timeout", "--check-only")
_CHOSEN_HERE = ("gpu-name", "output-file")


class LaunchRequest(NamedTuple):
    plan: Plan
    flags: list[str]
    """For ptxas."""
    seconds: float
    """For each launch on a GPU."""
    only_checks: bool


def read_request(call: Call) -> LaunchRequest:
    options, flags, file = _parse(call)
    data = options.get("--data") or call.data or None
    plan = read_plan(os.path.join(call.cwd, file), data and os.path.join(call.cwd, data))
    return LaunchRequest(plan, flags, _seconds(options.get("--timeout")), "--check-only" in options)


def check_only(ptx: bytes, plan: Plan, flags: Sequence[str]) -> Outcome:
    check_module(ptx, plan, flags)
    return all_skipped(plan, "only its comments were checked")


def all_skipped(plan: Plan, why: str) -> Outcome:
    return Outcome(0, checks=tuple(Check(SKIPPED, each.kernel, note=why) for each in plan.launches))


def check_module(ptx: bytes, plan: Plan, flags: Sequence[str] = ()) -> Header:
    """Raises BadInput for all that can be told without ptxas or a GPU."""
    if taken := [each.arguments[0] for each in options_in(flags) if each.name in _CHOSEN_HERE]:
        raise BadInput(f"drop {taken[0]}; the module is assembled for the device at hand")
    try:
        header = parse_header(ptx)
    except BadInput as error:
        raise BadInput(f"cannot launch {plan.name}: {error}") from None
    if ptx.startswith(codecs.BOM_UTF8):
        raise BadInput(f"cannot launch {plan.name}: {BOM_CAUSE}")
    if header.address_size == 32:
        raise BadInput(f"cannot launch {plan.name}: a launch needs .address_size 64")
    check_plan(plan, ptx)
    return header


def _parse(call: Call) -> tuple[dict[str, str], list[str], str]:
    """Our options, those of ptxas, and the file, which a flag's value may stand beside."""
    options, flags = {}, []
    for word in call.arguments:
        name, _, value = word.partition("=")
        if name in _OWN_OPTIONS:
            options[name] = value
        else:
            flags.append(word)
    plain = [word for word in flags if not word.startswith("-")]
    files = [word for word in plain if os.path.isfile(os.path.join(call.cwd, word))] or plain[-1:]
    if len(files) != 1:
        raise BadInput("give the one file that has the launch comments, as in `%gpu-run %s`")
    flags.remove(files[0])
    return options, flags, files[0]


def _seconds(text: str | None) -> float:
    if text is None:
        return LAUNCH_SECONDS
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", text) or float(text) == 0:
        raise BadInput(f"write --timeout=SECONDS with a positive number, not {text!r}")
    return float(text)

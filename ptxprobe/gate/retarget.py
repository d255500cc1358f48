"""Suggest the `-arch` that keeps a line running on a toolkit that has dropped its SM."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ptxprobe.matrix.results import Result
from ptxprobe.values.checks import ASSEMBLED, Check
from ptxprobe.values.report import Report
from ptxprobe.values.target import Target, nearest_arch

_LINT_COMMAND = "ptxprobe lint --fix --retarget"
_SM_FEATURE = re.compile(r"ptxas-(sm_[0-9]{1,4}[a-z]?)")
_ARCH_OPTION = re.compile(r"(?:-arch|--gpu-name)[= ]+(sm_[0-9]{1,4}[a-z]?)\b")


def nearest_arch_advice(old: Result, lost: Iterable[Check], ptxas: Report) -> list[str]:
    """A line for each SM that `old` assembled for, that `ptxas` lacks and that another can take."""
    commands = [check.command for check in lost if check.kind == ASSEMBLED]
    if not (commands or (old.has_only_counts and old.tally.assembled)):
        return []
    named = [sm for command in commands for sm in _ARCH_OPTION.findall(command)]
    guarded = [found[1] for name in old.uses if (found := _SM_FEATURE.fullmatch(name))]
    dropped = sorted({Target(sm) for sm in named or guarded} - {*ptxas.sms})
    # An SM that is too new, as on a downgrade, has no nearest one.
    nearest = {sm: nearest_arch(sm, ptxas.sms) for sm in dropped}
    return [
        f"{sm} is gone; -arch={arch} under ptxas-{arch} keeps it running (`{_LINT_COMMAND}`)"
        for sm, arch in nearest.items()
        if arch
    ]

"""Run ptxas, or the user's command, on one module. Each such run is a trial."""

from __future__ import annotations

import os
import re
import shlex
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ptxprobe.errors import BadInput
from ptxprobe.process.run import Job, run
from ptxprobe.process.scratch import check_room, scratch_folder
from ptxprobe.ptx.header import Header
from ptxprobe.reproducers import MODULE
from ptxprobe.tools.call import FOREVER, Call
from ptxprobe.tools.ptxas.arguments import parse_arguments
from ptxprobe.tools.ptxas.judgement import judged
from ptxprobe.tools.ptxas.options import options_in
from ptxprobe.tools.ptxas.start import start_ptxas
from ptxprobe.values.outcome import Outcome
from ptxprobe.values.report import Report
from ptxprobe.values.target import Target, is_target, nearest_arch

FILE_MARK, PTXAS_MARK = "{}", "{ptxas}"
_MARK = re.compile(f"{re.escape(FILE_MARK)}|{re.escape(PTXAS_MARK)}")


class TimeLimitReached(Exception):
    """The time limit of the whole reduction has passed."""


class Setup(NamedTuple):
    """All that a trial depends on, other than the module."""

    ptxas: Report
    arch: Target
    flags: tuple[str, ...] = ()
    """ptxas's other options."""
    command: str = ""
    """The user's shell command, which runs in place of ptxas."""
    timeout: float = FOREVER

    @property
    def options(self) -> tuple[str, ...]:
        return (f"-arch={self.arch}", *self.flags)

    @property
    def uses_ptxas(self) -> bool:
        return not self.command or PTXAS_MARK in self.command

    def at_level(self, level: str) -> Setup:
        """The same, with an optimisation level such as `-O1`."""
        others = (each for each in options_in(self.flags) if each.name != "opt-level")
        return self._replace(flags=(*(word for each in others for word in each.arguments), level))

    def command_for(self, path: str) -> str:
        """The shell command that makes this trial on the file at `path`."""
        ptxas = _quoted([self.ptxas.path, *self.options])
        command = self.command or f"{PTXAS_MARK} -o {os.devnull}"
        command += "" if FILE_MARK in command else f" {FILE_MARK}"
        return _MARK.sub(lambda mark: _quoted([path]) if mark[0] == FILE_MARK else ptxas, command)


def setup_for(ptxas: Report, header: Header, saved: Sequence[str], given: Sequence[str]) -> Setup:
    """The build with the user's `given` options, and those `saved` ones that they leave alone."""
    chosen = options_in(given)
    overridden = {each.name for each in chosen}
    chosen = [*(each for each in options_in(saved) if each.name not in overridden), *chosen]
    sms = {each.arguments[-1].rpartition("=")[2] for each in chosen if each.name == "gpu-name"}
    if len(sms) > 1:
        raise BadInput(f"choose one SM, not {' and '.join(sorted(sms))}")
    # A saved command ran with ptxas's own default.
    default = ptxas.default_sm if saved else nearest_arch(header.target, ptxas.sms)
    arch = sms.pop() if sms else default or header.target
    if not is_target(arch) or arch not in ptxas.sms:
        raise BadInput(f"ptxas {ptxas.version} has no {arch}; choose another --ptxas or --arch")
    others = (each for each in chosen if each.name not in ("gpu-name", "output-file"))
    return Setup(ptxas, Target(arch), tuple(word for each in others for word in each.arguments))


class Trials:
    """Runs trials from any thread, counts them, and stops at the time limit."""

    def __init__(self, time_limit: float = FOREVER) -> None:
        self.count = 0
        self._deadline = time.monotonic() + time_limit
        self._lock = threading.Lock()

    def run(self, setup: Setup, module: bytes) -> Outcome:
        """Never from the cache, which would hide a failure that comes only sometimes."""
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise TimeLimitReached
        with self._lock:
            self.count += 1
        timeout = min(setup.timeout, left)
        with scratch_folder() as folder:
            path = Path(folder, MODULE)
            path.write_bytes(module)
            if setup.command:
                outcome = run(Job(_in_shell(setup.command_for(str(path)), path), timeout, cwd="."))
            else:
                arguments = (*setup.options, "-o", os.devnull, MODULE)
                outcome = start_ptxas(setup.ptxas, Call(arguments, cwd=folder, timeout=timeout))
                outcome = judged(outcome, parse_arguments(arguments, folder), "")
            if not outcome.ok:  # A full disk is no fault of the module's.
                check_room(folder, 0)
        if outcome.timed_out and timeout < setup.timeout:
            raise TimeLimitReached
        return outcome


def _in_shell(command: str, module: Path) -> tuple[str, ...]:
    if os.name != "nt":
        return ("sh", "-c", command)
    # cmd does not undo the quoting of an argument, so the command goes into a file.
    script = module.with_suffix(".cmd")
    script.write_bytes(f"@{command}\r\n".encode("oem", "replace"))
    return ("cmd", "/c", str(script))


def _quoted(words: Sequence[str]) -> str:
    return " ".join(f'"{word}"' for word in words) if os.name == "nt" else shlex.join(words)

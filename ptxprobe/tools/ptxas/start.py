"""Start ptxas. Every assembly goes through here."""

from __future__ import annotations

import os
from collections.abc import Mapping

from ptxprobe.process.run import Job, run
from ptxprobe.tools.call import Call
from ptxprobe.tools.ptxas.binary import check_unchanged, is_wrapped
from ptxprobe.tools.ptxas.tunables import tuned
from ptxprobe.tools.spelling import OWN_PATH_VARIABLE
from ptxprobe.values.outcome import Outcome
from ptxprobe.values.report import Report


def start_ptxas(ptxas: Report, call: Call) -> Outcome:
    """Run `ptxas` with the call's arguments, with no cache and no judgement of the result."""
    command = (ptxas.path, *call.arguments)
    env = _environment(ptxas, call.env)
    outcome = run(
        Job(command, call.timeout, call.stdin, call.cwd, env, merges_streams=call.merges_streams)
    )
    check_unchanged(ptxas)
    return outcome


def _environment(ptxas: Report, given: Mapping[str, str] | None) -> Mapping[str, str] | None:
    if not is_wrapped(ptxas):
        return tuned(given)
    # A wrapper may look for `ptxas` on PATH, where a test's own would lead back to the wrapper.
    env = os.environ if given is None else given
    return {**env, "PATH": env[OWN_PATH_VARIABLE]} if OWN_PATH_VARIABLE in env else given

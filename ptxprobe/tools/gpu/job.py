"""A module with its launches, and a file for the two, from which they run without their test."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ptxprobe import storage
from ptxprobe.launch.comments import parse_plan
from ptxprobe.launch.plan import Plan

KEEP_VARIABLE = "PTXPROBE_KEEP_LAUNCHES"
"""The folder in which `%gpu-run` saves each job that held."""


class LaunchJob(NamedTuple):
    """A module, the options that ptxas had for it, and its launches."""

    ptx: bytes
    flags: Sequence[str]
    plan: Plan


def keep_if_asked(job: LaunchJob) -> None:
    """Save one file for each different module and plan, if KEEP_VARIABLE names a folder."""
    if folder := os.environ.get(KEEP_VARIABLE):
        ptx, flags, plan = job
        content = json.dumps([ptx.decode("latin-1"), flags, plan.comments, plan.data_dir])
        name = f"{hashlib.sha256(content.encode()).hexdigest()[:12]}-{Path(plan.name).name}.json"
        storage.write_atomically(Path(folder, name), content.encode())


def load_job(path: Path) -> LaunchJob:
    """Read a file that `keep_if_asked` wrote."""
    ptx, flags, comments, data = json.loads(path.read_bytes())
    text = "".join(f"// {comment}\n" for comment in comments)
    name = path.stem.partition("-")[2]
    return LaunchJob(ptx.encode("latin-1"), flags, parse_plan(text, name, data))

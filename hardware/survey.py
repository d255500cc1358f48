"""The order of the work on a GPU machine, its share of the time, and the record of it."""

from __future__ import annotations

import datetime
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import ptxprobe
import stages
from against_interpreter import compare_launches
from ptxprobe import storage
from ptxprobe.errors import NotFound
from ptxprobe.launch.cuda import discovery
from ptxprobe.tools.ptxas.inventory import inventory
from ptxprobe.tools.ptxas.selection import NO_PTXAS, select
from ptxprobe.tools.registry import probe_companion
from ptxprobe.values.report import Report
from stages import FAILED, NOT_RUN, Stage

# The second by which each stage must end, so that one that ends early leaves its time to the next.
# The last is eight minutes, less the time to start and to save.
DEADLINES = {"tests": 90, "suites": 260, "comparison": 350, "rest": 450}


def survey(suites: Sequence[str], choices: Sequence[str], *, is_quick: bool) -> dict:
    """Run every stage, and return the record. Raises NotFound if no toolkit and GPU go together."""
    began = time.monotonic()
    newest, *older = usable_toolkits(choices)
    found = discovery.inventory()
    os.environ["PTXPROBE_PTXAS"] = newest.path
    tests = suites or bundled_launch_tests()
    done: list[dict] = []

    def left(deadline: str) -> float:
        return DEADLINES[deadline] - (time.monotonic() - began)

    def do(name: str, deadline: str, work: Callable[..., Stage], *arguments: object) -> float:
        """Run a stage until its deadline at most, and return how long it took."""
        print(f"{name} ...", flush=True)
        start, limit = time.monotonic(), max(1.0, left(deadline))
        try:
            stage = work(*arguments, limit)
        except subprocess.TimeoutExpired:
            stage = Stage(FAILED, f"stopped after {limit:.0f} s")
        seconds = time.monotonic() - start
        done.append({"name": name, **stage._asdict(), "seconds": round(seconds, 1)})
        headlines = ("    " + each.partition("\n")[0].rstrip(":") for each in stage.details[:10])
        print(f"  {stage.status}: {stage.summary}", *headlines, sep="\n", flush=True)
        return seconds

    do("The launcher's tests", "tests", stages.launcher_tests)
    with tempfile.TemporaryDirectory(prefix="ptxprobe-") as kept:
        name = f"The suites on ptxas {newest.version}"
        usual = do(name, "suites", stages.suites, tests, newest, kept)
        do("Against the interpreter", "comparison", compare_launches, Path(kept), newest)
    do("The launch benchmark", "rest", stages.benchmark, is_quick)
    for ptxas in spread(older):
        name = f"The suites on ptxas {ptxas.version}"
        if left("rest") > 1.5 * usual:
            do(name, "rest", stages.suites, tests, ptxas, "")
        else:
            do(name, "rest", lambda _: Stage(NOT_RUN, "no time was left"))

    launched = sum(stage["launched"] for stage in done)
    return {
        "schema": 1,
        "kind": "hardware",
        "date": datetime.date.today().isoformat(),
        "ptxprobe": ptxprobe.__version__,
        "commit": commit(),
        "devices": [f"{device.name} ({device.sm})" for device in found.devices],
        "driver": found.driver,
        "is_stand_in": any(device.name.startswith("Stand-in") for device in found.devices),
        "suites": list(suites),
        "launched": launched,
        "passed": launched > 0 and all(stage["status"] != FAILED for stage in done),
        "seconds": round(time.monotonic() - began),
        "stages": done,
    }


def bundled_launch_tests() -> list[str]:
    files = (file for file in sorted(storage.bundled("test-suites").rglob("*")) if file.is_file())
    return [str(file) for file in files if re.search(rb"RUN:.*%gpu-run", file.read_bytes())]


def usable_toolkits(choices: Sequence[str]) -> list[Report]:
    """The toolkits whose cubins load on a GPU here, newest first. A broken ptxas is passed over."""
    working = {entry.toolkit: entry.path for entry in reversed(inventory([])) if entry.toolkit}
    if not (choices or working):
        raise NotFound(NO_PTXAS)
    toolkits = select(choices or list(working.values()))[::-1]
    reports = {ptxas.version: probe_companion("gpu", ptxas) for ptxas in toolkits}
    if usable := [ptxas for ptxas in toolkits if reports[ptxas.version].features]:
        return usable
    raise NotFound(reports[toolkits[0].version].advice)


def spread(newest_first: Sequence[Report]) -> list[Report]:
    """The toolkits with one of each major release in front, in case the time runs out."""
    leaders = {ptxas.version.parts[0]: ptxas.version for ptxas in reversed(newest_first)}
    return sorted(newest_first, key=lambda ptxas: ptxas.version not in leaders.values())


def commit() -> str:
    """The clone's commit; empty for a copy without git."""
    if not shutil.which("git"):
        return ""
    command = ("git", "-C", stages.ROOT, "describe", "--always", "--dirty", "--exclude=*")
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()

"""The order of the work on a GPU machine, its share of the time, and the record of it."""

from __future__ import annotations

import datetime
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import ptxprobe
import stages
from against_interpreter import compare_launches
from ptxprobe.errors import NotFound
from ptxprobe.launch.cuda import discovery
from ptxprobe.tools.ptxas.inventory import inventory
from ptxprobe.tools.ptxas.selection import NO_PTXAS, select
from ptxprobe.tools.registry import probe_companion
from ptxprobe.values.report import Report
from stages import FAILED, NOT_RUN, Stage

# Eight minutes, less the time to start and to save.
TOTAL_SECONDS = 450
# The most for each kind of stage. Together they leave nothing over; a stage that ends early does.
TESTS_SECONDS, SUITES_SECONDS, COMPARISON_SECONDS, BENCHMARK_SECONDS = 90, 150, 90, 120


def survey(suites: Sequence[str], choices: Sequence[str], *, is_quick: bool) -> dict:
    """Run every stage, and return the record. Raises NotFound if no toolkit and GPU go together."""
    began = time.monotonic()
    newest, *older = usable_toolkits(choices)
    found = discovery.inventory()
    os.environ["PTXPROBE_PTXAS"] = newest.path
    done: list[dict] = []

    def left() -> float:
        return TOTAL_SECONDS - (time.monotonic() - began)

    def do(name: str, most: float, work: Callable[..., Stage], *arguments: object) -> float:
        """Run a stage for at most `most` seconds, and return how long it took."""
        print(f"{name} ...", flush=True)
        start, limit = time.monotonic(), max(1.0, min(most, left()))
        try:
            stage = work(*arguments, limit)
        except subprocess.TimeoutExpired:
            stage = Stage(FAILED, f"stopped after {limit:.0f} s")
        seconds = time.monotonic() - start
        done.append({"name": name, **stage._asdict(), "seconds": round(seconds, 1)})
        print(f"  {stage.status}: {stage.summary}", *stage.details[:10], sep="\n", flush=True)
        return seconds

    do("The launcher's tests", TESTS_SECONDS, stages.launcher_tests)
    with tempfile.TemporaryDirectory(prefix="ptxprobe-") as kept:
        name = f"The suites on ptxas {newest.version}"
        usual = do(name, SUITES_SECONDS, stages.suites, suites, newest, kept)
        do("Against the interpreter", COMPARISON_SECONDS, compare_launches, Path(kept), newest)
    do("The launch benchmark", BENCHMARK_SECONDS, stages.benchmark, is_quick)
    for ptxas in spread(older):
        name = f"The suites on ptxas {ptxas.version}"
        if left() > 1.5 * usual:
            do(name, SUITES_SECONDS, stages.suites, suites, ptxas, "")
        else:
            do(name, 0, lambda _: Stage(NOT_RUN, "no time was left"))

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

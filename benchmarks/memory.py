"""The peak of the largest process that is not ptxas, beside the 400 MB that it must stay under."""

import contextlib
import subprocess
import time

import psutil

import timing
import workloads
from ptxprobe import cache

BUDGET = 400


def measure():
    toolkit = f"--ptxas={timing.RELEASES[-1]}"
    with timing.scratch() as folder:
        for count in timing.sizes(2000):
            workloads.write_tests(folder, count)
            cache.clear()
            yield row(f"`test`, {count:,} tests", *timing.PTXPROBE, "test", folder, toolkit)
    suites = ["debuginfo"] * timing.QUICK
    yield row("`test`, the bundled suites", *timing.PTXPROBE, "test", *suites, toolkit)


def row(label, *command, status=0):
    return f"{label}: memory", BUDGET, _peak(command, status), "MB"


def _peak(command, status):
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            for each in (process, *process.children(recursive=True)):
                if each.name() != "ptxas":
                    peak = max(peak, each.memory_info().rss)
        time.sleep(0.05)
    if process.returncode != status:
        raise SystemExit(f"{command} exited {process.returncode}")
    return peak / (1 << 20)

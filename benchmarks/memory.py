"""The peak of the largest process that is not ptxas, beside the 400 MB that it must stay under."""

import contextlib
import subprocess
import time

import psutil

import timing
import workloads
from ptxprobe import cache

UNIT = "MB"
BUDGET = 400


def measure():
    toolkits = [f"--ptxas={release}" for release in timing.RELEASES[-2:]]
    with timing.scratch() as folder:
        for count in timing.sizes(200, 2000):
            workloads.write_tests(folder / "tests", count)
            yield (
                f"Memory, `test`, {count:,} tests",
                BUDGET,
                _peak("test", folder / "tests", *toolkits),
            )
        for count in timing.sizes(2000, 20000):
            workloads.write_modules(folder / "modules", count)
            yield (
                f"Memory, `verify`, {count:,} files",
                BUDGET,
                _peak("verify", folder / "modules", toolkits[0]),
            )
    yield (
        "Memory, the bundled suites",
        BUDGET,
        _peak("test", *["debuginfo"] * timing.QUICK, *toolkits),
    )


def _peak(*arguments):
    cache.clear()
    process = psutil.Popen([*timing.PTXPROBE, *arguments], stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            for each in (process, *process.children(recursive=True)):
                if each.name() != "ptxas":
                    peak = max(peak, each.memory_info().rss)
        time.sleep(0.05)
    if process.returncode:
        raise SystemExit(f"ptxprobe {arguments} exited {process.returncode}")
    return peak / (1 << 20)

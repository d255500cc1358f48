"""A real tree's tests, beside stock lit on the same tree with the same features and tools.

The tree's lit.cfg.py calls `configure`, and `lint --fix --retarget` has mended its guards.
"""

import json
import os
import subprocess
import sys
import time

import timing
from ptxprobe import cache

RELEASES = ("12.9", "12.4", "13.0")


def measure():
    if not timing.TREE:
        return
    with timing.scratch() as folder:
        stock = {release: _stock(release, folder / "lit.json") for release in RELEASES}
        total, failures = sum(each for each, _ in stock.values()), [n for _, n in stock.values()]
        cache.clear()
        one = _ours(RELEASES[:1], failures[:1])
        yield "The tree, one toolkit", stock[RELEASES[0]][0], one
        cache.clear()
        yield "The tree, three toolkits", total, _ours(RELEASES, failures)
        yield (
            "The tree, one toolkit, rerun",
            stock[RELEASES[0]][0],
            _ours(RELEASES[:1], failures[:1]),
        )
        yield "The tree, three toolkits, rerun", total, _ours(RELEASES, failures)


def _stock(release, report):
    """The seconds that lit takes, and how many tests fail."""
    lit = (
        (sys.executable, os.path.join(timing.TREE_LIT, "lit.py")) if timing.TREE_LIT else timing.LIT
    )
    options = ("-q", f"-j{timing.JOBS}", f"-Dptxas={release}", "-o", report)
    seconds, _ = _timed(*lit, *options, *timing.TREE)
    return seconds, sum(test["code"] == "FAIL" for test in json.loads(report.read_text())["tests"])


def _ours(releases, failures):
    toolkits = (f"--ptxas={release}" for release in releases)
    seconds, printed = _timed(*timing.PTXPROBE, "test", *timing.TREE, *toolkits, "--format=json")
    failed = sum(result["status"] == "FAIL" for result in json.loads(printed)["results"])
    if failed != sum(failures):
        sys.exit(f"{failed} tests failed, and {sum(failures)} under lit: this is not the same work")
    return seconds


def _timed(*command):
    start = time.perf_counter()
    printed = subprocess.run(list(map(str, command)), capture_output=True).stdout
    return time.perf_counter() - start, printed

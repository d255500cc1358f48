"""The stages that run another program. Each takes its time limit last."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from ptxprobe.reports.style import count
from ptxprobe.tools.gpu.job import KEEP_VARIABLE
from ptxprobe.values.report import Report

ROOT = Path(__file__).resolve().parent.parent
PASSED, FAILED, NOT_RUN = "passed", "failed", "not run"

_SOUND = ("PASS", "FLAKYPASS", "XFAIL", "UNSUPPORTED")
_LOG_LIMIT = 4000


class Stage(NamedTuple):
    """What came of one part of the work."""

    status: str
    summary: str
    details: Sequence[str] = ()
    """What failed, with its output. The record keeps it, since the machine may not last."""
    launched: int = 0
    """The suites' launches that ran on the GPU and held."""


def launcher_tests(seconds: float) -> Stage:
    """Run tests/launch/cuda/test_hardware.py, without the other tests' helpers and plugins."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "junit.xml")
        options = ("-q", "--noconftest", "-pno:cacheprovider", f"--junitxml={report}")
        file = ROOT / "tests" / "launch" / "cuda" / "test_hardware.py"
        ended = _python(seconds, "-m", "pytest", *options, file, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
        if not report.exists():
            return _broken(ended)
        cases = list(ElementTree.parse(report).iter("testcase"))
    failures = [
        f"{case.get('name')}:\n{(fault.text or '')[-_LOG_LIMIT:]}"
        for case in cases
        for fault in case
        if fault.tag in ("failure", "error")
    ]
    skipped = sum(case.find("skipped") is not None for case in cases)
    passed = sum(len(case) == 0 for case in cases)
    summary = f"{passed} passed, {len(failures)} failed, {skipped} skipped"
    return Stage(PASSED if passed and not ended.returncode else FAILED, summary, failures)


def suites(paths: Sequence[str], ptxas: Report, keep_in: str, seconds: float) -> Stage:
    """Run `ptxprobe test`. With `keep_in`, the launches that held are saved in that folder."""
    options = (f"--ptxas={ptxas.path}", "--require=gpu", "--interpret=no", "--format=json")
    ended = _python(seconds, "-m", "ptxprobe", "test", *paths, *options, **{KEEP_VARIABLE: keep_in})
    results = json.loads(ended.stdout or "{}").get("results")
    if results is None:
        return _broken(ended)
    failed = [result for result in results if result["status"] not in _SOUND]
    launched = sum(result["launched"] for result in results)
    elsewhere = sum(result.get("skipped", 0) for result in results)
    unsupported = sum(result["status"] == "UNSUPPORTED" for result in results)
    summary = (
        f"{count(launched, 'launch', 'launches')} held, and {elsewhere:,} could not run here;"
        f" of {count(len(results), 'test')}, {len(failed):,} failed and {unsupported:,} lacked a"
        " tool or feature"
    )
    logs = [f"{result['test']}:\n{result.get('log', '')[-_LOG_LIMIT:]}" for result in failed]
    return Stage(FAILED if ended.returncode else PASSED, summary, logs, launched)


def benchmark(is_quick: bool, seconds: float) -> Stage:
    """Run benchmarks/launches.py."""
    if not shutil.which("gcc"):
        return Stage(NOT_RUN, "its baseline is built with gcc, which this machine lacks")
    ended = _python(seconds, ROOT / "benchmarks", "launches", *["--quick"] * is_quick)
    rows = [line.strip("| ").split(" | ") for line in ended.stdout.splitlines()[2:]]
    if ended.returncode or not rows:
        return _broken(ended)
    figures = (
        f"{work}: {ours}, against {baseline} for stock lit with a C process for each ({ratio}x)"
        for work, baseline, ours, ratio in rows
    )
    return Stage(PASSED, "; ".join(figures))


def _python(seconds: float, *arguments: object, **variables: str) -> subprocess.CompletedProcess:
    """Run this Python. If it is stopped at its limit, the processes that it started end too."""
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        env={**os.environ, **variables},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=seconds,
    )


def _broken(ended: subprocess.CompletedProcess) -> Stage:
    output = (ended.stdout + ended.stderr)[-_LOG_LIMIT:]
    return Stage(FAILED, f"it exited {ended.returncode} with no result", [output])

"""The config of the bundled suites, and of any plain folder of tests."""

from __future__ import annotations

import atexit
import os
import shutil
import sys
import tempfile
from collections.abc import Mapping
from typing import Any

from lit.util import pythonize_bool

from ptxprobe.errors import PtxprobeError
from ptxprobe.features.toolchain import Toolchain
from ptxprobe.launch.cuda.driver_setup import has_driver
from ptxprobe.launch.devices import possible_features
from ptxprobe.lit import compat, configure, words
from ptxprobe.lit import format as test_format
from ptxprobe.lit.commands import Programs
from ptxprobe.lit.execution import Rules, facts_of
from ptxprobe.process.scratch import temporary_root
from ptxprobe.tools.registry import COMPANIONS, TOOLS
from ptxprobe.values.checks import Tally, total

# `ptxprobe test` sets this parameter, and prints a summary of its own.
MATRIX_PARAMETER = "ptxprobe-matrix"
NOTHING_ASSEMBLED = "nothing was assembled, so this run proves nothing about ptxas"

_DEFAULT_TIMEOUT = 300


def adopt(config: Any, lit_config: Any) -> None:
    """Give a suite our format, features and tools. Set its name and source root first."""
    params = lit_config.params
    share_gpu(params)
    ptxas = configure(config, lit_config)
    rules = Rules(
        Programs(ptxas.path if ptxas else None),
        fast=pythonize_bool(params.get("fast-path", True)),
        owns_config=True,
        possible_gpu_features=possible_features(ptxas) if ptxas else frozenset(),
    )
    config.test_format = test_format.Format(Toolchain(ptxas, params), rules)
    config.requires = []
    config.ptxprobe_tiers = set()
    config.substitutions.append((r"\bnot +--crash\b", words.tool("crash")))
    if params.get("llc"):
        os.environ["PTXPROBE_LLC"] = params["llc"]  # The FileCheck beside it is the one to use.
    try:
        for tier in COMPANIONS:
            if tier in params or not TOOLS[tier].is_slow:
                config.test_format.provide(tier, config)
    except PtxprobeError as error:
        lit_config.fatal(f"ptxprobe: {error}")
    config.available_features.add("system-windows" if os.name == "nt" else f"system-{sys.platform}")
    if "llc" in config.available_features:
        config.available_features.add("nvptx-registered-target")
    compat.set_timeout(config, lit_config, _DEFAULT_TIMEOUT, override=False)

    # Never the suite's own folder, which may be inside an installed wheel.
    work = params.get("work-dir") or tempfile.mkdtemp(prefix="ptxprobe-", dir=temporary_root())
    config.test_exec_root = os.path.join(os.path.abspath(work), config.name)
    os.makedirs(config.test_exec_root, exist_ok=True)
    if MATRIX_PARAMETER not in params:
        _scratch_folders.extend([] if params.get("work-dir") else [work])
        atexit.unregister(_conclude)
        atexit.register(_conclude, lit_config.noExecute)


def share_gpu(params: Mapping[str, str]) -> None:
    """Start the process that will run every launch, before `configure` hands out its address."""
    if has_driver() and (params.get("gpu") or os.environ.get("PTXPROBE_GPU")) != "none":
        from ptxprobe.launch.cuda import resident

        resident.start()


def describe(tally: Tally) -> str:
    parts = [f"{tally.assembled:,} modules assembled"]
    parts += [f"{tally.rejected:,} rejected as expected"] if tally.rejected else []
    parts += [f"{tally.cached:,} results from the cache"] if tally.cached else []
    parts.append(f"{tally.launched:,} kernels launched")
    parts += [f"{tally.skipped:,} launches skipped for want of a GPU"] if tally.skipped else []
    return ", ".join(parts)


_scratch_folders: list[str] = []


def _conclude(is_dry_run: bool) -> None:
    """lit has no hook for the end of a run, so this runs as it exits."""
    for folder in _scratch_folders:
        shutil.rmtree(folder, ignore_errors=True)
    ran = [
        test for test in test_format.discovered if test.result and test.result.elapsed is not None
    ]
    if is_dry_run or not ran:
        return
    tally = total(facts_of(test.result).tally for test in ran)
    print(f"\nptxprobe: {describe(tally)}", flush=True)
    toolchain = ran[0].config.test_format.toolchain
    for report in toolchain.companions.values():
        if report.advice:
            print(f"ptxprobe: {report.name}: {report.advice}", flush=True)
    if not tally.assembled:
        print(f"ptxprobe: error: {NOTHING_ASSEMBLED}", file=sys.stderr, flush=True)
        atexit.unregister(_conclude)
        atexit._run_exitfuncs()
        os._exit(1)  # An exit handler has no other way to change the status.

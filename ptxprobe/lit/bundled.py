"""The config of the bundled suites, and of any plain folder of tests."""

from __future__ import annotations

import atexit
import os
import shutil
import sys
import tempfile
from collections.abc import Mapping
from typing import Any

from ptxprobe.errors import PtxprobeError
from ptxprobe.features.toolchain import Toolchain
from ptxprobe.launch.cuda.driver_setup import has_driver
from ptxprobe.lit import MATRIX_PARAMETER, configure
from ptxprobe.lit import format as test_format
from ptxprobe.process.scratch import temporary_root
from ptxprobe.runner.facts import facts_of
from ptxprobe.runner.lit_bridge.configs import check_lit_version
from ptxprobe.runner.options import options_from
from ptxprobe.tools.registry import COMPANIONS, TOOLS
from ptxprobe.tools.spelling import pattern_of
from ptxprobe.values.checks import Tally, tally_of

SUFFIXES = (".ptx", ".ll", ".cu", ".cl", ".mlir", ".test")
NOTHING_ASSEMBLED = "nothing was assembled, so this run proves nothing about ptxas"


def adopt(config: Any, lit_config: Any) -> None:
    """Give a suite our format, features and tools. Set its name and source root first."""
    params = lit_config.params
    share_gpu(params)
    config.ptxprobe_scratch = params.get(MATRIX_PARAMETER) or _own_scratch(lit_config)
    ptxas = configure(config, lit_config)
    config.requires = []
    for tool in TOOLS.values():
        config.substitutions += [(pattern_of(word), text) for word, text in tool.shorthands]
    if params.get("llc"):
        os.environ["PTXPROBE_LLC"] = params["llc"]  # The FileCheck beside it is the one to use.
    try:
        check_lit_version()
        toolchain = Toolchain(ptxas, params)
        options = options_from(params, toolchain, config.ptxprobe_scratch, is_bundled=True)
        config.test_format = test_format.Format(options)
        for tier in COMPANIONS:
            if tier in params or not TOOLS[tier].is_slow:
                config.test_format.provide(tier, config)
    except PtxprobeError as error:
        lit_config.fatal(f"ptxprobe: {error}")
    config.available_features.add("system-windows" if os.name == "nt" else f"system-{sys.platform}")
    if "llc" in config.available_features:
        config.available_features.add("nvptx-registered-target")
    # Never the suite's own folder, which may be inside an installed wheel.
    work = params.get("work-dir") or config.ptxprobe_scratch
    config.test_exec_root = os.path.join(os.path.abspath(work), config.name)
    os.makedirs(config.test_exec_root, exist_ok=True)


def _own_scratch(lit_config: Any) -> str:
    """A folder for a run of stock lit. Our summary removes it as lit exits."""
    _scratch_folders.append(tempfile.mkdtemp(prefix="ptxprobe-", dir=temporary_root()))
    atexit.unregister(_summarise)
    atexit.register(_summarise, lit_config.noExecute)
    return _scratch_folders[-1]


def share_gpu(params: Mapping[str, str]) -> None:
    """Start the process that will run every launch, before `configure` hands out its address."""
    if has_driver() and (params.get("gpu") or os.environ.get("PTXPROBE_GPU")) != "none":
        from ptxprobe.launch.cuda import resident

        resident.start()


def describe(tally: Tally) -> str:
    """The counts of a run, in a line."""
    parts = [f"{tally.assembled:,} modules assembled"]
    parts += [f"{tally.rejected:,} rejected as expected"] if tally.rejected else []
    parts += [f"{tally.cached:,} results from the cache"] if tally.cached else []
    parts.append(f"{tally.launched:,} kernels launched")
    parts += [f"{tally.interpreted:,} launches interpreted"] if tally.interpreted else []
    parts += [f"{tally.skipped:,} launches skipped"] if tally.skipped else []
    return ", ".join(parts)


_scratch_folders: list[str] = []


def _summarise(is_dry_run: bool) -> None:
    """Print what the run did. lit has no hook for its end, so this runs as lit exits."""
    for folder in _scratch_folders:
        shutil.rmtree(folder, ignore_errors=True)
    ran = [
        test for test in test_format.discovered if test.result and test.result.elapsed is not None
    ]
    if is_dry_run or not ran:
        return
    tally = tally_of(check for test in ran for check in facts_of(test.result).checks)
    print(f"\nptxprobe: {describe(tally)}", flush=True)
    toolchain = ran[0].config.test_format.options.toolchain
    for report in toolchain.companions.values():
        if report.advice:
            print(f"ptxprobe: {report.name}: {report.advice}", flush=True)
    if not tally.assembled:
        print(f"ptxprobe: error: {NOTHING_ASSEMBLED}", file=sys.stderr, flush=True)
        atexit.unregister(_summarise)
        atexit._run_exitfuncs()
        os._exit(1)  # An exit handler has no other way to change the status.

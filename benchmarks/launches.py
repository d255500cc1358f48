"""Launch tests under `ptxprobe test`, beside stock lit with one C process for each test."""

import shlex
import subprocess
from pathlib import Path

import ptxprobe
import timing
from ptxprobe.launch import devices
from ptxprobe.launch.cuda import discovery
from ptxprobe.launch.cuda.driver_setup import driver_library
from ptxprobe.tools.registry import probe_companion

TEST = """\
// RUN: {run}
// BUFFER: out u32[1]
// LAUNCH: store<<<1, 1>>>(out, u32 {number})
// EXPECT: out = {number}
.version 6.0
.target sm_50
.address_size 64
.visible .entry store(.param .u64 out_in, .param .u32 number_in)
{{
    .reg .b64 out;
    .reg .b32 number;
    ld.param.u64 out, [out_in];
    ld.param.u32 number, [number_in];
    st.u32 [out], number;
    ret;
}}
"""
STOCK_CONFIG = """\
import os, lit.formats
config.name, config.suffixes, config.test_format = "stock", [".ptx"], lit.formats.ShTest()
config.environment = dict(os.environ)
"""


def measure() -> list[tuple[str, float, float]]:
    """Rows of label, baseline seconds and our seconds, start-up included. Empty with no GPU."""
    ptxas = ptxprobe.probe()
    if "gpu-sm_50" not in probe_companion("gpu", ptxas).features:
        return []
    placements = devices.placements(discovery.inventory(), ptxas, ptxprobe.Target("sm_50"))
    device, arch = next(iter(placements.items()))
    [count] = timing.sizes(200)
    with timing.scratch() as scratch:
        launcher, stock, ours = (scratch / name for name in ("launch_one", "stock", "ours"))
        source = Path(__file__).with_name("launch_one.c")
        subprocess.run(["gcc", "-O2", "-o", launcher, source, "-ldl"], check=True)
        assemble = f"{shlex.quote(ptxas.path)} -arch={arch} -o %t %s"
        launch = shlex.join([str(launcher), driver_library(), str(device.ordinal)])
        _write_tests(stock, count, lambda number: f"{assemble} && {launch} %t {number}")
        (stock / "lit.cfg.py").write_text(STOCK_CONFIG)
        _write_tests(ours, count, lambda _: "%gpu-run %s < %s")
        # The C processes would refuse each other an exclusive device.
        baseline = timing.seconds(*timing.LIT, stock, *["-j1"] * device.is_exclusive)
        our_time = timing.seconds(*timing.PTXPROBE, "test", ours, "--ptxas", ptxas.path)
    return [(f"{count} launch tests on {device.name}", baseline, our_time)]


def _write_tests(folder, count, run_line):
    folder.mkdir()
    for number in range(1, count + 1):
        (folder / f"{number}.ptx").write_text(TEST.format(run=run_line(number), number=number))

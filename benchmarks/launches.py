"""Launch tests under `ptxprobe test`, beside stock lit with one C process for each test."""

import shlex
import subprocess
from pathlib import Path

import ptxprobe
import timing
from ptxprobe.launch import devices
from ptxprobe.launch.cuda import discovery as driver
from ptxprobe.tools.gpu import probe as gpu

TESTS = 300

# Each test stores another number, so that no two modules are the same.
TEST = """\
// RUN: {run}
// BUFFER: out u32[1]
// LAUNCH: store<<<1, 1>>>(out)
// EXPECT: out = {number}
.version 6.0
.target sm_50
.address_size 64
.visible .entry store(.param .u64 out_in)
{{
    .reg .b64 out;
    ld.param.u64 out, [out_in];
    st.u32 [out], {number};
    ret;
}}
"""
STOCK_CONFIG = """\
import lit.formats
config.name, config.suffixes, config.test_format = "stock", [".ptx"], lit.formats.ShTest()
"""


def measure() -> list[tuple[str, float, float]]:
    """Rows of label, baseline seconds and our seconds, start-up included. Empty with no GPU."""
    ptxas = ptxprobe.probe()
    if "gpu-sm_50" not in gpu.probe(ptxas).features:
        return []
    device, arch = next(
        iter(devices.placements(driver.inventory(), ptxas, ptxprobe.Target("sm_50")).items())
    )
    with timing.scratch() as scratch:
        launcher, stock, ours = (scratch / name for name in ("launch_one", "stock", "ours"))
        source = Path(__file__).with_name("launch_one.c")
        subprocess.run(["gcc", "-O2", "-o", launcher, source, "-ldl"], check=True)
        assemble = f"{shlex.quote(ptxas.path)} -arch={arch} -o %t %s"
        launch = f"{shlex.quote(str(launcher))} %t {device.ordinal}"
        _write_tests(stock, lambda number: f"{assemble} && {launch} {number}")
        (stock / "lit.cfg.py").write_text(STOCK_CONFIG)
        _write_tests(ours, lambda _: "%gpu-run %s < %s")
        baseline = timing.seconds(*timing.LIT, stock)
        our_time = timing.seconds(*timing.PTXPROBE, "test", ours, "--ptxas", ptxas.path)
    return [(f"{TESTS} launch tests on {device.name}", baseline, our_time)]


def _write_tests(folder, run_line):
    folder.mkdir()
    for number in range(1, TESTS + 1):
        (folder / f"{number}.ptx").write_text(TEST.format(run=run_line(number), number=number))

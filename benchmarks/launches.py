"""Launch tests under `ptxprobe test`, against stock lit with one C process for each test.

Needs a GPU and gcc: python benchmarks/launches.py
"""

import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import ptxprobe
from ptxprobe.probes import devices, driver, gpu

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
    device, arch = devices.placement(driver.inventory(), ptxas, ptxprobe.Target("sm_50"))
    with tempfile.TemporaryDirectory() as scratch:
        launcher, stock, ours = (Path(scratch, name) for name in ("launch_one", "stock", "ours"))
        source = Path(__file__).with_name("launch_one.c")
        subprocess.run(["gcc", "-O2", "-o", launcher, source, "-ldl"], check=True)
        assemble = f"{shlex.quote(ptxas.path)} -arch={arch} -o %t %s"
        launch = f"{shlex.quote(str(launcher))} %t {device.ordinal}"
        _write_tests(stock, lambda number: f"{assemble} && {launch} {number}")
        (stock / "lit.cfg.py").write_text(STOCK_CONFIG)
        _write_tests(ours, lambda _: "%gpu-run %s < %s")
        baseline = _seconds("-c", "import lit.main; lit.main.main()", stock)
        our_time = _seconds("-m", "ptxprobe", "test", ours, "--ptxas", ptxas.path)
    return [(f"{TESTS} launch tests on {device.name}", baseline, our_time)]


def _write_tests(folder, run_line):
    folder.mkdir()
    for number in range(1, TESTS + 1):
        (folder / f"{number}.ptx").write_text(TEST.format(run=run_line(number), number=number))


def _seconds(*arguments):
    """A run in which a test fails is no measurement."""
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


if __name__ == "__main__":
    rows = measure()
    for label, baseline, our_time in rows:
        print(f"{label}: {TESTS / our_time:.0f} tests/s, against {TESTS / baseline:.1f}")
    sys.exit(0 if rows else "no GPU that this ptxas can build for; nothing was measured")

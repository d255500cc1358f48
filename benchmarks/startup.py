"""Importing ptxprobe and calling `configure` inside lit, beside LLVM's four ptxas calls."""

import statistics
import subprocess

import timing
from ptxprobe import cache

CONFIG = """
import subprocess, time
start = time.perf_counter()
if "ours" in lit_config.params:
    import ptxprobe.lit
    ptxprobe.lit.configure(config, lit_config)
else:
    for option in ("--version", "--list-version", "--help", "-m 32"):
        subprocess.run([lit_config.params["ptxas"], option], capture_output=True)
print(time.perf_counter() - start)
"""


def measure():
    with timing.scratch() as folder:
        (folder / "lit.cfg.py").write_text(CONFIG)
        for release in ("12.4", "13.5"):
            command = (*timing.LIT, folder, f"-Dptxas={timing.ptxas(release)}")
            rounds = []
            for _ in range(1 if timing.QUICK else 21):
                cache.clear()
                rounds.append([_config_seconds(*command, *d) for d in ([], ["-Dours"], ["-Dours"])])
            llvm, cold, cached = map(statistics.median, zip(*rounds, strict=True))
            yield f"`configure` on {release}, cached", llvm, cached
            yield f"`configure` on {release}, not cached", llvm, cold


def _config_seconds(*command):
    return float(subprocess.run(command, capture_output=True).stdout)

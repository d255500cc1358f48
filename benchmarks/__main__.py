"""Time ptxprobe beside what a user has without it: python benchmarks [--quick] [PART...]

Each row is two timings from this run, and their ratio. It needs the `cuda` extra, the toolkits
below, and LLVM 22's llc and FileCheck in the folder that PTXPROBE_TEST_LLVM names.
"""

import argparse
import importlib

import timing

PARTS = ("startup", "instructions", "suites", "verify", "lint", "commands", "launches", "memory")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
parser.add_argument("--quick", action="store_true", help="tiny inputs, to see that it all runs")
arguments = parser.parse_args()
timing.QUICK = arguments.quick

with timing.private_home():
    print("| Work | Baseline | ptxprobe | Baseline / ptxprobe |\n| --- | --- | --- | --- |")
    for part in arguments.parts or PARTS:
        module = importlib.import_module(part)
        unit = getattr(module, "UNIT", "s")
        for label, baseline, ours in module.measure():
            cells = (
                label,
                f"{baseline:.3g} {unit}",
                f"{ours:.3g} {unit}",
                f"{baseline / ours:.2f}",
            )
            print(f"| {' | '.join(cells)} |", flush=True)

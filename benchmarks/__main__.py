"""Time ptxprobe beside what a user has without it: python benchmarks [--quick] [PART...]

Each row is two timings from this run, and their ratio. It needs the `cuda` extra, the toolkits
below, and LLVM 22's llc and FileCheck in the folder that PTXPROBE_TEST_LLVM names.
"""

import argparse
import compileall
import importlib

import timing
from ptxprobe import storage

PARTS = (
    "startup",
    "instructions",
    "tree",
    "suites",
    "verify",
    "lint",
    "commands",
    "bugs",
    "launches",
    "reduce",
    "interpreter",
    "memory",
    "failures",
)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
parser.add_argument("--quick", action="store_true", help="tiny inputs, to see that it all runs")
parser.add_argument("--tree", action="append", default=[], help="a folder of an LLVM build's tests")
parser.add_argument("--tree-lit", help="that tree's own llvm/utils/lit, for the baseline")
arguments = parser.parse_args()
timing.TREE, timing.TREE_LIT = arguments.tree, arguments.tree_lit
timing.QUICK = arguments.quick
compileall.compile_dir(storage.PACKAGE, quiet=1)  # As pip does; a checkout may have no bytecode.

with timing.private_home():
    print("| Work | Baseline | ptxprobe | Baseline / ptxprobe |\n| --- | --- | --- | --- |")
    for part in arguments.parts or PARTS:
        for label, baseline, ours, *unit in importlib.import_module(part).measure():
            figures = (f"{figure:.3g} {unit[0] if unit else 's'}" for figure in (baseline, ours))
            print(f"| {label} | {' | '.join(figures)} | {baseline / ours:.2f} |", flush=True)

"""Generated suites get the same results on many toolkits, on each alone, and from stock lit.

Where we are stricter than lit, it is by the rule that `not` and XFAIL accept no fault.
"""

import json
import os
import random

import pytest

from compilers import llvm_program
from support import DATA, cli, kernel, lit, own_suite, posix_only, toolkit, write

RELEASES = ("12.0", "13.0")
SEEDS = range(int(os.environ.get("PTXPROBE_TEST_SUITES", "1")))
IR = """
; CHECK: .target
; BAD: no such text
; ERROR: {{error|fatal}}
define void @f() { ret void }
"""
SOURCES = [
    *["llc < %s -mtriple=nvptx64 -mcpu=sm_70", "llc %s -o - -mtriple=nvptx64 -mcpu=sm_80"] * 3,
    *["cat %S/Inputs/good.ptx", "cat %S/Inputs/bad.ptx", "cat %S/Inputs/crash.ptx", "cat %t"],
    "echo nonsense",
]
FILTERS = ["sed -n p", "sed s/sm_70/sm_75/", "tee %t", "tee %basename_t.copy", "grep -v xyz"]
JUDGES = [
    *[f"%ptxas-verify -arch={sm}" for sm in ("sm_70", "sm_80", "sm_90", "sm_90")],
    *["%ptxas-auto", "ptxas -arch=sm_80 - -o %t.cubin", "%ptxas-verify -arhc=sm_80"],
    *["FileCheck %s", "FileCheck %s", "FileCheck %s --check-prefix=BAD", "grep entry"],
]
WRAPPERS = [
    "",
    "",
    "",
    "",
    "not ",
    "not ",
    "not not ",
    "env A=1 ",
    "timeout 60 ",
    "not timeout 60 ",
]
ENDINGS = [
    "",
    "",
    "",
    " > %t",
    " >> %t",
    " 2> %t.err",
    " || true",
    " 2>&1 | FileCheck %s -check-prefix=ERROR",
]
ALONE = [
    "llc < %s -mtriple=nvptx64 -mcpu=sm_80 -o %t",
    "FileCheck %s --input-file=%t",
    "test -s %t.cubin",
    "not test -e %basename_t.copy",
    "%ptxas --version > %t",
    "grep 'release 12' %t",
    "rm -f %t",
    "%ptxas-auto %t",
]
CONDITIONS = ["ptxas-sm_70", "!ptxas-sm_70", "ptxas-isa-8.8"]


def random_line(chance):
    if chance.random() < 0.3:
        line = chance.choice(ALONE)
    else:
        filters = chance.sample(FILTERS, chance.choice([0, 0, 1, 2]))
        source = chance.choice(SOURCES)
        # A pipeline that reads and writes one file is a race in any shell.
        filters = [each for each in filters if source != "cat %t" or each != "tee %t"]
        writes_t = source == "cat %t" or "tee %t" in filters
        ending = chance.choice([each for each in ENDINGS if not (writes_t and each.endswith("%t"))])
        judge = chance.choice(WRAPPERS) + chance.choice(JUDGES) + ending
        line = " | ".join([source, *filters, judge])
    return f"%if {chance.choice(CONDITIONS)} %{{ {line} %}}" if chance.random() < 0.3 else line


def generate(folder, seed):
    chance = random.Random(seed)
    path = os.pathsep.join([os.path.dirname(llvm_program("llc")), os.defpath])
    setting = f"config.suffixes = ['.ll']; config.environment['PATH'] = {path!r}"
    own_suite(folder, first=setting)
    write(folder / "Inputs" / "good.ptx", kernel(target="sm_70"))
    write(folder / "Inputs" / "bad.ptx", kernel(body="bogus;"))
    write(folder / "Inputs" / "crash.ptx", (DATA / "ptx" / "crash_mbarrier_unused.ptx").read_text())
    for number in range(40):
        lines = [f"RUN: {random_line(chance)}" for _ in range(chance.randint(1, 3))]
        lines += [f"XFAIL: {chance.choice(['*', *CONDITIONS])}"] * (chance.random() < 0.2)
        first = ["RUN: cat %S/Inputs/good.ptx > %t"] * (chance.random() < 0.7)
        write(folder / f"t{number}.ll", "".join(f"; {line}\n" for line in first + lines) + IR)


def from_us(folder, *releases):
    toolkits = [f"--ptxas={toolkit(release)}" for release in releases]
    done = cli("test", folder, *toolkits, "--format=json", "-a")
    found = json.loads(done.stdout)["results"]
    return {(each["test"].rpartition("/")[2], each["toolkit"][:4]): each for each in found}


def from_lit(folder, release, report):
    lit(folder, f"-Dptxas={toolkit(release)}", f"-Dout={report.with_suffix('.d')}", "-o", report)
    found = json.loads(report.read_text())["tests"]
    return {each["name"].rpartition(" ")[2]: each for each in found}


@posix_only
@pytest.mark.parametrize("seed", SEEDS)
def test_three_ways_agree(tmp_path, seed):
    generate(suite := tmp_path / "suite", seed)
    stocks = {each: from_lit(suite, each, tmp_path / f"{each}.json") for each in RELEASES}
    together, agreed = from_us(suite, *RELEASES), []
    for release, stock in stocks.items():
        for (name, _), alone in from_us(suite, release).items():
            ours, lits = together[name, release], stock[name]
            told = "\n".join([(suite / name).read_text(), ours.get("log", ""), lits["output"]])
            assert (ours["status"], ours.get("checks")) == (alone["status"], alone.get("checks")), (
                told
            )
            if ours["status"] == lits["code"]:
                agreed.append(ours["status"])
            elif "status: -13" in lits["output"] or "status: 141" in lits["output"]:
                continue  # lit's stages run side by side, and one may lose its reader.
            elif "No such file" in lits["output"] and lits["code"] == "UNRESOLVED":
                continue  # lit gives up on a redirection before any stage runs.
            else:
                assert ours["status"] in ("FAIL", "UNRESOLVED"), told
                assert "never accept" in ours["log"], told
    assert len(agreed) > 50 and {"PASS", "FAIL"} <= set(agreed)

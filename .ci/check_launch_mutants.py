"""Show that the tests' launches can fail.

usage: python .ci/check_launch_mutants.py [TEST]...

Each statement that a test is about is dropped, and has its modifiers changed one at a time. Every
such mutant that ptxas accepts is interpreted, and a launch must notice it. launch_mutants.toml says
which statements those are, and why no launch can notice some mutants. Exits 1 if any other mutant
survives, if an entry of that file is out of date, or if a test fails as it is.

A TEST is a family, or a path that the file names. Tests in IR are compiled by the llc in
PTXPROBE_TEST_LLVM, or else on PATH.
"""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from ptxprobe import storage
from ptxprobe.atlas import family_tests
from ptxprobe.launch.comments import parse_plan
from ptxprobe.launch.results import Verdict
from ptxprobe.lit import variants
from ptxprobe.ptx import syntax
from ptxprobe.ptx.header import parse_header
from ptxprobe.ptx.parser import parse
from ptxprobe.toolkits import find
from ptxprobe.tools.call import Call, perform
from ptxprobe.tools.cpu.run import interpret_module
from ptxprobe.tools.ptxas.families.catalogue import catalogue
from ptxprobe.tools.ptxas.selection import deepen, probe
from ptxprobe.tools.registry import COMMANDS

TABLE = Path(__file__).with_name("launch_mutants.toml")
NOTICED = (Verdict.MISMATCH, Verdict.FAULT, Verdict.HAZARD)

# In each group, any modifier may be mistaken for any other.
GROUPS = (
    *("rn rz rm rp", "rna rn", "rs rn", "add sub", "min max", "lo hi", "and or xor", "sin cos"),
    *("any all", "up down", "bfly idx", "clamp wrap", "row col", "inc dec"),
    *("f16 bf16", "f16x2 bf16x2", "e4m3 e5m2", "e4m3x2 e5m2x2", "e2m3 e3m2", "e2m3x2 e3m2x2"),
    *("b4x16_p64 b6x16_p32", "layout::v0 layout::v1"),
)
FORGETTABLE = ("2pi", "NaN", "abs", "relu", "sat", "satfinite", "trans", "xorsign.abs")
SIGNED_OR_NOT = re.compile(r"([su])(4|8|16|32|64|8x4|16x2)")
# These give the same bits with either sign, unless they saturate.
SIGNLESS = re.compile(
    r"(?!.*\.sat\b)(.*\b(add|sub|mul\.lo)|wmma\.(load|store)"
    r"|alloca|clmad|getctarank|ld|mapa|mov|setmaxnreg|st)\b"
)


class Entry(NamedTuple):
    """What the table says of one test."""

    about: str
    edits: dict
    unnoticed: dict


class Mutant(NamedTuple):
    label: str
    """`OPCODE dropped`, or `OLD as NEW`."""
    line: int
    ptx: bytes


def stand_ins(modifier, opcode):
    for group in map(str.split, GROUPS):
        if modifier in group:
            yield from (other for other in group if other != modifier)
    if (integer := SIGNED_OR_NOT.fullmatch(modifier)) and not SIGNLESS.match(opcode):
        yield {"s": "u", "u": "s"}[integer[1]] + integer[2]


def changed_opcodes(opcode):
    """Each opcode that is one mistake away. Not all of them are PTX."""
    parts = opcode.split(".")
    for at, part in enumerate(parts):
        for other in stand_ins(part, opcode):
            yield ".".join([*parts[:at], other, *parts[at + 1 :]])
            # The two factors of an mma, for one, can only change together.
            yield ".".join(other if each == part else each for each in parts)
    for modifier in FORGETTABLE:
        if f".{modifier}." in opcode:
            yield opcode.replace(f".{modifier}.", ".")


def statements_in(ptx):
    for item in parse(ptx):
        if isinstance(item, syntax.Function):
            yield from item.directives
            yield from syntax.walk(item.body.statements if item.body else ())
        else:
            yield item


def mutants_of(ptx, subject):
    """`subject` matches the start of a statement, from its opcode or directive on."""
    for statement in statements_in(ptx):
        if not isinstance(statement, syntax.Instruction | syntax.Directive):
            continue
        is_instruction = isinstance(statement, syntax.Instruction)
        name = statement.opcode if is_instruction else f".{statement.name}"
        start, stop, line = statement.span
        before, text, after = ptx[:start], ptx[start:stop].decode(), ptx[stop:]
        if not re.match(subject, text[text.index(name) :]):
            continue
        yield Mutant(f"{name} dropped", line, before + after)
        for other in dict.fromkeys(changed_opcodes(name)):
            changed = text.replace(name, other, 1).encode()
            yield Mutant(f"{name} as {other}", line, before + changed + after)


def edited(ptx, old, new):
    line = ptx.count(b"\n", 0, ptx.index(old.encode())) + 1
    return Mutant(f"{old} as {new}", line, ptx.replace(old.encode(), new.encode(), 1))


def filled_in(path, toolkit):
    """A family's test for the first SM that has the family, or None."""
    template = path.read_bytes()
    for variant in variants.variants(template, toolkit, set(toolkit.feature_names())):
        # A mutant may wait in vain, and a million tries would take the interpreter minutes.
        return variant.fill(template).replace(b"tries, 1000000", b"tries, 100")
    return None


def compiled(path):
    llc = shutil.which("llc", path=os.environ.get("PTXPROBE_TEST_LLVM"))
    if not llc:
        sys.exit("there is no llc; set PTXPROBE_TEST_LLVM to its folder")
    command = [llc, "-mtriple=nvptx64", "-mcpu=sm_75", "-o", "-", path]
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout


def is_accepted(ptx, ptxas):
    call = Call((f"-arch={parse_header(ptx).target}", "-O0"), ptx, ptxas=ptxas)
    outcome = perform(COMMANDS["%ptxas-verify"], call)
    if not outcome.ok and not outcome.rejected:
        sys.exit(f"ptxas gave no answer: {outcome.text}")
    return outcome.ok


def problems_of(ptx, plan, entry, ptxas, counts):
    if (execution := interpret_module(ptx, plan)).verdict is not Verdict.OK:
        yield f"fails as it is: {execution.message}"
        return
    mutants = [each for each in mutants_of(ptx, entry.about) if is_accepted(each.ptx, ptxas)]
    for old, new in entry.edits.items():
        if old.encode() in ptx and is_accepted((mutant := edited(ptx, old, new)).ptx, ptxas):
            mutants.append(mutant)
        else:
            yield f"the edit of `{old}` does not apply, or ptxas rejects it"
    if not mutants:
        yield f"has no mutant that ptxas accepts; is it about `{entry.about}`?"
    unused = set(entry.unnoticed)
    for label, line, mutated in mutants:
        execution = interpret_module(mutated, plan)
        excuses = {each for each in entry.unnoticed if re.fullmatch(each, label)}
        unused -= excuses
        counts["tried"] += 1
        if execution.verdict in NOTICED:
            counts["noticed"] += 1
            if excuses:
                yield f"line {line}: noticed, though the table excuses it: {label}"
        elif execution.verdict is not Verdict.OK:
            yield f"line {line}: no answer for {label}: {execution.message}"
        elif excuses:
            counts["excused"] += 1
        else:
            yield f"line {line}: survives: {label}"
    for excuse in sorted(unused):
        yield f"has no mutant that matches the excuse `{excuse}`"


def launching_tests(subjects):
    """The path of each family's test that has a launch, and of each test in IR that is listed."""
    paths = {family: family_tests.path_of(family) for family in catalogue()}
    paths |= {name: storage.bundled("test-suites") / name for name in subjects if "/" in name}
    return {
        name: path
        for name, path in paths.items()
        if path.is_file() and not family_tests.reason_for_no_launch(path.read_text("utf-8"))
    }


def main(names, table=TABLE):
    listed = tomllib.loads(table.read_text("utf-8"))
    subjects, edits, excuses = (listed.get(part, {}) for part in Entry._fields)
    tests, counts = launching_tests(subjects), Counter()
    strays = {*names, *subjects, *edits, *excuses} - tests.keys()
    problems = [f"{name}: is no test with a launch" for name in sorted(strays)]
    if not (installed := find.installed()):
        sys.exit("there is no toolkit; run `ptxprobe install --all`")
    ptxas = installed[max(installed)]
    toolkit = deepen(probe(ptxas), instructions=True)
    for name, path in tests.items():
        if names and name not in names:
            continue
        if not (ptx := compiled(path) if path.suffix == ".ll" else filled_in(path, toolkit)):
            problems.append(f"{name}: cannot be tried, since ptxas {toolkit.version} lacks it")
            continue
        plan = parse_plan(path.read_bytes(), path.name, path.parent)
        subject = subjects.get(name, name.partition("-")[0])
        entry = Entry(subject, edits.get(name, {}), excuses.get(name, {}))
        problems += [f"{name}: {each}" for each in problems_of(ptx, plan, entry, ptxas, counts)]
        counts["tests"] += 1
    for problem in problems:
        print(problem)
    print(
        f"launches notice {counts['noticed']} of {counts['tried']} mutants of {counts['tests']} "
        f"tests; {table.name} says why they cannot notice {counts['excused']}"
    )
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

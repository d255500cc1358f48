"""On generated checks and inputs, the built-in FileCheck ends as LLVM's does.

PTXPROBE_TEST_ROUNDS sets the number of cases, for a longer hunt.
"""

import os
import random
import re
from collections import Counter

import pytest

from compilers import run_native
from ptxprobe.tools.call import Call
from support import call_tool

ROUNDS = int(os.environ.get("PTXPROBE_TEST_ROUNDS", 500))

WORDS = ["a", "b", "ab", "ba", "r1", "r2", "r12", "7", "8", "f", "[a]", "A"]
GAPS = [" ", " ", " ", "\t", " \t", "", ","]
REGEXES = [
    *(".*", ".+", "^", "$", "^a", "b$", " ", " +", "a|ab", "(a|b)+", "((a)|b)", "a?(ab)?", "b*"),
    *("[0-9]+", "r[0-9]", "[^a]", "[^ ]+", "[]a]", "[[:space:]]", "[[:space:]]+", "[[:punct:]]"),
    *(r"\d", r"\s", r"\[", r"[\w]", "[(]?", "(^| )", "( |$)", "[ab]{2} ?", "a{1,2}b?", "[a-]"),
]
ATOMS = ["a", "a", "b", "b", ".", "[ab]", "[a[:space:]]"]
BAD_REGEXES = ["", "a*?", "(?:a)", "(a", "a)", "[a", "a|", "*", "[b-a]", "[[:word:]]", "a{2,1}b"]
BLOCKS = [
    *("[[X]]", "[[X]]", "[[$G]]", "[[X:r[0-9]+]]", "[[X:[ab]+]]", "[[X:a|ab]]", "[[X:.*]]"),
    *("[[$G:[a-z]]]", "[[[X]]]", "[[#N:]]", "[[#N]]", "[[#N+1]]", "[[#N - 1]]", "[[#]]"),
    *("[[#%x,H:]]", "[[#H]]", "[[#%u,H]]", "[[@LINE]]", "[[@LINE+1]]", "[[#@LINE+5]]", "[[D]]"),
]
SUFFIXES = [
    *[""] * 5,
    *["-NEXT", "-SAME", "-NOT", "-NOT", "-DAG", "-DAG", "-DAG", "-LABEL"] * 2,
    *("-COUNT-2", "{LITERAL}", "-NOT{LITERAL}"),
]
ODD_SUFFIXES = ["-COUNT-0", "-COUNT-x", "-DAG-NOT", "-NXT", " ", "-EMPTY", "2"]
LEADS = ["COM: ", "RUN: ", "COMMON: ", "TRUNC: ", "x", "9", "-", "^", "COM ", "OTHER: ", "COM-NOT:"]
FLAGS = [
    "-allow-deprecated-dag-overlap",
    *("--match-full-lines", "--strict-whitespace", "--enable-var-scope", "--ignore-case"),
    *("--implicit-check-not=r2", "--implicit-check-not={{f$}}", "--allow-unused-prefixes"),
    *("--check-prefixes=CHECK,OTHER", "--comment-prefixes=COMMON", "-DD=a", "-DX=r1"),
    "--allow-empty",
]


def generated_case(rng):
    """Patterns follow the input, so that many cases pass and the rest fail narrowly."""
    rows = [
        [piece for _ in range(rng.randrange(4)) for piece in (rng.choice(GAPS), rng.choice(WORDS))]
        for _ in range(rng.randint(1, 6))
    ]
    text = rng.choice(["\n", "\n", "\r\n"]).join(map("".join, rows)) + rng.choice(["\n", "\n", ""])
    checks, at = [], 0
    for _ in range(rng.randint(1, 4)):
        suffix = rng.choice(ODD_SUFFIXES if rng.random() < 0.02 else SUFFIXES)
        if not checks and suffix in ("-NEXT", "-SAME") and rng.random() < 0.9:
            suffix = ""
        at += bool(checks) and suffix != "-SAME" and rng.random() < 0.7
        row = rows[at % len(rows)]
        if not row and checks:
            checks.append("; CHECK-EMPTY:")
            continue
        pieces = row[rng.randrange(len(row)) :][: rng.randint(1, 6)] if row else ["a"]
        pattern = "".join(blurred(piece, rng) for piece in pieces).strip(" \t") or "{{^}}"
        lead = rng.choice(LEADS) if rng.random() < 0.05 else "; "
        prefix = "OTHER" if rng.random() < 0.03 else "CHECK"
        checks.append(f"{lead}{prefix}{suffix}:{rng.choice(['', ' '])}{pattern}")
    flags = [flag for flag in FLAGS if rng.random() < 0.06]
    return "".join(f"{line}\n" for line in checks), text, flags


def blurred(piece, rng):
    chance = rng.random()
    if chance < 0.22:
        return "{{" + rng.choice(BAD_REGEXES if chance < 0.005 else REGEXES) + "}}"
    if chance < 0.30:
        return rng.choice(BLOCKS)
    if chance < 0.45 and piece.isdigit():
        return rng.choice(["[[#N:]]", "[[#N]]", "[[#N+1]]"])
    if chance < 0.45 and piece.isalnum():
        return rng.choice([f"[[X:{piece}]]", "[[X:[a-z0-9]+]]", "[[X]]"])
    return piece


def ambiguous_regex(rng, depth=2):
    def part():
        is_group = depth and rng.random() < 0.4
        atom = f"({ambiguous_regex(rng, depth - 1)})" if is_group else rng.choice(ATOMS)
        return atom + rng.choice(["", "", "", "", "?", "*", "+", "{2}", "{1,2}", "{0,2}", "{2,}"])

    sequences = (
        "".join(part() for _ in range(rng.randint(1, 2))) for _ in range(rng.randint(1, 2))
    )
    return "|".join(sequences)


def test_a_match_is_divided_as_llvm_divides_it(tmp_path):
    """Both fail the last check on purpose, and then say what was captured."""
    rng, compared, differences = random.Random(3), 0, []
    for _ in range(ROUNDS):
        before, captured, after = (ambiguous_regex(rng, 1) for _ in range(3))
        pattern = (
            f"{{{{({before})}}}}[[X:{captured}]]{rng.choice(['', '', '', '[[X]]'])}[[Y:{after}]]"
        )
        text = "".join(rng.choices("ab\n", (6, 6, 1), k=rng.randint(2, 9))) + "."
        (tmp_path / "checks").write_text(f"CHECK: {pattern}\nCHECK: never [[X]] [[Y]]\n")
        arguments = (str(tmp_path / "checks"), "--dump-input=never")
        theirs, ours = (
            re.findall(r'with "[XY]" equal to "([^"]*)"', done.stderr.decode().replace("\\n", "\n"))
            for done in (
                run_native("FileCheck", arguments, text.encode()),
                call_tool("FileCheck", Call(arguments, text.encode())),
            )
        )
        compared += len(theirs) == 2
        if len(theirs) == 2 and ours != theirs:
            differences.append(f"LLVM {theirs}, ours {ours}: {pattern} {text!r}")
    assert not differences, "\n".join([f"{len(differences)} cases", *sorted(differences, key=len)])
    assert compared > ROUNDS // 3


@pytest.mark.parametrize("seed", [1, 2])
def test_ends_as_llvms_filecheck_does(seed, tmp_path):
    rng = random.Random(seed)
    statuses, differences = Counter(), []
    for _ in range(ROUNDS):
        checks, text, flags = generated_case(rng)
        (tmp_path / "checks").write_bytes(checks.encode())
        arguments = (str(tmp_path / "checks"), *flags)
        theirs = run_native("FileCheck", arguments, text.encode()).returncode
        ours = call_tool("FileCheck", Call(arguments, text.encode())).status
        statuses[theirs] += 1
        # LLVM finds a bad regex only on reaching it, and then reports a mismatch.
        if ours != theirs and (theirs, ours) != (1, 2):
            differences.append(f"LLVM {theirs}, ours {ours}: {checks!r} {text!r} {flags}")
    assert not differences, "\n".join([f"{len(differences)} cases", *sorted(differences, key=len)])
    assert min(statuses[status] for status in (0, 1, 2)) > ROUNDS // 20

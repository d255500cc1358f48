"""The built-in FileCheck, and the choice between it and LLVM's."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import support
from compilers import llvm_program, run_native
from ptxprobe.errors import BadInput, BrokenTool, NotFound
from ptxprobe.tools.call import Call
from ptxprobe.tools.filecheck import probe
from ptxprobe.tools.filecheck.builtin.check_file import CheckOptions
from ptxprobe.tools.filecheck.builtin.matching import check
from support import call_tool

# name: checks, input, flags, status
CASES = {
    # What the package passes by itself, and LLVM fails.
    "not-regex-space": ("CHECK: a\nCHECK-NOT: {{ld x}}", "a\nld \tx", "", 1),
    "next-binds-first": (
        "CHECK: a\nCHECK-NEXT: r[[X:.]]\nCHECK: use [[X]]",
        "a\nr1 r2\nuse 2",
        "",
        1,
    ),
    "after-common": ("CHECK: a\nCOMMON: CHECK: b", "a", "", 1),
    "after-trunc": ("CHECK: a\nTRUNC: b", "a", "--check-prefixes=CHECK,TRUNC", 1),
    "unused-prefix": ("CHECK: a\nOTHRE: b", "a", "--check-prefixes=CHECK,OTHER", 2),
    "prefixes-twice": ("A: b\nB: a", "a", "--check-prefixes=A --check-prefixes=B", 1),
    "var-scope": ("CHECK: [[X:a]]\nCHECK-LABEL: b\nCHECK: [[X]]", "a b a", "--enable-var-scope", 1),
    "not-line": ("CHECK: a\nCHECK-NOT: [[@LINE+1]]", "a 3", "", 1),
    "not-full-lines": ("CHECK: a\nCHECK-NOT: b", "a\nabc", "--match-full-lines", 1),
    "next-on-same-line": ("CHECK: {{^}}\nCHECK-NEXT: a", "a", "", 1),
    "next-after-earlier-match": ("CHECK: a\nCHECK-NEXT: b", "a b\nb", "", 1),
    "empty-at-end": ("CHECK: a\nCHECK-EMPTY:\nCHECK-EMPTY:", "a", "", 1),
    "python-escape": (r"CHECK: {{\d}}", "1", "", 1),
    "longest-match": ("CHECK: {{a|ab}}\nCHECK-SAME: b", "ab", "", 1),
    "longest-capture": ("CHECK: [[R:r|rd]]{{.*}}\nCHECK: use [[R]]", "rd1\nuse r1", "", 1),
    "start-anchor": ("CHECK: a\nCHECK-NOT: {{^}}b", "ab", "", 1),
    "into-label": ("CHECK: a{{.*}}\nCHECK-LABEL: b", "a b", "", 1),
    "hex-stays-hex": ("CHECK: [[#%x,H:]] [[#]]\nCHECK: [[#H]]", "ff 1\n255", "", 1),
    "first-is-next": ("CHECK-NEXT: a", "a", "", 2),
    "not-with-dag": ("CHECK: a\nCHECK-DAG-NOT: a", "a a", "", 2),
    # What it refuses or fails by itself.
    "implicit-not": ("CHECK: a\nCHECK: c", "a b c", "--implicit-check-not=b", 1),
    "implicit-not-named": ("CHECK: a\nCHECK: b", "a b c", "--implicit-check-not b", 0),
    "allow-unused": ("A: a", "a", "--check-prefixes=A,B --allow-unused-prefixes", 0),
    "sum": ("CHECK: r[[#N:]]\nCHECK: r[[#N+1]]", "r9 r10", "", 0),
    "line": ("\nCHECK: [[@LINE]] [[#@LINE-1]]", "2 1", "", 0),
    "nested-groups": ("CHECK: {{((a))}} [[X:b]] [[X]]1", "a b b1", "", 0),
    # What must go on working.
    "address": ("CHECK: mov [[R:%rd[0-9]+]]\nCHECK: ld [[[R]]];", "mov %rd1\nld\t[%rd1];", "", 0),
    "dag-any-order": ("CHECK-DAG: b\nCHECK-DAG: a\nCHECK: c", "a b c", "", 0),
    "dag-no-overlap": ("CHECK-DAG: a\nCHECK-DAG: a", "a", "", 1),
    "count": ("CHECK-COUNT-3: a", "a a", "", 1),
    "defined": ("CHECK: [[V]]", "a.b", "-DV=a.b", 0),
    "comment": ("COM: CHECK: b\nRUN: CHECK: b\nCHECK: a", "a", "", 0),
    "as-saved": ("\xef\xbb\xbf; CHECK:\tcaf\xe9 \r\nCHECK-NEXT: b\r", "caf\xe9\r\nb\r", "", 0),
}


@pytest.fixture
def filecheck(tmp_path):
    def run(checks, text, *flags, **options):
        (tmp_path / "checks").write_bytes(checks.encode("latin-1"))
        call = Call(("checks", *flags), text.encode("latin-1"), str(tmp_path), **options)
        return call_tool("FileCheck", call)

    return run


@pytest.mark.parametrize("name", CASES)
def test_verdict(name, filecheck, capfd):
    checks, text, flags, status = CASES[name]
    outcome = filecheck(f"{checks}\n", f"{text}\n", *flags.split())
    assert (outcome.status, outcome.stdout, bool(outcome.stderr)) == (status, b"", bool(status))
    assert capfd.readouterr() == ("", "")


def test_the_verdicts_above_are_llvms(tmp_path):
    for name, (checks, text, flags, status) in CASES.items():
        (tmp_path / "checks").write_bytes(f"{checks}\n".encode("latin-1"))
        arguments = [tmp_path / "checks", *flags.split()]
        theirs = run_native("FileCheck", arguments, f"{text}\n".encode("latin-1"))
        assert theirs.returncode == status, name


@pytest.mark.parametrize(
    ("checks", "flags", "cause"),
    [
        ("CHECK: [[#mul(N,2)]]", [], "--filecheck"),
        ("CHECK: [[#%.8x,N:]]", [], "--filecheck"),
        ("CHECK: {{[[:<:]]}}a", [], "--filecheck"),
        (r"CHECK: {{(a)\1}}", [], "back-reference"),
        ("CHECK: a", ["--no-such-flag"], "no-such-flag"),
        ("CHECK: a", ["-D#N=1"], "--filecheck"),
        ("CHECK: a", ["--input-file=absent"], "absent"),
        ("CHECK: a", ["--check-prefix"], "needs a value"),
        ("CHECK: a", ["second"], "exactly one check file"),
        ("\nCHECK: {{a*?}}", [], "checks:2: invalid regex"),
        ("CHECK: a".encode("utf-16").decode("latin-1"), [], "UTF-16"),
    ],
)
def test_misuse_and_what_is_not_mended_are_refused(checks, flags, cause, filecheck):
    outcome = filecheck(checks, "aa\n", *flags)
    assert outcome.status == 2
    assert cause in outcome.text


def test_a_mismatch_names_both_places_and_the_variables(filecheck):
    text = filecheck("CHECK: a [[X:.]]\nCHECK: b [[X]]", "\n\na 1\nb 2\n").text
    assert text.startswith("checks:2: error: CHECK: expected string not found in input\n")
    assert '"X" equal to "1"' in text
    assert "<stdin>:3:4: note" in text
    assert "4: b 2" in text


def test_input_file_starts_at_the_calls_folder(filecheck, tmp_path):
    support.write(tmp_path / "in", "a")
    assert filecheck("CHECK: a", "b", "--input-file", "in").ok


def test_variables_do_not_outlive_a_call(filecheck):
    assert filecheck("CHECK: [[X:a]]", "a", "-DY=a").ok
    for name in "XY":
        assert f"undefined variable: {name}" in filecheck(f"CHECK: [[{name}]]", "a").text


def test_a_runaway_regex_times_out_on_any_thread(filecheck):
    def runaway():
        return filecheck("CHECK: {{(a+)+b}}", "a" * 64, timeout=0.2)

    assert runaway().timed_out
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(runaway).result().timed_out
        assert pool.submit(filecheck, "CHECK: b", "a").result().status == 1
    if os.name == "posix":
        assert signal.getitimer(signal.ITIMER_REAL) == (0, 0)


def test_the_last_of_thousands_of_checks_counts(filecheck):
    count = 5000
    text = "".join(f"f{n}:\n\tadd \t%r{n};\n" for n in range(count))
    checks = "".join(f"CHECK-LABEL: f{n}:\nCHECK-NEXT: add %r{n};\n" for n in range(count))
    assert filecheck(checks, text).ok
    assert f"checks:{2 * count}: " in filecheck(checks, text[:-2]).text


@given(
    st.lists(st.sampled_from([*"a1 \\()[]{}|*+?^$-:#,%", "{{", "}}", "[[", "]]", "X:", "@LINE"]))
)
def test_any_pattern_gets_a_verdict_or_a_message(pieces):
    try:
        outcome = check(CheckOptions("checks"), f"CHECK: {''.join(pieces)}".encode(), b"a1 [a]\n")
    except BadInput as error:
        assert str(error).startswith("checks:1: ")
    else:
        assert outcome.ok or outcome.text.startswith("checks:1: error: CHECK: ")
        assert "Malformed" not in outcome.text


def test_python_forces_the_package_and_none_switches_it_off():
    report = probe.probe(None, "python")
    assert (report.features, report.path) == ({"filecheck"}, "")
    assert not probe.probe(None, "none").features


@support.posix_only
def test_llvms_is_found_beside_the_chosen_llc_and_by_a_versioned_name(tmp_path, monkeypatch):
    real = llvm_program("FileCheck")
    (tmp_path / "FileCheck-99").symlink_to(real)
    support.script(tmp_path / "FileCheck", "echo filecheck version 1.0.6")
    monkeypatch.setenv("PATH", str(tmp_path))
    if probe.programs.package_folder("llvm_testing_tools"):
        assert "llvm_testing_tools" in probe.probe(None, None).path
    monkeypatch.setattr(probe.programs, "package_folder", lambda _: None)
    report = probe.probe(None, None)
    assert report.features == {"filecheck", "filecheck-llvm"}
    assert report.path == str(tmp_path / "FileCheck-99")
    monkeypatch.setenv("PTXPROBE_LLC", llvm_program("llc"))
    assert probe.probe(None, None).path == os.path.realpath(real)


@support.posix_only
def test_a_choice_that_does_not_work_is_an_error(tmp_path):
    with pytest.raises(NotFound, match="--filecheck"):
        probe.probe(None, str(tmp_path / "absent"))
    with pytest.raises(BrokenTool, match="SIGSEGV"):
        probe.probe(None, str(support.script(tmp_path / "FileCheck", "kill -SEGV $$")))

"""`ptxprobe lint` as users run it: its reports, odd files, limits, and faults during `--fix`."""

import csv
import json
import os
import shutil
import subprocess
import sys

import pytest

import support
from ptxprobe.cli import main
from ptxprobe.inputs import TEST_LIMIT
from ptxprobe.lint import batch, files, script_lines

GUARDS = support.DATA / "guards"
WEAK = (GUARDS / "dropped_sm.ll").read_bytes()
SOUND = WEAK.replace(b"%if ptxas ", b"%if ptxas-sm_75 ").replace(b"-arch=sm_60", b"-arch=sm_75")


@pytest.fixture
def lint(capfd, monkeypatch, tmp_path):
    """The command, run in this process and in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("ptxprobe.cli._prepare_process", lambda: None)

    def run(*arguments):
        status = main(["lint", *map(str, arguments)])
        return subprocess.CompletedProcess(arguments, status, *capfd.readouterr())

    return run


@pytest.fixture
def weak(tmp_path):
    (tmp_path / "weak.ll").write_bytes(WEAK)
    return tmp_path / "weak.ll"


def test_the_sample_guards_draw_their_rules_with_no_tool_at_hand():
    result = support.cli("lint", GUARDS, "--format=json", env={"PATH": "", "PTXPROBE_PTXAS": "/no"})
    found = [
        (os.path.basename(f["file"]), f["rule"]) for f in json.loads(result.stdout)["findings"]
    ]
    with open(GUARDS / "expected.tsv") as table:
        rows = csv.DictReader(table, delimiter="\t")
        assert found == sorted((row["file"], row["rule"]) for row in rows if row["rule"] != "-")
    assert result.returncode == 1


def test_a_finding_in_each_format(lint, weak):
    message = "the command runs and fails on 13.0-13.5 (no -arch=sm_60)"
    chosen = ("weak.ll", "--ptxas=12.9-13.5")
    assert lint(*chosen).stdout.splitlines() == [
        f"weak.ll:1: error: {message} [too-weak]",
        "  fix: ptxas-sm_75, and -arch=sm_75",
        "1 error, 0 notes: 1 ptxas command in 1 file, judged on 12.9-13.5",
        "--fix mends 1 error",
    ]
    assert lint(*chosen, "--format=github").stdout.splitlines()[0] == (
        f"::error file=weak.ll,line=1,title=too-weak::{message}%0Afix: ptxas-sm_75, and -arch=sm_75"
    )
    [record] = json.loads(lint(*chosen, "--format=json").stdout)["findings"]
    assert [toolkit[:4] for toolkit in record.pop("toolkits")] == [f"13.{n}" for n in range(6)]
    assert record == {
        "file": "weak.ll",
        "line": 1,
        "rule": "too-weak",
        "severity": "error",
        "message": message,
        "fix": "ptxas-sm_75, and -arch=sm_75",
        "fixable": True,
    }


def test_options_silence_a_rule_or_a_line_and_then_fix_leaves_it(lint, weak):
    assert lint(weak, "--ignore=weak.ll:2", "--ignore=march,syntax").returncode == 1
    for option in ("--ignore=too-weak", "--ignore=./weak.ll:1", "--ptxas=12"):
        assert lint(weak, option, "--fix").returncode == 0
    assert weak.read_bytes() == WEAK


def test_march_notes_take_one_line_until_they_are_asked_for(lint, weak, tmp_path):
    line = "; RUN: llc < %s -march=nvptx64 | FileCheck %s\n"
    old = support.write(tmp_path / "old.ll", line * 3)
    for arguments in ([], ["--format=github"]):
        [summary] = [each for each in lint(".", *arguments).stdout.splitlines() if "march" in each]
        assert "on 3 lines in 1 file" in summary
    for option in ("-v", "--mtriple"):
        assert lint(".", option).stdout.count("old.ll:") == 3
    assert len(json.loads(lint(old, "--format=json").stdout)["findings"]) == 3
    assert (lint(old, "--fix").returncode, old.read_text()) == (0, line * 3)
    assert "mended 1 error and 3 notes in 2 files" in lint(".", "--fix", "--mtriple").stdout
    assert old.read_text() == line.replace("march", "mtriple") * 3


def test_a_sound_guard_on_a_dropped_sm_is_only_offered_a_newer_one(lint, weak):
    weak.write_bytes(old := WEAK.replace(b"%if ptxas ", b"%if ptxas-sm_60 "))
    result = lint(weak, "--fix")
    assert (result.returncode, weak.read_bytes()) == (0, old)
    assert "--fix --retarget moves 1 guard off" in result.stdout
    document = json.loads(lint(weak, "--format=json").stdout)
    assert (document["findings"], document["offers"][0]["rule"]) == ([], "dropped-sm")
    assert "turns the command off on 13.0-13.5 [dropped-sm]" in lint(weak, "--retarget").stdout
    for option in ("--ignore=dropped-sm", "--ptxas=12"):
        assert "retarget" not in lint(weak, option).stdout
    assert "mended 1 note in 1 file" in lint(weak, "--fix", "--retarget").stdout
    assert weak.read_bytes() == SOUND


def test_a_silenced_missing_arch_is_not_added_by_another_fix(lint, weak):
    weak.write_text("; RUN: %if ptxas-11.8 %{ llc -mtriple=nvptx64 -mcpu=sm_80 | %ptxas-verify %}")
    assert lint(weak, "--fix", "--ignore=missing-arch").returncode == 0
    assert "-arch" not in weak.read_text()


def test_workers_report_and_mend_as_one_process_does(lint, tmp_path, monkeypatch):
    paths = [tmp_path / f"{number:04}.ll" for number in range(batch.FEWEST_FILES_FOR_WORKERS)]
    for number, path in enumerate(paths):
        path.write_bytes(b"" if number % 30 else WEAK)
    shared = support.cli("lint", ".", "--format=json", cwd=tmp_path)
    monkeypatch.setattr(batch, "FEWEST_FILES_FOR_WORKERS", len(paths) + 1)
    assert shared.stdout == lint(".", "--format=json").stdout
    paths[-1].write_text(PAST_A_LIMIT["line"])
    refused = support.cli("lint", tmp_path, "--fix")
    assert (refused.returncode, paths[-1].name in refused.stderr) == (2, True)
    assert paths[0].read_bytes() == WEAK
    paths[-1].write_text("")
    assert support.cli("lint", tmp_path, "--fix").returncode == 0
    assert {path.read_bytes() for path in paths} == {b"", SOUND}


def test_coverage_names_the_fewest_toolkits(lint, tmp_path):
    for name, guard in enumerate(("ptxas-sm_35", "ptxas-sm_90", "ptxas-sm_101", "ptxas-sm_100")):
        support.write(tmp_path / f"{name}.ll", f"; RUN: %if {guard} %{{ gen | %ptxas-verify %}}")
    result = lint(".", "--coverage", "-v")
    assert "smallest set that runs them all: 11.8 12.9\n" in result.stdout
    assert "0.ll:1: not analysed: cannot tell its SM" in result.stdout
    assert "4 commands could not be analysed" in result.stdout
    document = json.loads(lint(".", "--coverage", "--format=json").stdout)
    assert [row["commands"] for row in document["coverage"][:3]] == [1, 2, 1]
    assert len(document["unanalysed"]) == 4


SAVED_AS = {
    "crlf": lambda text: text.replace(b"\n", b"\r\n"),
    "bom": lambda text: b"\xef\xbb\xbf" + text,
    "latin-1": lambda text: b"; caf\xe9\n" + text + b"; \xff\x00\x0c\r",
    "utf-8": lambda text: "; \u00e9\u2028\n".encode() + text.replace(b"; R", "; \u00e0 R".encode()),
    "no final newline": lambda text: text.partition(b"\n")[0],
    "tabs": lambda text: text.replace(b" -m", b"\t-m").replace(b": ", b":\t"),
    "bare": lambda text: text.removeprefix(b"; "),
}


@pytest.mark.parametrize("saved", SAVED_AS.values(), ids=SAVED_AS)
def test_fix_changes_no_other_byte(lint, weak, saved):
    weak.write_bytes(saved(WEAK))
    result = lint(weak, "--fix")
    assert (result.returncode, weak.read_bytes()) == (0, saved(SOUND))
    assert "mended 1 error in 1 file" in result.stdout
    written = weak.stat().st_mtime_ns
    assert "mended" not in lint(weak, "--fix").stdout
    assert weak.stat().st_mtime_ns == written


@pytest.mark.parametrize("saved", SAVED_AS.values(), ids=SAVED_AS)
def test_diff_is_a_patch_that_does_what_fix_does(saved, tmp_path):
    path = tmp_path / "a test.ll"
    path.write_bytes(saved(WEAK))
    command = [sys.executable, "-m", "ptxprobe", "lint", "--diff", path.name]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert (result.returncode, path.read_bytes()) == (1, saved(WEAK))
    git = shutil.which("git") or support.missing("needs git")
    apply = [git, "-c", "core.autocrlf=false", "apply", "-p0", "--whitespace=nowarn"]
    subprocess.run(apply, input=result.stdout, cwd=tmp_path, check=True)
    assert path.read_bytes() == saved(SOUND)


@support.posix_only
def test_odd_names_stay_text(lint, tmp_path):
    names = ["-dash.ll", "100% 'a,b:c\".ll", "new\n::error::line\x1b[0m.ll", "\u00e9\u6f22.ll"]
    for name in names:
        (tmp_path / name).write_bytes(WEAK)
    assert [f["file"] for f in json.loads(lint(".", "--format=json").stdout)["findings"]] == names
    annotations = lint("--format=github", "--", *names).stdout.splitlines()[:-2]
    assert len(annotations) == len(names)
    assert annotations[1].startswith("::error file=100%25 'a%2Cb%3Ac\".ll,line=1,")
    assert "new\\n::error::line\\x1b[0m.ll:1:" in lint(".").stdout
    assert lint("--fix", "--", *names).returncode == 0
    assert {(tmp_path / name).read_bytes() for name in names} == {SOUND}


@support.posix_only
def test_a_search_survives_loops_and_passes_over_what_is_no_test(lint, weak, tmp_path):
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "link.ll").symlink_to(weak)
    (tmp_path / "empty.ll").touch()
    (tmp_path / "binary.ll").write_bytes(bytes(range(256)) * 9)
    support.write(tmp_path / "gen.py", 'LINE = "; RUN: %if ptxas-sm_${sm} %{ %ptxas-verify %}"')
    (tmp_path / "Inputs").mkdir()
    (tmp_path / "Inputs" / "part.ll").write_bytes(WEAK)
    weak.chmod(0o754)
    assert lint(".", "--fix").returncode == 0
    assert (weak.read_bytes(), weak.stat().st_mode & 0o777) == (SOUND, 0o754)
    assert (tmp_path / "link.ll").is_symlink()
    assert lint("Inputs").returncode == 1


def test_a_module_beside_the_test_is_read(lint, tmp_path):
    support.write(tmp_path / "t" / "Inputs" / "k.ptx", support.kernel("8.3", "sm_80"))
    support.write(tmp_path / "t" / "a.test", "RUN: %if ptxas %{ %ptxas-auto < %p/Inputs/k.ptx %}")
    assert "fix: ptxas-isa-8.3\n" in lint("t").stdout


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (WEAK.decode().encode("utf-16"), "UTF-16"),
        (WEAK.replace(b"%s", b"\xe9"), "not UTF-8"),
        (WEAK.replace(b"\n", b"\r"), "lone CR"),
    ],
)
def test_an_encoding_that_lit_cannot_read_is_an_error(lint, weak, content, cause):
    weak.write_bytes(content)
    result = lint(weak, "--fix")
    assert (result.returncode, weak.read_bytes()) == (1, content)
    assert cause in result.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.ll"], "absent.ll does not exist"),
        (["empty"], "files in empty"),
        (["weak.ll", "--ptxas=12.7"], "no release that lint knows"),
        (["weak.ll", "--ptxas=/usr/bin/ptxas"], "give a version or a range"),
        (["weak.ll", "--ptxas=none"], "nothing to judge by"),
        (["weak.ll", "--ignore=weak"], "the rules are unknown-feature, "),
        (["weak.ll", "--diff", "--format=json"], "prints a patch"),
    ],
)
def test_bad_usage_is_no_answer(lint, weak, arguments, cause):
    os.mkdir("empty")
    result = lint(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


DOUBLING = "".join(f"DEFINE: %{{d{n + 1}}} = %{{d{n}}}%{{d{n}}}\n" for n in range(60))
PAST_A_LIMIT = {
    "directives": "RUN: ptxas\n" * (script_lines.DIRECTIVE_LIMIT + 1),
    "line": "RUN: ptxas " + "x" * script_lines.LINE_LIMIT,
    "continued line": f"RUN: ptxas {'x' * 99}\\\n" * 1000 + "RUN: x",
    "expressions": "RUN: ptxas\nREQUIRES: " + "a," * 9999,
    "definitions": f"DEFINE: %{{d0}} = x\n{DOUBLING}RUN: ptxas %{{d60}}",
    "conditionals": "RUN: " + "%if ptxas %{" * 5000,
    "parentheses": f"RUN: %if {'(' * 3000}ptxas{')' * 3000} %{{ %}}",
    "size": None,
}


@support.posix_only
@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_in_little_memory(name, weak):
    weak.write_text(PAST_A_LIMIT[name] or "")
    if name == "size":
        os.truncate(weak, TEST_LIMIT + 1)
    result = limited("-v 300000", weak)
    assert result.returncode in (1, 2)
    assert "the limit of" in result.stdout + result.stderr


def test_too_many_branches_are_counted_as_not_analysed(lint, weak):
    weak.write_bytes(WEAK.replace(b"llc", b"llc" + b" %if a %{-x%}" * 40))
    assert "1 command could not be analysed" in lint(weak).stdout


def limited(limit, *arguments):
    command = (sys.executable, "-B", "-m", "ptxprobe", "lint", *arguments)
    return support.run("sh", "-c", f'ulimit {limit} && exec "$@"', "sh", *command)


@support.posix_only
def test_a_full_disk_leaves_the_file_whole(weak, tmp_path):
    weak.write_bytes(content := WEAK + b"; padding\n" * 1000)
    result = limited("-f 1", "--fix", weak)
    assert (result.returncode, result.stderr) == (2, f"ptxprobe: error: {weak}: File too large\n")
    assert (weak.read_bytes(), os.listdir(tmp_path)) == (content, ["weak.ll"])


def test_a_read_only_file_stops_fix_before_any_change(lint, weak, tmp_path):
    (tmp_path / "a.ll").write_bytes(WEAK)
    weak.chmod(0o444)
    result = lint(".", "--fix")
    assert (result.returncode, "weak.ll is read-only" in result.stderr) == (2, True)
    assert {path.read_bytes() for path in tmp_path.iterdir()} == {WEAK}


def test_an_edit_made_meanwhile_is_not_overwritten(lint, weak, monkeypatch):
    def mend_while_somebody_saves(*arguments, mend=files.mend):
        weak.write_bytes(b"newer")
        return mend(*arguments)

    monkeypatch.setattr(files, "mend", mend_while_somebody_saves)
    assert "changed while lint was running" in lint(weak, "--fix").stderr
    assert weak.read_bytes() == b"newer"


@support.posix_only
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", 143)])
def test_a_signal_between_writing_and_renaming_damages_nothing(name, status, weak, tmp_path):
    program = f"""if True:
        import signal, sys, ptxprobe.cli
        signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
        sys.addaudithook(lambda what, _: what == "os.rename" and signal.raise_signal(signal.{name}))
        sys.exit(ptxprobe.cli.main(["lint", "--fix", sys.argv[1]]))"""
    result = support.run(sys.executable, "-B", "-c", program, weak)
    assert (result.returncode, "Traceback" in result.stderr) == (status, False)
    assert (weak.read_bytes(), os.listdir(tmp_path)) == (WEAK, ["weak.ll"])


def test_the_hook_asks_for_the_files_that_a_search_finds():
    hook = (support.ROOT / ".pre-commit-hooks.yaml").read_text()
    assert f"files: \\.({'|'.join(suffix[1:] for suffix in files.SUFFIXES)})$\n" in hook

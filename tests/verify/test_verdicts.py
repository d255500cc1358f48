import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ptxprobe
from support import DATA, cli, kernel, posix_only, run, script, toolkit, write
from verifying import INPUTS, RELEASES, document, entry, module, on, verdicts, verify

with (DATA / "ptx" / "expected.tsv").open() as table:
    EXPECTED = list(csv.DictReader(table, delimiter="\t"))


@pytest.mark.parametrize("version", list(EXPECTED[0])[1:])
def test_modules_behind_real_bug_reports(version):
    status, found = verify(DATA / "ptx", *on(version), "--relocatable", "--retarget")
    shown = {
        Path(each["file"]).name: each["verdict"]
        + (f" {each['arch']}" if each["verdict"] in ("ok", "warning") else "")
        for each in found
    }
    assert shown == {row["file"]: row[version] for row in EXPECTED}
    assert status == 1 and {each["toolkit"] for each in found} == {version}


def release_is(release, first, last="99"):
    return ptxprobe.Version(first) <= release and ptxprobe.Version(last) >= release


@pytest.mark.parametrize("release", RELEASES)
def test_the_verdict_is_that_of_a_whole_program_on_every_release(release):
    """Each of these has another verdict, or other advisories, with -c or the nearest SM."""
    found = {Path(each["file"]).stem: each for each in verify(INPUTS, *on(release))[1]}

    def since(first, verdict):
        return verdict if release_is(release, first) else "too-old"

    assert {name: each["verdict"] for name, each in found.items()} == {
        "bounds_too_many": "ok",
        "buried": "dropped" if release_is(release, "13.0") else "invalid",
        "crash_in_library": "crash" if release_is(release, "12.0", "12.2") else since("12.0", "ok"),
        "dumped_isa88": since("12.9", "ok"),
        "libdevice_missing": "invalid",
        "old32": "dropped" if release_is(release, "12.1") else "warning",
        "setmaxnreg_ignored": since("12.0", "warning"),
        "setmaxnreg_kept": since("12.0", "ok"),
        "shared_52k": "ok" if release_is(release, "12.4", "12.6") else "invalid",
        "smem_spilling": since("13.0", "ok"),
        "spill": "ok",
        "spill_before": "ok",
        "trailing_nul": "invalid" if release_is(release, "13.0") else "ok",
        "wgmma_serial": since("12.0", "warning"),
    }
    causes = {
        "buried": "line 11; error",
        "libdevice_missing": "Unresolved extern function",
        "setmaxnreg_ignored": "C7508",
        "shared_52k": "too much shared data",
        "trailing_nul": "NUL",
        "wgmma_serial": "C7514",
    }
    for name, cause in causes.items():
        assert (cause in found[name]["message"]) == (
            found[name]["verdict"] in ("invalid", "warning")
        )
    assert found["spill_before"]["kernels"][0]["spill_stores"] == 0
    [spiller] = found["spill"]["kernels"]
    assert spiller["registers"] == 64 and spiller["spill_stores"] > 200


def test_relocatable_is_another_compilation():
    found = {Path(r["file"]).stem: r for r in verify(INPUTS, *on("13.5"), "--relocatable")[1]}
    assert found["shared_52k"]["verdict"] == found["libdevice_missing"]["verdict"] == "ok"
    assert found["smem_spilling"]["verdict"] == "invalid"
    assert "C7504" in found["setmaxnreg_kept"]["message"]
    assert found["spill"]["flags"] == ["-c"]
    assert cli("verify", INPUTS, "--relocatable", "--whole-program").returncode == 2


@pytest.mark.parametrize("name", ["wgmma_serial", "setmaxnreg_ignored"])
def test_an_advisory_passes_even_werror_and_fails_only_if_strict(name):
    arguments = ("verify", INPUTS / f"{name}.ptx", *on("13.5"))
    lenient, strict = cli(*arguments, "-X=-Werror"), cli(*arguments, "--strict")
    assert (lenient.returncode, strict.returncode) == (0, 1)
    assert "Potential Performance Loss" in lenient.stdout and "--strict" in strict.stdout


def test_repeated_arches_add_up():
    arguments = (INPUTS / "bounds_too_many.ptx", *on("12.8"), "-X=-Werror")
    _, found = verify(*arguments, "--arch", "sm_86", "--arch=80", "--arch", "8.0")
    assert [(r["arch"], r["verdict"]) for r in found] == [("sm_80", "ok"), ("sm_86", "invalid")]
    assert cli("verify", *arguments, "--arch", "hopper").returncode == 2


@pytest.mark.parametrize(
    ("isa", "target", "arches"),
    [("7.8", "sm_89", ["sm_89", "sm_90", "sm_90a"]), ("8.0", "sm_90a", ["sm_90a"])],
)
def test_all_arches_are_those_that_take_the_module(isa, target, arches):
    status, found = verify("-", *on("12.4"), "--arch=all", stdin=kernel(isa, target))
    assert status == 0 and [each["arch"] for each in found] == arches


def test_isa_auto_lowers_only_a_header_that_is_too_new_and_says_so():
    path = INPUTS / "dumped_isa88.ptx"
    content = path.read_bytes()
    _, found = verify(path, *on("11.8", "12.4", "13.0"), "--isa=auto", "--lowest-isa")
    assert [(each["verdict"], each["isa"], each["lowest_isa"]) for each in found] == [
        ("too-old", "7.8", None),
        ("ok", "8.4", "8.0"),
        ("ok", None, "8.0"),
    ]
    assert "lowered .version 8.8 to 8.4" in found[1]["message"] and path.read_bytes() == content
    assert "from PTX ISA 8.0" in cli("verify", path, *on("12.4"), "--lowest-isa").stdout


@posix_only
def test_a_crash_is_summed_up_as_ranges_with_a_reproducer_and_the_way_to_shrink_it():
    options = on("11.8", "12.0", "12.1", "12.2", "12.3", "12.4")
    text = cli("verify", DATA / "ptx" / "crash_mbarrier_unused.ptx", *options).stdout
    assert "ok on 12.3-12.4, too-old on 11.8, crash on 12.0-12.2" in text and "guard" not in text
    folder = text.split("reproducer: ")[-1].splitlines()[0]
    assert run("sh", f"{folder}/run.sh").returncode in (-11, 139)
    assert f"ptxprobe reduce {folder}/module.ptx --ptxas {toolkit('12.2')} -o" in text


def test_a_long_log_keeps_its_error_and_says_what_was_cut():
    warnings = "\n".join([".reg .pred a;", *["vote.any.pred a, a;"] * 100, "add.u32 nope, 1, 2;"])
    source = module(entry(body=warnings), isa="6.0", target="sm_70")
    brief, full = (cli("verify", "-", *on("12.4"), *v, stdin=source).stdout for v in ([], ["-v"]))
    assert "Unknown symbol 'nope'" in brief and "and 197 more warnings; -v shows all" in brief
    assert full.count("; warning") == 200
    [result] = document("-", *on("12.4"), stdin=source)["results"]
    assert len(result["warnings"]) == 200 and "Unknown symbol 'nope'" in result["message"]
    assert "line 11; error" in cli("verify", INPUTS / "buried.ptx", *on("12.4")).stdout


def test_real_headers(tmp_path):
    modules = {
        "comments.ptx": "/* .version 99.9 */\n.version\t7.0 // y\n.target /**/ sm_80\n",
        "crlf.ptx": kernel().replace("\n", "\r\n"),
        "options.ptx": kernel(target="sm_80, texmode_independent"),
        "isa14.ptx": ".version 1.4\n.target sm_13\n.entry k\n{\nret;\n}",
    }
    for name, text in modules.items():
        (tmp_path / name).write_bytes(text.encode())
    assert verdicts(tmp_path) == dict.fromkeys(modules, "ok")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\x7fELF\0\0\1", "binary"),
        (b"\xef\xbb\xbf" + kernel().encode(), "byte order mark"),
        (kernel().encode("utf-16"), "UTF-16"),
        (f"// Old Mac\n{kernel()}".replace("\n", "\r").encode(), "lone CR"),
        (b"define void @f()", ".version"),
        (kernel(target="sm_80a").encode(), "no toolkit has sm_80a"),
        (b"// caf\xe9\n" + kernel().encode(), "non-ASCII"),
    ],
)
def test_what_ptxas_cannot_read_is_invalid_with_its_cause(tmp_path, content, cause):
    (tmp_path / "a.ptx").write_bytes(content)
    _, [result] = verify(tmp_path, "--ptxas", toolkit("12.8"))
    assert result["verdict"] == "invalid" and cause in result["message"]


@pytest.mark.parametrize(
    ("release", "source", "options", "verdict"),
    [
        ("13.0", kernel("6.0", "sm_70"), ["--arch", "sm_70"], "dropped"),
        ("12.4", kernel(), ["--arch", "sm_100"], "too-old"),
        ("12.4", kernel(), ["--arch", "sm_75"], "invalid"),
        ("12.4", kernel("7.8", "sm_88"), [], "too-old"),
        ("12.4", kernel("8.0", "sm_200"), [], "too-old"),
        ("12.0", kernel("7.8", "sm_90", address_size=32), [], "invalid"),
        (
            "12.4",
            (DATA / "ptx" / "undefined_extern.ptx").read_text(),
            ["--whole-program"],
            "invalid",
        ),
        ("12.4", (DATA / "ptx" / "multicast_sm90.ptx").read_text(), ["--flags=-Werror"], "invalid"),
        ("12.4", kernel(), ["--flags=-v -c"], "ok"),
    ],
)
def test_options_and_edge_verdicts_from_stdin(release, source, options, verdict):
    found = verdicts("-", "--ptxas", toolkit(release), *options, stdin=source)
    assert found == {"<stdin>": verdict}


@posix_only
def test_a_pipe_is_read_once_and_a_flag_cannot_skip_the_module():
    assert verdicts("/dev/stdin", stdin=kernel()) == {"stdin": "ok"}
    assert cli("verify", "-", "--flags=--version", stdin=kernel(body="bogus;")).returncode == 2


def test_a_lost_sm_is_dropped_unless_retargeted_and_then_it_is_counted():
    arguments = (DATA / "ptx" / "target_sm70.ptx", *on("13.0"))
    status, [result] = verify(*arguments)
    assert (status, result["verdict"]) == (1, "dropped") and "--retarget" in result["message"]
    moved = cli("verify", *arguments, "--retarget")
    assert moved.returncode == 0
    assert "assembled for sm_75" in moved.stdout and "1 retargeted" in moved.stdout


@posix_only
def test_odd_names_and_a_symlink_loop(tmp_path):
    names = [
        "a b.ptx",
        "it's.ptx",
        'q"q.ptx',
        "100%s.ptx",
        "-c.ptx",
        "ünï.ptx",
        "a,b.ptx",
        "\udce9.ptx",
    ]
    for name in names:
        write(tmp_path / name, kernel())
    (tmp_path / "loop").symlink_to(tmp_path)
    assert verdicts(".", cwd=tmp_path) == dict.fromkeys(names, "ok")
    assert verdicts("--", "-c.ptx", cwd=tmp_path) == {"-c.ptx": "ok"}
    assert cli("verify", ".", cwd=tmp_path, env={"PYTHONIOENCODING": "ascii"}).returncode == 0


@posix_only
@pytest.mark.parametrize(
    ("fault", "verdict"),
    [("sleep 600", "timeout"), ("yes", "crash"), ("printf '\\377\\0'; exit 1", "invalid")],
)
def test_a_ptxas_that_misbehaves_on_one_file(tmp_path, fault, verdict):
    faulty = script(tmp_path / "ptxas", f'case "$*" in *bad.ptx) {fault};; esac; exec "$REAL" "$@"')
    for name in ("bad.ptx", "good.ptx"):
        write(tmp_path / name, kernel())
    found = verdicts(tmp_path, "--ptxas", faulty, "--timeout", "3")
    assert found == {"bad.ptx": verdict, "good.ptx": "ok"}


def test_nothing_to_verify_is_no_answer(tmp_path):
    assert cli("verify", tmp_path).returncode == 2
    assert "does not exist" in cli("verify", tmp_path / "absent.ptx").stderr
    shutil.copy(DATA / "ptx" / "target_sm90.ptx", tmp_path)
    result = cli("verify", tmp_path, "--ptxas", "12.7")
    assert result.returncode == 2 and "ptxprobe install 12.7" in result.stderr


@posix_only
def test_a_terminal_gets_a_progress_bar(tmp_path):
    import pty
    import termios

    slow = script(tmp_path / "ptxas", 'case "$*" in *.ptx) sleep 0.4;; esac; exec "$REAL" "$@"')
    for name in "ab":
        write(tmp_path / f"{name}.ptx", kernel())
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    command = [sys.executable, "-m", "ptxprobe", "verify", tmp_path, "--ptxas", slow]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=theirs, check=True)
    os.write(theirs, b"end")
    assert b"1/2" in os.read(ours, 4096)


def test_a_path_is_read_as_the_system_resolves_it_and_must_yield_something(tmp_path):
    write(tmp_path / "k.ptx", kernel())
    write(tmp_path / "far" / "k.ptx", kernel(body="bogus;"))
    for folder in ("far/inner", "empty"):
        (tmp_path / folder).mkdir()
    (tmp_path / "link").symlink_to(tmp_path / "far" / "inner", target_is_directory=True)
    assert verdicts("link/../k.ptx", cwd=tmp_path) == {"k.ptx": "invalid"}
    assert len(verify("k.ptx", ".", "./k.ptx", cwd=tmp_path)[1]) == 2
    result = cli("verify", "k.ptx", "empty", cwd=tmp_path)
    assert result.returncode == 2 and "no .ptx files in empty" in result.stderr

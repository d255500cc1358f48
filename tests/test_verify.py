import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import DATA, cli, kernel, posix_only, run, script, toolkit, write

with (DATA / "ptx" / "expected.tsv").open() as table:
    EXPECTED = list(csv.DictReader(table, delimiter="\t"))


def verify(*arguments, **options):
    done = cli("verify", "--format", "json", *arguments, **options)
    return done.returncode, json.loads(done.stdout)["results"]


def verdicts(*arguments, **options):
    return {Path(each["file"]).name: each["verdict"] for each in verify(*arguments, **options)[1]}


@pytest.mark.parametrize("version", list(EXPECTED[0])[1:])
def test_modules_behind_real_bug_reports(version):
    status, found = verify(DATA / "ptx", "--ptxas", toolkit(version))
    shown = {
        Path(each["file"]).name: each["verdict"]
        + (f" {each['arch']}" if each["verdict"] in ("ok", "warning") else "")
        for each in found
    }
    assert shown == {row["file"]: row[version] for row in EXPECTED}
    assert status == 1 and {each["toolkit"] for each in found} == {version}


@posix_only
def test_a_file_is_summed_up_as_ranges_with_its_guard_and_a_reproducer():
    releases = ["11.8", "12.0", "12.1", "12.2", "12.3", "12.4"]
    options = [f"--ptxas={toolkit(release)}" for release in releases]
    text = cli("verify", DATA / "ptx" / "crash_mbarrier_unused.ptx", *options).stdout
    assert "ok on 12.3-12.4, too-old on 11.8, crash on 12.0-12.2" in text
    assert "guard: " in text and "ptxas-isa-8.0" in text
    folder = text.split("reproducer: ")[1].splitlines()[0]
    assert run("sh", f"{folder}/run.sh").returncode in (-11, 139)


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
    ("release", "module", "options", "verdict"),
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
def test_options_and_edge_verdicts_from_stdin(release, module, options, verdict):
    found = verdicts("-", "--ptxas", toolkit(release), *options, stdin=module)
    assert found == {"<stdin>": verdict}


@posix_only
def test_a_pipe_is_read_once_and_a_flag_cannot_skip_the_module():
    assert verdicts("/dev/stdin", stdin=kernel()) == {"stdin": "ok"}
    assert cli("verify", "-", "--flags=--version", stdin=kernel(body="bogus;")).returncode == 2


def test_a_substituted_arch_is_said():
    _, [result] = verify(DATA / "ptx" / "target_sm70.ptx", "--ptxas", toolkit("13.0"))
    assert "assembled for sm_75" in result["message"]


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

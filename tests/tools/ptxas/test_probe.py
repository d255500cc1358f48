import dataclasses
import json
import os
import shutil
import subprocess
import sys

import pytest

import ptxprobe
from ptxprobe import cache
from support import DATA, cli, eventually, is_gone, newest, posix_only, run, script, toolkit

TRUTH = sorted((DATA / "truth").glob("*.json"))


def answers(report):
    return report.version, report.sms, report.isas, report.default_sm, report.ptr32_sms


@pytest.mark.parametrize("file", TRUTH, ids=lambda file: file.stem)
def test_the_probe_equals_one_assembly_for_each_question(file):
    truth = json.loads(file.read_text())
    report = ptxprobe.probe(toolkit(truth["version"]))
    assert (report.version, report.default_sm) == (truth["version"], truth["default_sm"])
    for name in ("sms", "isas", "ptr32_sms"):
        assert list(getattr(report, name)) == truth[name]


def test_features_keep_llvms_meaning():
    features = ptxprobe.probe(toolkit("12.0")).features
    assert {"ptxas", "ptxas-12.0", "ptxas-sm_90a", "ptxas-isa-5.1", "ptxas-isa-8.0"} <= features
    assert {"ptxas-ptr32", "ptxas-ptr32-sm_89", "ptxas-ge-11.8", "ptxas-ge-12.0"} <= features
    assert not features & {"ptxas-11.8", "ptxas-ge-12.1", "ptxas-ptr32-sm_90", "ptxas-isa-8.1"}
    assert not any(name.startswith("ptxas-has") for name in features)


def test_a_report_is_frozen_and_hashable():
    report = ptxprobe.probe()
    assert {report, ptxprobe.probe()} == {report}
    with pytest.raises(dataclasses.FrozenInstanceError):
        report.sms = ()


@posix_only
@pytest.mark.parametrize(
    "change",
    [
        '[ "$1" = --help ] && { echo "See the manual."; exit 0; }',
        '[ "$1" = --help ] && { "$REAL" --help | sed "s/.sm_121[af]*.,*//g"; exit 0; }',
        '[ "$1" = --help ] && { "$REAL" --help | sed "s/\'sm_75\',/&\'sm_70\',/"; exit 0; }',
        '[ "$1" = --list-arch ] && { echo "75 70 80"; exit 0; }',
        '[ "$1" = --list-arch ] && exit 255',
        '[ "$1" = --list-version ] && exit 255',
        '[ "$1" = --list-arch ] && exit 255; [ "$1" = --list-gpu-arch ] && set -- --list-arch\n'
        '[ "$1" = --help ] && exit 0',
    ],
    ids=[
        "no-help",
        "short-help",
        "stale-help",
        "wrong-list",
        "no-list",
        "no-isas",
        "nvcc-spelling",
    ],
)
def test_a_change_to_one_source_does_not_blind_the_probe(tmp_path, change):
    real = toolkit("13.5")
    changed = script(tmp_path / "ptxas", f'{change}\nexec "$REAL" "$@"', real)
    assert answers(ptxprobe.probe(changed)) == answers(ptxprobe.probe(real))


@posix_only
def test_a_release_that_nobody_has_seen(tmp_path):
    future = script(
        tmp_path / "ptxas",
        """
        case "$1" in
          --version) echo "Cuda compilation tools, release 14.1, V14.1.7"; exit 0;;
          --help) "$REAL" --help | sed "s/'sm_75',/&'sm_130','sm_130a',/"; exit 0;;
          --list-arch) echo 130;;
          --list-version) echo 10.0;;
          -arch=*) sed 's/^.version 10.0/.version 9.0/' | "$REAL" "$@"; exit;;
        esac
        exec "$REAL" "$@"
        """,
        toolkit("13.5"),
    )
    report = ptxprobe.probe(future)
    assert {"ptxas-14.1", "ptxas-ge-13.5", "ptxas-ge-14.0", "ptxas-sm_130a"} <= report.features
    assert report.isas[-1] == "10.0"
    assert cli("require", "ptxas-sm_130a && ptxas-isa-10.0", "--ptxas", future).returncode == 0


@posix_only
def test_errors_on_stdout_with_crlf_are_read(tmp_path):
    real = toolkit("12.4")
    body = 'said=$("$REAL" "$@" 2>&1); code=$?; echo "$said" | sed "s/$/\\r/"; exit $code'
    windows_like = script(tmp_path / "ptxas", body, real)
    assert answers(ptxprobe.probe(windows_like)) == answers(ptxprobe.probe(real))


@posix_only
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("exec sleep 60", "timed out"),
        ("kill -SEGV $$", "crashed (SIGSEGV)"),
        ("echo hello", "not a working ptxas"),
        ("exit 0", "printed nothing"),
        ("head -c 3000 /dev/urandom; printf '\\033[2J'", "not a working ptxas"),
        ("exec yes", "flooded its output"),
        ('[ "$1" = --version ] && exec "$REAL" "$@"; exit 0', "names an SM"),
        ('case "$1" in -o) kill -SEGV $$;; esac; exec "$REAL" "$@"', "crashed"),
    ],
)
def test_a_broken_ptxas_is_an_error_and_never_an_empty_report(tmp_path, body, cause):
    broken = script(tmp_path / "ptxas", body)
    limit = 1 if "sleep" in body else 60
    result = cli("--ptxas", broken, "--format", "features", env={"PTXPROBE_TIMEOUT": limit})
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr and str(broken) in result.stderr
    assert len(result.stderr.splitlines()) <= 2 and "\x1b" not in result.stderr


@posix_only
def test_a_missing_or_unrunnable_ptxas_is_named(tmp_path):
    with pytest.raises(ptxprobe.NotFound, match="no ptxas at"):
        ptxprobe.probe(tmp_path / "absent")
    (tmp_path / "ptxas").write_text("not a program")
    with pytest.raises(ptxprobe.BrokenTool, match="not executable"):
        ptxprobe.probe(tmp_path / "ptxas")
    (tmp_path / "ptxas").chmod(0o755)
    with pytest.raises(ptxprobe.BrokenTool, match="cannot start"):
        ptxprobe.probe(tmp_path / "ptxas")


@posix_only
def test_a_child_left_running_is_neither_waited_for_nor_left(tmp_path):
    pids = tmp_path / "pids"
    leaky = script(tmp_path / "ptxas", f'sleep 600 & echo $! >> {pids}\nexec "$REAL" "$@"')
    assert ptxprobe.probe(leaky).sms == ptxprobe.probe().sms
    assert eventually(lambda: all(map(is_gone, pids.read_text().split())))


def test_the_probe_leaves_no_file_even_where_ptxas_crashes(tmp_path, fresh_home):
    result = cli(
        "require", "ptxas", "--ptxas", toolkit("12.0"), cwd=tmp_path, env={"TMPDIR": tmp_path}
    )
    assert result.returncode == 0
    assert list(tmp_path.iterdir()) == []


def test_a_cached_probe_starts_nothing(fresh_home, monkeypatch):
    first = ptxprobe.probe()
    monkeypatch.setattr(subprocess, "Popen", None)
    assert ptxprobe.probe() == first


def test_a_replaced_binary_is_probed_again_even_with_its_old_date(tmp_path, fresh_home):
    copy = tmp_path / os.path.basename(newest())
    shutil.copy(toolkit("11.8"), copy)
    before = copy.stat()
    assert ptxprobe.probe(copy).version.release == "11.8"
    shutil.copyfile(toolkit("12.0"), copy)
    os.utime(copy, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert ptxprobe.probe(copy).version.release == "12.0"


@posix_only
def test_a_wrapper_whose_target_changed_is_probed_again(tmp_path):
    link = tmp_path / "current"
    wrapper = script(tmp_path / "ptxas", f'exec {link} "$@"')
    for release in ("12.4", "13.0"):
        link.unlink(missing_ok=True)
        link.symlink_to(toolkit(release))
        assert ptxprobe.probe(wrapper).version.release == release


@pytest.mark.parametrize("damage", [b"", b"\0" * 4096, None], ids=["empty", "zeroed", "edited"])
def test_a_corrupt_cache_costs_only_time(fresh_home, damage):
    right = ptxprobe.probe()
    [entry] = cache.folder().glob("*/*")
    entry.write_bytes(entry.read_bytes().replace(b"sm_80", b"sm_81") if damage is None else damage)
    assert ptxprobe.probe() == right


def test_a_cache_that_cannot_be_written_costs_only_time(tmp_path, monkeypatch):
    right = ptxprobe.probe()
    (tmp_path / "file").touch()
    monkeypatch.setenv("PTXPROBE_HOME", str(tmp_path / "file" / "home"))
    assert ptxprobe.probe() == right


def test_sixteen_runs_at_once_on_one_empty_cache(fresh_home):
    command = [sys.executable, "-m", "ptxprobe", "verify", DATA / "ptx" / "target_sm90.ptx"]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(16)]
    first_lines = {process.communicate()[0].splitlines()[0] for process in runs}
    assert [process.returncode for process in runs] == [0] * 16
    assert len(first_lines) == 1
    assert len(list(cache.folder().glob("*/*"))) == 2  # The probe and the result; no drafts.


def test_heavy_libraries_load_only_when_used():
    code = "import sys, ptxprobe.lit; ptxprobe.probe(); print(*sys.modules)"
    loaded = set(run(sys.executable, "-c", code).stdout.split())
    assert "ptxprobe.lit" in loaded
    assert not loaded & {"numpy", "llvmlite", "cuda", "psutil", "packaging", "filecheck", "tqdm"}

"""The commands give the same answers on Windows as on Linux."""

import shutil
from pathlib import Path

import pytest

import support
import wine
from support import DATA, kernel, write
from wine import ODD, RELEASES, choosing, document, on_both, spelt


def without(record, *keys):
    return {key: value for key, value in record.items() if key not in keys}


def test_ptxas_exe_fails_in_the_ways_that_the_other_tests_are_there_for():
    code = (
        "import subprocess, sys; "
        "done = subprocess.run(sys.argv[1:], input=sys.stdin.buffer.read(), capture_output=True); "
        "print(done.returncode, done.stdout.endswith(b'errors\\r\\n'), done.stderr, "
        "sys.stdout.encoding)"
    )
    command = (wine.ptxas("12.9.86"), "-arch=sm_80", "-o", "nul", "-")
    done = wine.run("python.exe", "-c", code, *command, stdin=kernel(body="bogus;").encode())
    assert done.stdout == f"4294967295 True b'' {wine.CODE_PAGE}\r\n"


@pytest.mark.parametrize("release", RELEASES)
def test_the_report_with_its_instructions(release):
    windows, linux = on_both("--instructions", *choosing(release), *wine.PTXAS_ALONE, "--nvvm=none")
    assert windows["path"] == spelt(wine.ptxas(release))
    assert "ptxas-has-dp4a-sm_80" in windows["features"]
    assert without(windows, "path", "tools") == without(linux, "path", "tools")


@pytest.mark.parametrize("release", RELEASES)
def test_libnvvm_is_found_and_probed(release):
    windows, linux = (
        next(set(tool["features"]) for tool in report["tools"] if tool["name"] == "nvvm")
        for report in on_both(*choosing(release), *wine.PTXAS_ALONE)
    )
    assert "nvvm-libdevice" in windows
    assert windows == linux - {"nvvm-cuda-core"}  # That one is not in the base install.


def test_the_plain_report_says_what_to_install():
    done = wine.cli()
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("ptxas 13.0.88\r\n")
    assert "my home é" in done.stdout
    assert "llvmlite is not installed" in done.stdout


@pytest.mark.parametrize(
    ("expression", "holds"), [("ptxas-sm_80 && !ptxas-sm_20", True), ("ptxas-sm_100a", False)]
)
def test_require(expression, holds):
    windows, linux = on_both("require", expression, *choosing(*RELEASES))
    assert windows == linux
    assert windows["holds"] is holds


def test_diff_reads_a_report_that_powershell_saved(tmp_path):
    saved = tmp_path / f"{ODD}.json"
    saved.write_text(wine.cli("--ptxas=12.9.86", "--format=json").stdout, "utf-16")
    windows = document(wine.cli("diff", saved, "13.0.88", "--format=json"))
    linux = document(support.cli("diff", "12.9.86", "13.0.88", "--format=json"))
    assert "ptxas-sm_101a" in windows["lost"]
    for change in (
        "gained",
        "lost",
    ):  # A report is saved without its bugs unless they are asked for.
        assert windows[change] == [name for name in linux[change] if "-bug-" not in name]


def test_cuda_path_beats_the_installed_toolkits(tmp_path):
    root = tmp_path / f"NVIDIA GPU Computing Toolkit {ODD}" / "CUDA" / "v12.9"
    (root / "bin").mkdir(parents=True)
    shutil.copy(wine.ptxas("12.9.86"), root / "bin")
    found = document(wine.cli("toolkits", "--format=json", env={"CUDA_PATH": root}))["toolkits"]
    assert [(each["toolkit"], each["origin"], each["wins"]) for each in found] == [
        ("12.9.86", "CUDA_PATH", True),
        *((release, "ptxprobe install", False) for release in reversed(RELEASES)),
    ]
    assert found[0]["path"] == spelt(root / "bin" / "ptxas.exe")

    module = kernel(body="bogus;").encode()
    done = wine.cli("verify", "-", "--format=json", stdin=module, env={"CUDA_PATH": root})
    [result] = document(done)["results"]
    assert (result["toolkit"], result["verdict"]) == ("12.9.86", "invalid")
    assert result["message"].startswith("<stdin>, line 6; error")


def test_verify(tmp_path):
    shutil.copytree(DATA / "ptx", tmp_path / "plain")
    write(tmp_path / ODD / "good.ptx", kernel().replace("\n", "\r\n"))
    write(tmp_path / ODD / "bad.ptx", kernel(body="bogus;"))
    windows, linux = (
        [
            (each["file"].replace("\\", "/"), each["toolkit"], each["arch"], each["verdict"])
            # ptxas 12.0 has more to say about its crash on Windows.
            + (() if each["verdict"] == "crash" else (each["message"].replace("\\", "/"),))
            for each in answer["results"]
        ]
        for answer in on_both("verify", ".", *choosing(*RELEASES), cwd=tmp_path)
    )
    assert windows == linux
    verdicts = {result[3] for result in windows}
    assert verdicts == {"ok", "warning", "too-old", "dropped", "invalid", "crash"}


def test_a_crash_is_named_and_its_reproducer_crashes_again(tmp_path):
    module = shutil.copy(DATA / "ptx" / "crash_mbarrier_unused.ptx", tmp_path / f"{ODD}.ptx")
    done = wine.cli("verify", module, "--ptxas=12.0.140", "--format=json")
    [result] = document(done)["results"]
    assert result["message"].startswith("ptxas crashed (0xC0000005)")
    code = "import subprocess, sys; print(hex(subprocess.call([sys.argv[1]])))"
    again = wine.run("python.exe", "-c", code, result["reproducer"] + "\\run.cmd")
    assert again.stdout.endswith("0xc0000005\r\n")


def test_letters_outside_the_code_page_are_escaped(tmp_path):
    write(tmp_path / f"{ODD}.ptx", kernel(body="bogus;"))
    done = wine.cli("verify", ".", cwd=tmp_path)
    assert done.returncode == 1
    assert "é 100% & \\u65e5\\u672c.ptx, line 6; error" in done.stdout


def test_wildcards_and_a_path_without_exe_work_as_in_a_shell(tmp_path):
    for name in ("a1.ptx", "a2.ptx", "b.ptx"):
        write(tmp_path / "[k]" / name, kernel())
    ptxas = wine.ptxas("11.8.89").with_suffix("")
    done = wine.cli("verify", r"[k]\a*.ptx", "--ptxas", ptxas, "--format=json", cwd=tmp_path)
    assert [(each["file"], each["toolkit"]) for each in document(done)["results"]] == [
        (r"[k]\a1.ptx", "11.8.89"),
        (r"[k]\a2.ptx", "11.8.89"),
    ]


def test_temp_may_have_any_name(tmp_path):
    temporary = tmp_path / ODD
    temporary.mkdir()
    env = {"TMPDIR": temporary, "PTXPROBE_HOME": tmp_path / "empty"}
    done = wine.cli("require", "ptxas-ptr32", "--ptxas", wine.ptxas("11.8.89"), env=env)
    assert done.returncode == 0, done.stdout + done.stderr
    assert not list(temporary.iterdir())


def test_lint(tmp_path):
    shutil.copytree(DATA / "guards", tmp_path / ODD)
    windows, linux = on_both("lint", ".", cwd=tmp_path)
    assert windows["findings"]
    for finding in windows["findings"]:
        finding["file"] = finding["file"].replace("\\", "/")
    assert windows["findings"] == linux["findings"]


def test_lint_mends_crlf_files_as_on_linux(tmp_path):
    tests = {each.name: each.read_text() for each in (DATA / "guards").glob("*.ll")}
    before = {name: text.replace("\n", "\r\n").encode() for name, text in tests.items()}
    mended = []
    for platform, cli in (("windows", wine.cli), ("linux", support.cli)):
        folder = Path(tmp_path, platform, ODD)
        folder.mkdir(parents=True)
        for name, content in before.items():
            (folder / name).write_bytes(content)
        cli("lint", folder, "--fix")
        mended.append({each.name: each.read_bytes() for each in folder.iterdir()})
    assert mended[0] == mended[1] != before

"""Binaries, wheels, dumps and caches as the input. NVIDIA's own tools make them."""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import ptxprobe
from ptxprobe.errors import BadInput, NotFound
from ptxprobe.toolkits import find
from ptxprobe.tools.cuobjdump.run import find_cuobjdump
from ptxprobe.verify.sources import containers, find_sources
from support import cli, missing, newest, posix_only, run, write
from verifying import document, entry, module, on, verify

pytestmark = posix_only

HUNGRY = module(entry("_Z6hungryPi", live=60))
CUDA = 'extern "C" __global__ void fill(float *p) { *p = 1; }\nint main() { return 0; }\n'


def tool(name):
    path = Path(newest()).with_name(name)
    return path if path.exists() else shutil.which(name) or missing(f"needs {name}")


def make(*command, cwd):
    done = run(tool(command[0]), *command[1:], cwd=cwd)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A folder with a fatbin of two SMs, and a CUDA file as each kind of binary."""
    folder = tmp_path_factory.mktemp("built")
    write(folder / "a.txt", HUNGRY)
    write(folder / "b.txt", module(isa="7.1", target="sm_86"))
    write(folder / "k.cu", CUDA)
    images = ("--image3=kind=ptx,sm=80,file=a.txt", "--image3=kind=ptx,sm=86,file=b.txt")
    recorded = ("--ident=/home/me/hungry.cu", "--cmdline=-maxrregcount=32 -v -o stolen.cubin")
    make("fatbinary", "--create=two.fatbin", "-64", *recorded, *images, cwd=folder)
    make("ptxas", "-arch=sm_80", "a.txt", "-o", "a.cubin", cwd=folder)
    cubin = "--image3=kind=elf,sm=80,file=a.cubin"
    make("fatbinary", "--create=code.fatbin", "-64", cubin, cwd=folder)
    make("nvcc", "-c", "k.cu", "-arch=sm_80", "-Xptxas=-O1", "-Xcompiler=-fPIC", cwd=folder)
    make("ar", "rc", "libk.a", "k.o", cwd=folder)
    make("g++", "-shared", "k.o", "-o", "libk.so.12", cwd=folder)
    make("g++", "k.o", "-o", "program", "-Wl,--unresolved-symbols=ignore-all", cwd=folder)
    return folder


def wheel(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content.read_bytes() if isinstance(content, Path) else content)
    return path


def test_a_fatbin_is_built_with_the_options_recorded_in_it(built):
    status, found = verify("two.fatbin", cwd=built)
    assert status == 0 and [(each["file"], each["flags"]) for each in found] == [
        ("two.fatbin::hungry.cu::sm_80", ["-maxrregcount=32"]),
        ("two.fatbin::hungry.cu::sm_86", ["-maxrregcount=32"]),
    ]
    assert found[0]["kernels"][0]["registers"] == 32 and found[0]["kernels"][0]["spill_stores"]
    _, [first, _] = verify("two.fatbin", "-X=-maxrregcount=128", cwd=built)
    assert (first["verdict"], first["kernels"][0]["spill_stores"]) == ("ok", 0)


def test_objects_libraries_and_programs(built):
    status, found = verify("k.o", "libk.a", "libk.so.12", "program", cwd=built)
    assert status == 0 and [each["file"].split("::")[0] for each in found] == [
        "k.o",
        "libk.a",
        "libk.so.12",
        "program",
    ]
    assert found[1]["file"] == "libk.a::k.o::sm_80"
    assert all(each["flags"] == ["-O1"] and each["kernels"][0]["name"] == "fill" for each in found)


def test_a_wheel_and_a_folder_that_has_no_ptx_files(built, tmp_path):
    members = {
        "pkg/__init__.py": "",
        "pkg/libk.so.12": built / "libk.so.12",
        "pkg/code.fatbin": built / "code.fatbin",
        "pkg/host.so": Path(sys.executable).resolve(),
        "pkg/kernels/a.ptx": module(),
    }
    wheel(tmp_path / "my.whl", members)
    found = document(".", cwd=tmp_path)
    assert [each["file"].split("::")[:2] for each in found["results"]] == [
        ["my.whl", "pkg/kernels/a.ptx"],
        ["my.whl", "pkg/libk.so.12"],
    ]
    [reason] = found["left_out"]
    assert found["passed"] and "code.fatbin has code for sm_80, but no PTX" in reason


def test_a_wheel_is_unpacked_only_into_the_scratch_folder(tmp_path):
    scratch = tmp_path / "a" / "b" / "scratch"
    scratch.mkdir(parents=True)
    names = ["../../up.ptx", str(tmp_path / "absolute.ptx")]
    path = wheel(tmp_path / "my.whl", dict.fromkeys(names, module()))
    found = find_sources([str(path)], str(scratch))
    assert [source.read().decode() for source in found.sources] == [module()] * 2
    assert {file.parent for file in tmp_path.rglob("*.ptx")} == {scratch}


def test_a_wheel_past_the_limit_is_refused_before_it_is_unpacked(tmp_path, monkeypatch):
    path = wheel(tmp_path / "my.whl", {"a.ptx": module(), "b.ptx": module()})
    monkeypatch.setattr(containers, "ARCHIVE_LIMIT", len(module()) + 1)
    with pytest.raises(BadInput, match="more than the limit"):
        find_sources([str(path)], str(tmp_path))
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_dump_gives_what_its_binary_does(built, tmp_path, line_end):
    def essence(results):
        return [(each["arch"], each["flags"], each["kernels"]) for each in results]

    dump = run(find_cuobjdump(None, ""), "-ptx", built / "two.fatbin").stdout
    (tmp_path / "dump.ptx").write_bytes(dump.replace("\n", line_end).encode())
    expected = essence(verify(built / "two.fatbin")[1])
    assert essence(verify(tmp_path)[1]) == expected == essence(verify("-", stdin=dump)[1])


def test_a_binary_on_stdin(built):
    command = [sys.executable, "-m", "ptxprobe", "verify", "-"]
    done = subprocess.run(command, input=(built / "two.fatbin").read_bytes(), capture_output=True)
    assert done.returncode == 0 and b"<stdin>::hungry.cu::sm_86: ok" in done.stdout


def test_what_has_no_ptx_gets_a_message_that_says_what_to_do(built, tmp_path):
    (tmp_path / "cut.fatbin").write_bytes((built / "two.fatbin").read_bytes()[:100])
    whole = wheel(tmp_path / "pure.whl", {"pkg/__init__.py": "pass"}).read_bytes()
    (tmp_path / "cut.whl").write_bytes(whole[:40])
    (tmp_path / "old_mac.txt").write_bytes(b"Fatbin ptx code:\r====\rarch = sm_80\r")
    for path, advice in {
        tmp_path / "old_mac.txt": "lone CR",
        built / "k.cu": "nvcc -ptx",
        built / "code.fatbin": "code=compute_80",
        built / "a.cubin": "give its PTX",
        sys.executable: "holds no PTX",
        tmp_path / "pure.whl": "holds no PTX",
        tmp_path / "cut.whl": "damaged",
        tmp_path / "cut.fatbin": "damaged",
    }.items():
        with pytest.raises(BadInput, match=advice):
            find_sources([str(built / "a.txt"), str(path)], str(tmp_path))
    assert cli("verify", built / "k.cu").returncode == 2


def test_without_cuobjdump_a_binary_says_how_to_get_it(built, tmp_path, monkeypatch):
    monkeypatch.setattr(find, "cuda_programs", lambda name: [])
    with pytest.raises(NotFound, match="pip install nvidia-cuda-cuobjdump"):
        find_sources([str(built / "k.o")], str(tmp_path))


def test_a_real_triton_cache(tmp_path):
    try:
        from real_kernels import triton_kernel

        tiles = {"BM": 64, "BN": 64, "BK": 32, "TA": False, "TB": False}
        made = triton_kernel("matmul", 80, tmp_path, ("fp16", "fp16", "fp32"), **tiles)
    except ImportError:
        missing("needs the `proofs` extra")
    status, [old, new] = verify(tmp_path, *on("12.4", "13.5"), "--isa=auto")
    assert status == 0 and (old["isa"], new["isa"]) == ("8.4", None)
    [kernel] = new["kernels"]
    assert (kernel["name"], kernel["threads"]) == (made.kernel, made.threads) and made.shared
    # Its dynamic shared memory is in the metadata alone.
    [metadata] = tmp_path.glob("*/matmul.json")
    changed = {"shared": 100_000, "enable_fp_fusion": False, "ptx_options": "-O1"}
    metadata.write_text(json.dumps(json.loads(metadata.read_text()) | changed))
    _, [result] = verify(tmp_path, *on("13.5"))
    assert result["flags"] == ["--fmad=false", "-O1"]
    assert result["kernels"][0]["occupancy"] == 4 / 64 < kernel["occupancy"]
    assert ptxprobe.assemble(made.ptx).kernels[0].code == kernel["code"]


def test_a_folder_as_xla_dumps_it(tmp_path):
    write(tmp_path / "module_0001.jit_f.ptx", module())
    write(tmp_path / "module_0001.jit_f.json", "[")
    write(tmp_path / "module_0001.jit_f.ir-with-opt.ll", "")
    write(tmp_path / "module_0002.jit_copy.ptx", "")
    found = document(tmp_path)
    assert found["passed"] and len(found["results"]) == len(found["left_out"]) == 1

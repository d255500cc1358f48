"""ptxprobe fits into the Python environments that its users already have.

python .ci/check_environments.py

The extras must resolve beside PyTorch and Numba, and work on the oldest releases that they allow.
`ptxprobe install` must work under uvx, where there is no pip. This needs uv and the network.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYPROJECT = ROOT / "pyproject.toml"

# Each pins a package that we use too. The resolver must keep that pin, not go round the neighbour.
NEIGHBOURS = {
    "torch==2.10.0": "cuda-bindings==12.9.4",
    "torch==2.11.0": "cuda-bindings==13.",
    "numba-cuda[cu12]>=0.30": "cuda-bindings==12.",
    "numba-cuda[cu13]>=0.30": "cuda-bindings==13.",
    "numba==0.60.0": "llvmlite==0.43.",
}
# nvidia-cuda-runtime has the cuda.h from which the stand-in driver is built.
FOR_TESTS = ("hypothesis", "nvidia-cuda-runtime", "pytest")
LAUNCH_TESTS = ("-m", "pytest", "-q", "-pno:cacheprovider", "tests/launch/cuda/test_launches.py")
# The bundled IR is LLVM 22's, and is skipped on an older llvmlite. Any LLVM reads this.
ANY_LLVM_TEST = """\
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75
; CHECK: mul.lo.s32
define i32 @square(i32 %x) {
  %y = mul i32 %x, %x
  ret i32 %y
}
"""


def run(*command, stdin="", **variables):
    """The command's output. A failure ends the check."""
    words, env = list(map(str, command)), {**os.environ, "PYTHONPATH": str(ROOT), **variables}
    result = subprocess.run(words, input=stdin, env=env, cwd=ROOT, capture_output=True, text=True)
    if result.returncode:
        sys.exit(f"{shlex.join(words)} exited {result.returncode}:\n{result.stdout}{result.stderr}")
    return result.stdout


def expect(text, output):
    if not re.search(text, output, re.MULTILINE):
        sys.exit(f"{text!r} is not in:\n{output}")


def lower_bounds(extra):
    """Each package that `extra` installs -> its lower bound."""
    project = tomllib.loads(PYPROJECT.read_text())["project"]
    extras = project["optional-dependencies"]
    parts = re.findall(r"ptxprobe\[(.*)\]", extras[extra][0])
    names = parts[0].split(",") if parts else [extra]
    lines = [*project["dependencies"], *(line for name in names for line in extras[name])]
    bounds = [re.match(r"([\w-]+)>=([0-9.]+)", line).groups() for line in lines]
    return dict(sorted(bounds, key=lambda bound: [*map(int, bound[1].split("."))]))


def oldest_environment(folder, extra):
    """A Python that has `extra` at its lower bounds, and the list of its packages."""
    run("uv", "venv", "--python", sys.executable, folder)
    python = folder / "bin" / "python"
    install(python, "--resolution=lowest-direct", "-r", PYPROJECT, "--extra", extra)
    packages = run("uv", "pip", "freeze", "--python", python)
    install(python, *FOR_TESTS, *packages.split())
    for name, bound in lower_bounds(extra).items():
        expect(rf"^{name}=={re.escape(bound)}\b", packages)
    return python, packages


def install(python, *arguments):
    run("uv", "pip", "install", "--python", python, *arguments)


def check_neighbours(_folder):
    for neighbour, pin in NEIGHBOURS.items():
        resolved = run("uv", "pip", "compile", "--extra=cuda", PYPROJECT, "-", stdin=neighbour)
        expect(f"^{re.escape(pin)}", resolved)


def check_launching_alone(folder):
    python, packages = oldest_environment(folder / "venv", "launch")
    expect(r"(?s)\A(?!.*(llvmlite|nvcc|cuda-core))", packages)
    run(python, *LAUNCH_TESTS)


def check_everything(folder):
    python, _ = oldest_environment(folder / "venv", "cuda")
    [ptxas] = folder.glob("venv/lib/*/site-packages/nvidia/cu13/bin/ptxas")
    (folder / "tests").mkdir()
    (folder / "tests" / "square.ll").write_text(ANY_LLVM_TEST)
    test = (python, "-m", "ptxprobe", "test", f"--ptxas={ptxas}", "--require=nvvm-cuda-core")
    expect("PASSED: 1 module assembled", run(*test, folder / "tests", "--llc=llvmlite"))
    run(*test, "nvvm")
    launches = run(*test, "ptx/launch", "ptx/families", "--filter=launch/|@sm_100a", "--no-cache")
    expect(r"PASSED: .* [1-9]\d+ interpreted", launches)
    kernels = ("tests/data/gpu/kernels.ptx", f"--ptxas={ptxas}")
    [nvdisasm] = ptxas.parent.glob("nvdisasm")
    expect("FFMA", run(python, "-m", "ptxprobe", "sass", *kernels, PTXPROBE_NVDISASM=str(nvdisasm)))
    run(python, "-m", "ptxprobe", "verify", *kernels)
    for pinned_by_pytorch in ("cuda-bindings==12.9.4", "cuda-bindings==13.0.3"):
        newest_core = ("--upgrade-package=cuda-core", "-r", PYPROJECT, "--extra=nvvm")
        install(python, pinned_by_pytorch, *newest_core)
        run(*test, "nvvm", "--filter=cuda-core")


def check_uvx(folder):
    uvx = ("uv", "tool", "run", "--no-cache", "--python", sys.executable, "--from", ROOT)
    said = run(*uvx, "ptxprobe", "install", "12.4", PTXPROBE_HOME=str(folder), PYTHONPATH="")
    expect(r"ptxas 12\.4\.\d+ installed", said)


for check in (check_neighbours, check_launching_alone, check_everything, check_uvx):
    with tempfile.TemporaryDirectory() as scratch:
        check(Path(scratch))
    print(f"{check.__name__.removeprefix('check_').replace('_', ' ')}: passed")

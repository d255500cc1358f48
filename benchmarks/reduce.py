"""`reduce` beside C-Vise, on real Triton and CUB output in which a ptxas crash is planted.

Both keep the crash on one toolkit and validity on the next, on all cores. C-Vise is stopped once it
has had MULTIPLE times as long as `reduce` took, and its row is then a lower bound.
"""

import contextlib
import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import timing

TESTS = Path(__file__).parent.parent / "tests"
sys.path.append(str(TESTS))

import planted  # noqa: E402
import real_kernels  # noqa: E402

MULTIPLE = 6
MOST_LINES = 15


def measure():
    with timing.scratch() as folder:
        for module in _modules(folder):
            big = folder / "big.ptx"
            big.write_text(module)
            before, ours = _size(big), _ours(folder)
            theirs, has_ended = _cvise(folder, ours * (0.5 if timing.QUICK else MULTIPLE))
            ending = "ended" if has_ended else "was stopped, so a lower bound,"
            sizes = f"{before} to {_size(folder / 'small.ptx')}"
            yield f"`reduce`, {sizes}; C-Vise {ending} at {_size(big)}", theirs, ours


def _size(file):
    content = file.read_bytes()
    return f"{len(content.splitlines()):,} lines ({len(content):,} bytes)"


def _modules(cache):
    if timing.QUICK:
        return [(TESTS / "data" / "ptx" / "crash_mbarrier_unused.ptx").read_text()]
    triton = {name: each.ptx for name, each in real_kernels.triton_standard(80, cache).items()}
    cub = real_kernels.cuda_module("cub", 80)
    return [
        planted.planted(triton["softmax"]),
        planted.planted(triton["attention"], cub),
        planted.planted(*[triton["attention"], cub, triton["matmul"]] * 9),
    ]


def _ours(folder):
    command = ("reduce", "big.ptx", "--ptxas", planted.CRASHES, "-o", "small.ptx", "--format=json")
    start = time.perf_counter()
    done = subprocess.run((*timing.PTXPROBE, *command), cwd=folder, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    result = json.loads(done.stdout or "{}")
    if done.returncode or result["lines"] > MOST_LINES or not result["valid_on"]:
        sys.exit(f"reduce went wrong:\n{done.stdout}{done.stderr}")
    return seconds


def _cvise(folder, limit):
    crashes, fixed = (shlex.quote(timing.ptxas(each)) for each in (planted.CRASHES, planted.FIXED))
    build = "-arch=sm_90 -o /dev/null big.ptx"
    script = folder / "interesting.sh"
    script.write_text(f"#!/bin/sh\n{crashes} {build}\ntest $? = 139 && {fixed} {build}\n")
    script.chmod(0o755)
    start = time.perf_counter()
    cvise = subprocess.Popen(
        ("cvise", "--not-c", "--tidy", "--skip-key-off", f"-n{timing.JOBS}", script, "big.ptx"),
        cwd=folder,
        env={**os.environ, "TMPDIR": str(folder)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        with contextlib.suppress(subprocess.TimeoutExpired):
            cvise.wait(limit)
        seconds, status = time.perf_counter() - start, cvise.poll()
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(cvise.pid, signal.SIGKILL)
        cvise.wait()
    if status:
        sys.exit(f"cvise exited {status}")
    return seconds, status == 0

"""`ptxprobe verify`, beside `xargs -P` over bare ptxas making the same builds."""

import os
import sys
from pathlib import Path

import memory
import timing
import workloads
from ptxprobe.ptx.header import parse_header

OLD, NEW = "13.0", "13.5"
# Compiling real kernels takes far longer than assembling them, so each is there this many times.
COPIES = 10


def measure():
    for count in timing.sizes(200, 2000):
        with timing.scratch() as folder:
            yield from _rows(f"{count:,} files", workloads.write_modules(folder, count), NEW)
    with timing.scratch() as folder:
        [count] = timing.sizes(20000)
        files = _write_libraries(folder, count)
        yield from _rows(f"{count:,} kernels in {len(files)} files, two toolkits", files, OLD, NEW)
    with timing.scratch() as folder:
        files = _write_real_modules(folder)
        yield from _rows(f"{len(files)} modules from Triton and CUB", files, NEW)
    with timing.scratch() as folder:
        [megabytes], huge = timing.sizes(100), folder / "huge.ptx"
        workloads.write_huge_module(huge, megabytes)
        ours = timing.cold_seconds(*timing.PTXPROBE, "verify", huge, "--ptxas", NEW)
        yield f"`verify`, one {megabytes} MB module", _bare_seconds(NEW, [huge]), ours


def _rows(label, files, *releases):
    """A first run, a rerun, and the memory of a rerun that writes every report and gates."""
    folder, label = files[0].parent, f"`verify`, {label}"
    bare = sum(_bare_seconds(release, files) for release in releases)
    command = (*timing.PTXPROBE, "verify", folder, *(f"--ptxas={each}" for each in releases))
    yield label, bare, timing.cold_seconds(*command)
    yield f"{label}, unchanged", bare, timing.best(lambda: timing.seconds(*command), 3)
    saved = folder / "saved.json"
    timing.seconds(*command, "--output", saved)
    reports = ("--baseline", saved, "--output", saved, "--html", folder / "report.html")
    yield memory.row(f"{label}, with a baseline and reports", *command, *reports)


def _bare_seconds(release, files):
    arguments = []
    for file in files:
        with file.open("rb") as start:
            arguments += [f"-arch={parse_header(start.read(4096)).target}", file]
    command = ("xargs", "-0", "-n2", f"-P{timing.JOBS}", timing.ptxas(release), "-o", os.devnull)
    return timing.seconds(*command, stdin=b"\0".join(map(os.fsencode, arguments)))


def _write_libraries(folder, kernels, each=100):
    files = []
    for first in range(0, kernels, each):
        head, *_ = workloads.ptx_module(0).partition(".visible")
        numbers = range(first, min(first + each, kernels))
        files.append(folder / f"{first}.ptx")
        files[-1].write_text(head + "".join(workloads.ptx_module(n)[len(head) :] for n in numbers))
    return files


def _write_real_modules(folder):
    sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
    import real_kernels

    with timing.scratch() as cache:
        if timing.QUICK:
            made = [real_kernels.triton_kernel("softmax", 80, cache, ("fp32", "fp32"), BLOCK=128)]
        else:
            sets = (real_kernels.triton_standard(sm, cache) for sm in (80, 90, 100))
            made = [kernel for kernels in sets for kernel in kernels.values()]
    modules = [kernel.ptx for kernel in made]
    modules += [] if timing.QUICK else [real_kernels.cuda_module("cub", sm) for sm in (80, 90)]
    files = []
    for number, module in enumerate(modules * (1 if timing.QUICK else COPIES)):
        files.append(folder / f"{number}.ptx")
        files[-1].write_text(f"// {number}, so that no copy is served from the cache\n{module}")
    return files

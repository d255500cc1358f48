"""`bugs` and `sass`, beside ptxas and nvdisasm called in turn."""

import itertools
import subprocess
import time
from functools import partial

import timing
from ptxprobe import cache, probe
from ptxprobe.bugs.catalogue import MISCOMPILE, known_bugs, path_of
from ptxprobe.ptx.header import parse_header
from ptxprobe.tools.nvdisasm.probe import probe as find_nvdisasm

RELEASE = "12.9"


def measure():
    for releases in [[RELEASE]] if timing.QUICK else [[RELEASE], timing.RELEASES]:
        command = (*timing.PTXPROBE, "bugs", *_options(releases))
        label = f"`bugs`, {len(releases)} toolkit{'s' if releases[1:] else ''}"
        in_turn = sum(map(_canaries_in_turn, releases))
        yield f"{label}, first run", in_turn, timing.best(partial(timing.cold_seconds, *command), 3)
    command = (*timing.PTXPROBE, "bugs", "--ptxas", RELEASE)
    report = (*timing.PTXPROBE, "report", "--ptxas", RELEASE)
    timing.seconds(*report)
    timing.seconds(*command)
    cached = (timing.best(partial(timing.seconds, *each)) for each in (report, command))
    yield "`bugs`, cached, beside `report`", *cached
    for kernels in timing.sizes(1, 200):
        yield from _sass_rows(kernels)


def _options(releases):
    return itertools.chain.from_iterable(("--ptxas", release) for release in releases)


def _canaries_in_turn(release):
    """Each canary that the release can take, and nvdisasm on those of the miscompiles."""
    ptxas, nvdisasm, total = probe(release), find_nvdisasm(None).path, 0.0
    with timing.scratch() as folder:
        for bug in known_bugs().values():
            header = parse_header(bug.module)
            if header.isa in ptxas.isas and header.target in ptxas.sms:
                command = (ptxas.path, *bug.builds[0], path_of(bug.name), "-o", folder / "cubin")
                total += _seconds_however_it_ends(command, folder)
                if bug.symptom == MISCOMPILE:
                    total += timing.seconds(nvdisasm, "-c", folder / "cubin")
    return total


def _seconds_however_it_ends(command, folder):
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, capture_output=True)
    return time.perf_counter() - start


def _sass_rows(kernels):
    releases, nvdisasm = (RELEASE, "13.5"), find_nvdisasm(None).path
    with timing.scratch() as folder:
        module, cubin = folder / "module.ptx", folder / "cubin"
        module.write_text(_module(kernels))
        in_turn = sum(
            timing.seconds(timing.ptxas(release), "-arch=sm_90", module, "-o", cubin)
            + timing.seconds(nvdisasm, "-c", cubin)
            for release in releases
        )
        command = (*timing.PTXPROBE, "sass", module, *_options(releases))
        cache.clear()
        timing.seconds(*timing.PTXPROBE, "require", "nvdisasm", *_options(releases))
        label = f"`sass` on 2 toolkits, {kernels} kernel{'s' if kernels > 1 else ''}"
        yield label, in_turn, timing.seconds(*command)
        yield f"{label}, unchanged", in_turn, timing.seconds(*command)


def _module(kernels):
    """Kernels of a few hundred instructions each, most of them from the divisions."""
    body = """
        .reg .b64 p, n; .reg .f64 v;
        ld.param.u64 p, [buf]; ld.global.u64 n, [p]; ld.global.f64 v, [p+8];
        div.s64 n, p, n; sqrt.rn.f64 v, v; div.rn.f64 v, 0d4008000000000000, v;
        st.global.f64 [n+{offset}], v; ret;"""
    entries = (
        f".visible .entry k{at}(.param .u64 buf) {{{body.format(offset=8 * at)}\n}}\n"
        for at in range(kernels)
    )
    return f".version 7.8\n.target sm_90\n.address_size 64\n{''.join(entries)}"

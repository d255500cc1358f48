"""`ptxprobe test`, beside stock lit with LLVM's probe, llc and FileCheck, once for each toolkit."""

import os
import re
import shutil

import ptxprobe
import timing
import workloads
from ptxprobe import storage
from ptxprobe.lit.variants import variants
from ptxprobe.tools.registry import probe_companion
from timing import PTXPROBE, RELEASES

STOCK_CONFIG = """
import os, subprocess, lit.formats
config.name, config.suffixes = "stock", [".ll", ".ptx"]
config.test_format = lit.formats.ShTest()
config.environment["PATH"] = {llvm!r} + os.pathsep + config.environment["PATH"]
for option in ("--version", "--list-version", "--help", "-m 32"):
    subprocess.run([{ptxas!r}, option], capture_output=True)
config.available_features.update({features!r})
config.substitutions += [("%ptxas-verify", {ptxas!r} + " -c -o /dev/null -"), ("%ptxas", {ptxas!r})]
"""
EDITED = 5


def measure():
    for count in timing.sizes(50, 500):
        with timing.scratch() as folder:
            yield from _generated(folder, count)
    yield _linearity(*timing.sizes(2000))
    with timing.scratch() as folder:
        for name in ("debuginfo",) if timing.QUICK else ("nvptx", "debuginfo", "ptx/families"):
            tests = folder / name.replace("/", "-")
            _copy_what_stock_lit_can_run(storage.bundled("test-suites") / name, tests)
            yield from _compare(f"Bundled `{name}`", tests, _stock_seconds(tests))


def _generated(folder, count):
    tests, label = folder / "tests", f"{count:,} tests"
    files = workloads.write_tests(tests, count)
    stock = _stock_seconds(tests)
    rows = list(_compare(label, tests, stock))
    yield from rows
    matrix, total = _command(tests, RELEASES), sum(stock.values())
    yield (
        f"{label}, five toolkits, `--llc`",
        total,
        timing.cold_seconds(*matrix, "--llc", timing.llvm("llc")),
    )
    python = timing.cold_seconds(*_command(tests, RELEASES[-1:], "python"))
    yield f"{label}, one toolkit, `--filecheck python`", stock[RELEASES[-1]], python

    names = b"\0".join(map(os.fsencode, files))
    llc = (timing.llvm("llc"), "-mtriple=nvptx64", "-mcpu=sm_80")
    timing.seconds("xargs", "-0", "-n1", f"-P{timing.JOBS}", *llc, stdin=names)
    modules = [file.with_suffix(".s") for file in files]
    bare = sum(timing.bare_ptxas_seconds(release, modules) for release in RELEASES)
    yield f"{label}, five toolkits, beside the bare ptxas calls", bare, rows[1][2]


def _linearity(count):
    """Four times the time of `count` tests that write `%t` files, beside four times the tests."""
    lines = "// RUN: cat %s > %t.ptx\n// RUN: %ptxas-verify -arch=sm_80 < %t.ptx\n"
    times = []
    for tests in (count, 4 * count):
        with timing.scratch() as folder:
            for number in range(tests):
                (folder / f"{number}.ptx").write_text(lines + workloads.ptx_module(0))
            times.append(timing.cold_seconds(*_command(folder, RELEASES[-2:])))
    return f"{4 * count:,} tests that write `%t`, beside 4 x {count:,}", 4 * times[0], times[1]


def _compare(label, tests, stock):
    one, five = _command(tests, RELEASES[-1:]), _command(tests, RELEASES)
    yield f"{label}, one toolkit", stock[RELEASES[-1]], timing.cold_seconds(*one)
    yield f"{label}, five toolkits", sum(stock.values()), timing.cold_seconds(*five)
    for file in _test_files(tests)[1 : EDITED + 1]:
        addition = "\n@edited = global i32 1\n" if file.suffix == ".ll" else "\n// Edited.\n"
        file.write_text(file.read_text() + addition)
    yield f"{label}, five toolkits, {EDITED} edited", sum(stock.values()), timing.seconds(*five)


def _command(tests, releases, filecheck=None):
    toolkits = (f"--ptxas={release}" for release in releases)
    return (
        *PTXPROBE,
        "test",
        tests,
        *toolkits,
        "--gpu=none",
        "--interpret=no",
        "--filecheck",
        filecheck or timing.llvm("FileCheck"),
    )


def _test_files(folder):
    return sorted(file for file in folder.rglob("*") if file.suffix in (".ll", ".ptx"))


def _copy_what_stock_lit_can_run(source, tests):
    shutil.copytree(source, tests, ignore=shutil.ignore_patterns("lit.local.cfg.py"))
    for file in _test_files(tests):
        if re.search("%ptxas-auto|%nvvm", file.read_text()):
            file.unlink()


def _stock_seconds(tests):
    """Templates are filled in beforehand, and no launch comment is checked, both for free."""
    llc = probe_companion("llc", None, str(timing.llvm("llc")))
    seconds = {}
    for release in RELEASES:
        has_families = any(b"ptxas-has" in file.read_bytes() for file in _test_files(tests))
        report = ptxprobe.probe(release, instructions=has_families)
        with timing.scratch() as folder:
            shutil.copytree(tests, folder, dirs_exist_ok=True)
            for file in _test_files(folder):
                text = file.read_bytes()
                if (found := variants(text, report, report.features)) is not None:
                    file.unlink()
                    for variant in found:
                        file.with_stem(f"{file.stem}-{variant.name}").write_bytes(
                            variant.fill(text)
                        )
            features = sorted(report.features | llc.features)
            config = STOCK_CONFIG.format(
                llvm=str(timing.llvm("")), ptxas=report.path, features=features
            )
            (folder / "lit.cfg.py").write_text(config)
            seconds[release] = timing.seconds(*timing.LIT, "-q", f"-j{timing.JOBS}", folder)
    return seconds

"""The family x SM grid, beside one assembly for each cell on all cores."""

import os

import ptxprobe
import timing
from ptxprobe.ptx.header import Header
from ptxprobe.tools.ptxas.families import samples
from ptxprobe.tools.ptxas.families.catalogue import catalogue

RELEASE = "13.5"


def measure():
    report = ptxprobe.probe(RELEASE)
    with timing.scratch() as folder:
        calls = []
        for sm in report.sms[:1] if timing.QUICK else report.sms:
            for family in catalogue():
                file = folder / f"{family}-{sm}.ptx"
                file.write_bytes(samples.module(Header(report.isas[-1], sm, 64), [family])[0])
                calls.append(f"{report.path} -o {os.devnull} -arch={sm} {file} || true\n")
        # xargs would stop at ptxas's status 255, so each core gets a script of its own.
        scripts = [folder / f"{job}.sh" for job in range(timing.JOBS)]
        for job, script in enumerate(scripts):
            script.write_text("".join(calls[job :: timing.JOBS]))
        names = "\n".join(map(str, scripts)).encode()
        baseline = timing.seconds("xargs", "-n1", f"-P{timing.JOBS}", "sh", stdin=names)
    command = (*timing.PTXPROBE, "require", "ptxas-has-wgmma", "--ptxas", RELEASE)
    yield f"The grid of {len(calls):,} cells on {RELEASE}", baseline, timing.cold_seconds(*command)

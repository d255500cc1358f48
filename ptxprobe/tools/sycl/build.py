"""A SYCL compiler's ordinary build for NVIDIA GPUs, with its calls to ptxas recorded."""

from __future__ import annotations

import glob
import os
import re
import shlex
from pathlib import Path
from typing import NamedTuple

from ptxprobe.process.scratch import scratch_folder
from ptxprobe.tools.call import Call
from ptxprobe.tools.native import run_native
from ptxprobe.tools.sycl import recorder
from ptxprobe.values.outcome import BREAKDOWN, Fault, Outcome

TO_BACK_END = "-Xsycl-target-backend"

_TARGET = ("-fsycl", "-fsycl-targets=nvptx64-nvidia-cuda")
# The driver outlives a crash of one of its steps, and exits as if it had refused the source.
_STEP_CRASHED = re.compile(
    r"PLEASE (?:submit a bug report|append).*|.*command failed due to signal.*"
)
_MAKE_WORD = re.compile(r"(?:\\[ #]|\S)+")


class SyclBuild(NamedTuple):
    outcome: Outcome
    """The compiler's own."""
    handovers: tuple[recorder.Handover, ...] = ()
    inputs: tuple[str, ...] = ()
    """The files and folders that the result depends on. Empty if they are not known."""


def build(call: Call, libdevice: str | None = None) -> SyclBuild:
    """Compile and link with `call.program`, as `call.arguments` say."""
    with scratch_folder() as scratch:
        cuda, rule = Path(scratch, "cuda"), Path(scratch, "rule.d")
        ours = (*recorder.install(cuda, libdevice), "-o", f"{scratch}/a.out")
        arguments = (*_TARGET, *call.arguments, *ours, "-MD", "-MF", str(rule))
        call = call._replace(arguments=arguments, env=_environment(call), stdin=b"")
        outcome = run_native(call)
        if outcome.rejected and (crash := _STEP_CRASHED.search(outcome.text)):
            return SyclBuild(outcome._replace(fault=Fault(BREAKDOWN, crash[0])))
        named = _inputs(call, rule) if outcome.ok and rule.exists() else set()
        named |= {libdevice} if named and libdevice else set()
        inputs = (name for name in named if name and not name.startswith(scratch))
        present = (name for name in inputs if os.path.exists(os.path.join(call.cwd, name)))
        return SyclBuild(outcome, recorder.handovers_in(cuda), tuple(sorted(present)))


def _inputs(call: Call, rule: Path) -> set[str]:
    """Each word that may name something that the build read; none if some cannot be known."""
    steps = run_native(call._replace(arguments=(*call.arguments, "-###")))
    # The rule is of the last source alone, so a build of several has unknown inputs.
    if len(set(re.findall(r'"-x" "c(?:\+\+)?" ("[^"]*")', steps.text))) != 1:
        return set()
    sources = prerequisites(os.fsdecode(rule.read_bytes()))
    return {
        call.program,
        *sources,
        *(
            os.path.dirname(source) or "." for source in sources
        ),  # A new header may hide an old one.
        *(argument.removeprefix("@") for argument in call.arguments),
        *_named_by(os.fsdecode(steps.stdout + steps.stderr)),
    }


def prerequisites(rule: str) -> list[str]:
    """The file names in the make rule that `-MD` writes."""
    names = _MAKE_WORD.findall(rule.replace("\\\n", " ").partition(": ")[2])
    return [re.sub(r"\\([ #])|\$(\$)", r"\1\2", name) for name in names]


def _named_by(steps: str) -> set[str]:
    """Each word that `-###` prints, the configuration file, and LLVM's libraries for each step."""
    names = set(re.findall(r"^Configuration file: (.*)", steps, re.MULTILINE))
    commands = [shlex.split(line) for line in steps.splitlines() if line.startswith(' "')]
    for folder in {os.path.dirname(command[0]) for command in commands}:
        for library in ("libLLVM*.so*", "libclang*.so*"):
            names.update(glob.glob(os.path.join(glob.escape(folder), "..", "lib", library)))
    return names.union(*commands)


def _environment(call: Call) -> dict[str, str]:
    """The call's variables, plus those that the compiler's conda environment would set."""
    env = dict(call.env or os.environ)
    folder = os.path.dirname(os.path.realpath(call.program))
    env["PATH"] = os.pathsep.join(filter(None, (env.get("PATH"), folder)))
    # It names conda's own C++ library and linker, so the machine needs no g++.
    for configuration in glob.glob(os.path.join(glob.escape(folder), "*-conda-*-icpx.cfg")):
        env.setdefault("ICPXCFG", configuration)
    return env

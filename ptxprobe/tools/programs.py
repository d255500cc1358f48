"""What the probes of llc, clang, FileCheck and libnvvm share."""

from __future__ import annotations

import dataclasses
import importlib.util
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator

from ptxprobe import cache
from ptxprobe.errors import NotFound
from ptxprobe.toolkits import find
from ptxprobe.values.report import ToolReport
from ptxprobe.values.target import Target
from ptxprobe.values.version import Isa, Version

OFF = "none"
INSTALL_EXTRA = "run `pip install '.[cuda]'` in a clone of ptxprobe"
# Where Debian, Fedora, Homebrew and conda keep LLVM's programs.
_LLVM_FOLDERS = (
    "/usr/lib/llvm-*/bin",
    "/usr/lib64/llvm*/bin",
    "/usr/libexec/llvm",
    "/opt/homebrew/opt/llvm/bin",
)
_LLVM_FOLDERS_ON_WINDOWS = (os.path.expandvars(r"%PROGRAMFILES%\LLVM\bin"),)
_CONDA_FOLDERS = ("bin", "libexec/llvm", "Library/bin", "Library/libexec/llvm")


def switched_off(name: str) -> ToolReport:
    return ToolReport(name, advice=f"switched off with --{name} {OFF}")


def chosen_program(name: str, choice: str) -> str:
    """The full path of the program that the user chose, by a path or by a name on PATH.

    Links are not followed, since LLVM's programs read argv[0].
    """
    if found := find.program(choice):
        return os.path.abspath(found)
    raise NotFound(f"there is no program {choice}; give --{name} a path, or a name on PATH")


def installed_programs(name: str) -> Iterator[str]:
    """Each `name` and `name-N` on PATH and in LLVM's usual folders; in a folder, newest first."""
    pattern = re.compile(rf"{name}(?:-([0-9]+))?(?:\.exe)?")
    seen = set()
    for folder in _folders():
        try:
            entries = [entry for entry in os.listdir(folder) if entry.startswith(name)]
        except OSError:
            continue
        matches = filter(None, map(pattern.fullmatch, entries))
        for match in sorted(matches, key=lambda match: -float(match[1] or "inf")):
            path = os.path.abspath(os.path.join(folder, match[0]))
            if (real := os.path.realpath(path)) not in seen and shutil.which(path):
                seen.add(real)
                yield path


def _folders() -> Iterator[str]:
    yield from filter(None, os.get_exec_path())
    if conda := os.environ.get("CONDA_PREFIX"):
        yield from (os.path.join(conda, folder) for folder in _CONDA_FOLDERS)
    import glob

    for pattern in _LLVM_FOLDERS_ON_WINDOWS if os.name == "nt" else _LLVM_FOLDERS:
        yield from sorted(glob.glob(pattern), key=lambda path: (len(path), path), reverse=True)


def folders_beside(program: str) -> list[str]:
    """The folders of the programs that were installed with `program`."""
    folder = os.path.dirname(os.path.realpath(program))
    utilities = os.path.join(os.path.dirname(folder), "libexec", "llvm")  # conda's and Fedora's.
    return [folder, utilities] if os.path.isdir(utilities) else [folder]


def package_folder(name: str) -> str | None:
    """Where a Python package is, without importing it."""
    spec = importlib.util.find_spec(name)
    return os.path.dirname(spec.origin) if spec and spec.origin else None


def version_in(banner: str, product: str) -> Version | None:
    found = re.search(rf"\b{product} version ([0-9]{{1,4}}(\.[0-9]{{1,4}}){{1,2}})", banner)
    return Version(found[1]) if found else None


def targets_in(listing: str) -> list[Target]:
    """The SMs in what LLVM prints for `-mcpu=help`."""
    names = re.findall(r"^\s+(sm_[0-9]{1,4}[a-z]?) +- Select", listing, re.MULTILINE)
    return sorted(set(map(Target, names)))


def isas_in(listing: str) -> list[Isa]:
    numbers = re.findall(r"^\s+ptx([0-9]{1,2})([0-9]) +- ", listing, re.MULTILINE)
    return sorted({Isa(".".join(number)) for number in numbers})


def compiler_report(
    name: str, version: Version, sms: list[Target], isas: list[Isa], extras: Iterable[str] = ()
) -> ToolReport:
    major = version.parts[0]
    endings = [
        major,
        *(f"ge-{older}" for older in range(1, major + 1)),
        *sms,
        *(f"isa-{isa}" for isa in isas),
        *extras,
    ]
    facts = (f"{sms[0]} to {sms[-1]}", f"PTX ISA {isas[0]} to {isas[-1]}")
    return ToolReport(name, features_of(name, endings), version, facts=facts)


def features_of(name: str, endings: Iterable[object]) -> frozenset[str]:
    return frozenset({name, *(f"{name}-{ending}" for ending in endings)})


def remembered(entry: str, probe: Callable[[], ToolReport]) -> ToolReport:
    """The report that is cached as `entry`, or else that of `probe`, which is then cached."""
    if stored := cache.load_json(entry):
        name, features, version, path, facts, advice = stored
        return ToolReport(name, frozenset(features), version, path, tuple(facts), advice)
    report = probe()
    cache.store_json(entry, dataclasses.astuple(report))
    return report

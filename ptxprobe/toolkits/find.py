"""Every place that may hold a ptxas, best first. Nothing here runs one."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from ptxprobe import storage
from ptxprobe.values.version import Version, is_version

_EXE = ".exe" if sys.platform == "win32" else ""
PTXAS = f"ptxas{_EXE}"
INSTALLED = "ptxprobe install"
_TRITON = "Triton"
PLACES = (
    "PTXPROBE_PTXAS, LLVM_PTXAS_EXECUTABLE, CUDA_HOME, CUDA_PATH, PATH, NVIDIA's wheels, conda, "
    "the system's CUDA folders, Triton, PyTorch and ptxprobe's own toolkits"
)

# A path or a version, and where it was given or found.
Candidate = tuple[str, str]


def choices(llvm_setting: str | None = None) -> Iterator[Candidate]:
    """What the user asked for by name. `llvm_setting` is LLVM's `config.ptxas_executable`."""
    for variable in ("PTXPROBE_PTXAS", "LLVM_PTXAS_EXECUTABLE"):
        if value := os.environ.get(variable):
            yield value, variable
    if llvm_setting and not llvm_setting.endswith("-NOTFOUND"):
        yield llvm_setting, "config.ptxas_executable"


def discovered() -> Iterator[Candidate]:
    """Each ptxas in the usual places. Lazy, so that taking the first looks no further."""
    # Triton has a second, newer ptxas, which it uses from sm_90 on.
    return cuda_programs("ptxas", in_triton=("ptxas-blackwell",))


def cuda_programs(name: str, in_triton: tuple[str, ...] = ()) -> Iterator[Candidate]:
    """Each copy of a CUDA program in the usual places. `in_triton` are its other names there."""
    for folder, origin in _folders():
        for each in (name, *in_triton) if origin == _TRITON else (name,):
            path = os.path.join(folder, each + _EXE)
            if os.path.isfile(path):
                yield os.path.abspath(path), origin


def program(choice: str) -> str | None:
    """A path, or a name on PATH. As in a shell, either may leave out `.exe`."""
    path = os.path.expanduser(choice)
    return shutil.which(path) or shutil.which(path + _EXE)


def installed_folder() -> Path:
    return storage.home() / "toolkits"


def installed() -> dict[Version, str]:
    """The toolkits that `ptxprobe install` fetched, newest first."""
    root = installed_folder()
    versions = sorted(map(Version, filter(is_version, _listing(root))), reverse=True)
    paths = {version: os.path.join(root, version, "bin", PTXAS) for version in versions}
    return {version: path for version, path in paths.items() if os.path.isfile(path)}


def _folders() -> Iterator[Candidate]:
    for variable in ("CUDA_HOME", "CUDA_PATH"):
        if root := os.environ.get(variable):
            yield os.path.join(root, "bin"), variable
    for folder in filter(None, os.environ.get("PATH", "").split(os.pathsep)):
        yield folder.strip('"'), "PATH"
    packages = [entry for entry in sys.path if entry]
    for entry in packages:
        for root in _newest_first(os.path.join(entry, "nvidia"), "cu"):
            yield os.path.join(root, "bin"), "NVIDIA wheel"
        yield os.path.join(entry, "nvidia", "cuda_nvcc", "bin"), "NVIDIA wheel"
    if prefix := os.environ.get("CONDA_PREFIX"):
        yield os.path.join(prefix, "bin"), "conda"
        yield os.path.join(prefix, "Library", "bin"), "conda"
    for root in _system_roots():
        yield os.path.join(root, "bin"), "system"
    for entry in packages:
        yield os.path.join(entry, "triton", "backends", "nvidia", "bin"), _TRITON
        yield os.path.join(entry, "triton", "third_party", "cuda", "bin"), _TRITON
        yield os.path.join(entry, "torch", "bin"), "PyTorch"
    for path in installed().values():
        yield os.path.dirname(path), INSTALLED


def _system_roots() -> Iterator[str]:
    if sys.platform == "win32":
        programs = os.environ.get("PROGRAMFILES", r"C:\Program Files")
        yield from _newest_first(
            os.path.join(programs, "NVIDIA GPU Computing Toolkit", "CUDA"), "v"
        )
    else:
        for parent in ("/usr/local", "/opt"):
            yield os.path.join(parent, "cuda")
            yield from _newest_first(parent, "cuda-")


def _newest_first(parent: str, prefix: str) -> list[str]:
    """The folders in `parent` whose names are `prefix` and a version."""
    endings = [name[len(prefix) :] for name in _listing(parent) if name.startswith(prefix)]
    versions = sorted(map(Version, filter(is_version, endings)), reverse=True)
    return [os.path.join(parent, prefix + version) for version in versions]


def _listing(folder: str | Path) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []

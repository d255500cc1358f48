"""Fetch toolkits from NVIDIA's wheels. This is the only use of the network, and pip makes it.

A toolkit is laid out like CUDA's own: `bin/ptxas`, `nvvm/lib64/` (`nvvm/bin/` on Windows) and
`nvvm/libdevice/`.
"""

from __future__ import annotations

import platform
import re
import shutil
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path, PurePosixPath

from packaging.utils import parse_wheel_filename
from packaging.version import Version as WheelVersion

from ptxprobe.errors import BadInput, BrokenTool, NotFound
from ptxprobe.toolkits import find
from ptxprobe.toolkits.pip import run_pip
from ptxprobe.values.version import Version

_PROJECTS = {11: "nvidia-cuda-nvcc-cu11", 12: "nvidia-cuda-nvcc-cu12"}
_CURRENT_PROJECT = "nvidia-cuda-nvcc"
_NVVM_PROJECT = "nvidia-nvvm"
_OLDEST = Version("11.7")
_WITHOUT_AARCH64 = "11.7 or 12.0 to 12.2"
_PLACES = {
    r"ptxas(\.exe)?": "bin",
    r"libnvvm\.so[.0-9]*": "nvvm/lib64",
    r"nvvm64_\w+\.dll": "nvvm/bin",
    r"libdevice\.[0-9]+\.bc": "nvvm/libdevice",
    r"(?i)license(\.txt)?": ".",
}


def releases_on_offer() -> list[Version]:
    """Every release, such as 12.4, that the user's package index has a wheel of."""
    releases = set()
    for project in (*_PROJECTS.values(), _CURRENT_PROJECT):
        listing = _pip("index", "versions", project, wanted=project)
        versions = listing.partition("Available versions:")[2].partition("\n")[0]
        releases |= {Version(release) for release in re.findall(r" (\d+\.\d+)\.", versions)}
    return sorted(release for release in releases if release >= _OLDEST)


def install(wanted: Version, announce: Callable[[str], None]) -> Version:
    """Install the newest toolkit within `wanted`, and return its full version."""
    if wanted.parts[:2] < _OLDEST.parts[: len(wanted.parts)]:
        raise BadInput(f"NVIDIA has no wheel of CUDA {wanted}; the oldest is {_OLDEST}")
    root = find.installed_folder()
    root.mkdir(parents=True, exist_ok=True)
    # Built beside its final place and renamed, so that nobody sees half a toolkit.
    with tempfile.TemporaryDirectory(prefix=".install-", dir=root) as staging:
        toolkit = Path(staging, "toolkit")
        project = _PROJECTS.get(wanted.parts[0], _CURRENT_PROJECT)
        announce(f"downloading {project} {wanted}")
        wheel = _download(f"{project}=={wanted}.*", Path(staging, project), wanted)
        version = _version_of(wheel)
        _unpack(wheel, toolkit)
        if project == _CURRENT_PROJECT:
            announce(f"downloading {_NVVM_PROJECT} {version}")
            next_patch = f"{version.release}.{version.parts[2] + 1}"
            nvvm = f"{_NVVM_PROJECT}=={version.release}.*,<{next_patch}"
            _unpack(_download(nvvm, Path(staging, _NVVM_PROJECT), wanted), toolkit)
        if not (toolkit / "bin" / find.PTXAS).is_file():
            raise BrokenTool(f"{wheel.name} holds no {find.PTXAS}; check pip's index settings")
        _publish(toolkit, version)
    return version


def _publish(toolkit: Path, version: Version) -> None:
    final = find.installed_folder() / version
    if final.exists() and version not in find.installed():
        shutil.rmtree(final)  # Someone removed its ptxas.
    try:
        toolkit.rename(final)
    except OSError:
        if version not in find.installed():  # Otherwise a parallel install got there first.
            raise


def _download(requirement: str, folder: Path, wanted: Version) -> Path:
    options = ("--no-deps", "--only-binary=:all:", "--progress-bar=off", "--dest", str(folder))
    _pip("download", *options, requirement, wanted=f"CUDA {wanted}")
    return next(folder.glob("*.whl"))


def _version_of(wheel: Path) -> Version:
    version: WheelVersion = parse_wheel_filename(wheel.name)[1]
    return Version(version.base_version)  # Without the `.post1` of a repackaged wheel.


def _unpack(wheel: Path, toolkit: Path) -> None:
    try:
        with zipfile.ZipFile(wheel) as archive:
            for member in archive.namelist():
                name = PurePosixPath(member).name
                for pattern, place in _PLACES.items():
                    if re.fullmatch(pattern, name):
                        target = toolkit / place / name
                        target.parent.mkdir(parents=True, exist_ok=True)
                        with archive.open(member) as source, target.open("wb") as copy:
                            shutil.copyfileobj(source, copy)
                        target.chmod(0o755 if place == "bin" else 0o644)
    except zipfile.BadZipFile as error:
        raise BrokenTool(f"{wheel.name} is damaged ({error}); clear pip's cache") from None


def _pip(*arguments: str, wanted: str) -> str:
    """pip's output. A failure is raised with its cause; `wanted` names what was asked for."""
    outcome = run_pip(arguments)
    if outcome.ok:
        return outcome.text
    offered = re.search(r"from versions: (\d[^)]*)\)", outcome.text)
    if offered and "Retrying" not in outcome.text:
        machine = platform.machine()
        gap = f"\nNVIDIA has no aarch64 wheel of {_WITHOUT_AARCH64}." * (machine == "aarch64")
        raise NotFound(
            f"the package index has no {wanted} for {machine}; it offers {offered[1]}{gap}"
        )
    reason = outcome.last_line or f"it {outcome.ending}"
    raise NotFound(
        f"pip could not fetch {wanted}: {reason}\n"
        "Check the version, the network, and pip's index and proxy settings."
    )

"""Where the CUDA driver is and which devices it will show, told without loading it."""

from __future__ import annotations

import os
import sys

NO_DRIVER = "no CUDA driver is installed; launches need an NVIDIA GPU and its driver"
LOADER_CACHE = "/etc/ld.so.cache"
DEVICE_FOLDER = "/dev"
# A container's runtime may mount the driver in any of these, and not tell the loader's cache.
SYSTEM_FOLDERS = (
    "/usr/lib/{machine}-linux-gnu",
    "/lib/{machine}-linux-gnu",
    "/usr/lib64",
    "/lib64",
    "/usr/lib",
    "/lib",
)
MOUNT_FOLDERS = (
    "/usr/local/nvidia/lib64",  # Kubernetes
    "/usr/local/nvidia/lib",
    "/.singularity.d/libs",  # Apptainer
    "/usr/lib/wsl/lib",
    "/run/opengl-driver/lib",  # NixOS
    "/usr/lib/aarch64-linux-gnu/nvidia",  # Jetson
    "/usr/lib/aarch64-linux-gnu/tegra",
)

_LIBRARY = "libcuda.so.1"
_VISIBILITY = ("CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER", "CUDA_MPS_PIPE_DIRECTORY")


def has_driver() -> bool:
    return driver_library() is not None


def driver_library() -> str | None:
    """The name or path by which to load the driver; None if the machine has none."""
    if sys.platform == "win32":
        path = os.path.join(os.environ.get("SYSTEMROOT", r"C:\Windows"), "System32", "nvcuda.dll")
        return path if os.path.exists(path) else None
    chosen = [*filter(None, os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep))]
    if any(os.path.exists(f"{folder}/{_LIBRARY}") for folder in chosen) or _is_in_loader_cache():
        return _LIBRARY
    system = [folder.format(machine=os.uname().machine) for folder in SYSTEM_FOLDERS]
    for folder in (f"{sys.base_prefix}/lib", *system, *MOUNT_FOLDERS):
        if os.path.exists(path := f"{folder}/{_LIBRARY}"):
            return path
    # Listing the system's folders is slow, and every start of lit comes here.
    has_gpu = os.path.exists(f"{DEVICE_FOLDER}/nvidiactl")
    unlinked = map(_unlinked_library, (*chosen, *MOUNT_FOLDERS, *(system if has_gpu else ())))
    return next(filter(None, unlinked), None)


def driver_choice() -> tuple[str | None, ...]:
    """The variables that decide which driver is loaded and which devices it shows."""
    return (*visibility(), os.environ.get("LD_LIBRARY_PATH"))


def visibility() -> tuple[str | None, ...]:
    """The variables that decide which devices the driver shows, and whether through MPS."""
    return tuple(map(os.environ.get, _VISIBILITY))


def is_mps_running() -> bool:
    """Whether the control daemon of NVIDIA's Multi-Process Service has made its file."""
    folder = os.environ.get("CUDA_MPS_PIPE_DIRECTORY") or "/tmp/nvidia-mps"
    return os.path.exists(os.path.join(folder, "control"))


def _is_in_loader_cache() -> bool:
    try:
        with open(LOADER_CACHE, "rb") as file:
            return f"/{_LIBRARY}\0".encode() in file.read()
    except OSError:
        return False


def _unlinked_library(folder: str) -> str | None:
    """The driver in `folder` under a name such as libcuda.so.580.65.06, with no link to it."""
    try:
        names = [name for name in os.listdir(folder) if name.startswith("libcuda.so.")]
    except OSError:
        return None
    paths = (f"{folder}/{name}" for name in sorted(names, reverse=True))
    return next(filter(os.path.isfile, paths), None)

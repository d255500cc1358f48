"""What can be told of the CUDA driver without loading it."""

from __future__ import annotations

import os
import sys

NO_DRIVER = "no CUDA driver is installed; launches need an NVIDIA GPU and its driver"
_LIBRARY = "libcuda.so.1"
_LOADER_CACHE = "/etc/ld.so.cache"
_LOADER_FOLDERS = ("/lib64", "/usr/lib64", "/lib", "/usr/lib")


def has_driver() -> bool:
    """Whether the system's loader would find the driver's library."""
    if sys.platform == "win32":
        windows = os.environ.get("SYSTEMROOT", r"C:\Windows")
        return os.path.exists(os.path.join(windows, "System32", "nvcuda.dll"))
    chosen = os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)
    folders = (*filter(None, chosen), f"{sys.base_prefix}/lib", *_LOADER_FOLDERS)
    if any(os.access(f"{folder}/{_LIBRARY}", os.F_OK) for folder in folders):
        return True
    try:
        with open(_LOADER_CACHE, "rb") as file:
            return f"/{_LIBRARY}\0".encode() in file.read()
    except OSError:
        return False


def settings() -> tuple[str | None, ...]:
    """The variables that decide which driver is loaded and which devices it shows."""
    return (*visibility(), os.environ.get("LD_LIBRARY_PATH"))


def visibility() -> tuple[str | None, ...]:
    return tuple(map(os.environ.get, ("CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER")))

"""The visible GPUs, and what a ptxas can build for them.

Every lit run imports this, so a machine with no driver is told by its files, and loads no more.
"""

from __future__ import annotations

import os
import sys

from ptxprobe.errors import BadInput
from ptxprobe.values.report import Report, ToolReport

NAMES = ("gpu", "gpu-{sm}")

NO_DRIVER = "no CUDA driver is installed; launches need an NVIDIA GPU and its driver"
_LIBRARY = "libcuda.so.1"
_LOADER_CACHE = "/etc/ld.so.cache"
_LOADER_FOLDERS = ("/lib64", "/usr/lib64", "/lib", "/usr/lib")


def probe(ptxas: Report | None, choice: str | None = None) -> ToolReport:
    if choice == "none":
        return ToolReport("gpu", advice="the GPU is switched off by the choice `none`")
    if choice:
        raise BadInput(
            f"the only choice for the GPU is `none`, not {choice!r}; "
            "pick devices with CUDA_VISIBLE_DEVICES"
        )
    if not has_driver():
        return ToolReport("gpu", advice=NO_DRIVER)
    from ptxprobe.probes.devices import describe
    from ptxprobe.probes.known_devices import known_inventory

    return describe(known_inventory(), ptxas)


def possible_features(ptxas: Report) -> frozenset[str]:
    """Every feature that holds with this ptxas on some device."""
    from ptxprobe.probes.devices import features

    return features(ptxas, ptxas.sms)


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

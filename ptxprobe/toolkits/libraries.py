"""The libnvvm and libdevice that belong to a ptxas. Nothing here loads them."""

from __future__ import annotations

import os
import sys

# CUDA's own layout, which conda and the wheels before 13 share, and that of the later wheels.
if sys.platform == "win32":
    _STEM, _IN_CUDA, _IN_WHEEL = "nvvm64_", ("nvvm/bin/x64", "nvvm/bin"), ("bin/x86_64", "bin")
else:
    _STEM, _IN_CUDA, _IN_WHEEL = "libnvvm.so", ("nvvm/lib64",), ("lib",)


def libnvvm_beside(ptxas_path: str) -> str | None:
    """Links are followed first: what lies beside a link in /usr/bin may be anybody's."""
    folder = os.path.dirname(os.path.realpath(ptxas_path))
    if os.path.basename(folder).lower() != "bin":
        return None
    root = os.path.dirname(folder)
    # Any other `lib`, such as conda's or /usr/local's, is shared with other packages.
    is_wheel = os.path.basename(os.path.dirname(root)) == "nvidia"
    places = _IN_CUDA + _IN_WHEEL if is_wheel else _IN_CUDA
    found = (_file_in(os.path.join(root, place), _STEM) for place in places)
    return next(filter(None, found), None)


def libdevice_beside(libnvvm_path: str) -> str | None:
    folder = os.path.dirname(libnvvm_path)
    places = ("../libdevice", "../nvvm/libdevice", "../../libdevice", "../../nvvm/libdevice")
    found = (_file_in(os.path.join(folder, place), "libdevice.") for place in places)
    return next(filter(None, found), None)


def _file_in(folder: str, stem: str) -> str | None:
    try:
        names = sorted(name for name in os.listdir(folder) if name.startswith(stem))
    except OSError:
        return None
    paths = (os.path.normpath(os.path.join(folder, name)) for name in names)
    return next(filter(os.path.isfile, paths), None)

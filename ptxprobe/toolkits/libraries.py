"""The libnvvm and libdevice that belong to a ptxas. Nothing here loads them."""

from __future__ import annotations

import os
import sys

# From the toolkit's root: CUDA's own layout, which conda and the wheels before 13 share, and then
# the wheels from 13, where the library lies among the others.
if sys.platform == "win32":
    _STEM, _FOLDERS = "nvvm64_", ("nvvm/bin/x64", "nvvm/bin", "bin/x86_64", "bin/x64", "bin")
else:
    _STEM, _FOLDERS = "libnvvm.so", ("nvvm/lib64", "lib")


def libnvvm_beside(ptxas_path: str) -> str | None:
    """Links are followed first: what lies beside a link in /usr/bin may be anybody's."""
    folder = os.path.dirname(os.path.realpath(ptxas_path))
    if os.path.basename(folder).lower() != "bin":
        return None
    root = os.path.dirname(folder)
    return next(filter(None, (_file_in(os.path.join(root, sub), _STEM) for sub in _FOLDERS)), None)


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

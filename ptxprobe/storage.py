"""ptxprobe's own folders, and files that are written whole or not at all."""

from __future__ import annotations

import contextlib
import os
import stat
import sys
from pathlib import Path

PACKAGE = Path(__file__).parent


def home() -> Path:
    """The folder that holds `toolkits/`, `cache/`, `launchers/` and `reproducers/`."""
    return Path(home_path())


def home_path() -> str:
    """`home()` as text, for the cache, which runs for every module; pathlib is slow."""
    if chosen := os.environ.get("PTXPROBE_HOME"):
        return os.path.abspath(os.path.expanduser(chosen))
    if sys.platform == "win32":
        caches = os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/AppData/Local")
    else:
        caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.path.join(caches, "ptxprobe")


def bundled(folder: str) -> Path:
    """The path of `lit-config` or `test-suites`: in the package in a wheel, else beside it."""
    inside = PACKAGE / folder
    return inside if inside.is_dir() else PACKAGE.parent / folder


def modules_beside(init_file: str) -> tuple[str, ...]:
    """The names of a package's modules. pkgutil would import `inspect` to find them."""
    names = map(os.path.splitext, os.listdir(os.path.dirname(init_file)))
    return tuple(sorted(stem for stem, end in names if end == ".py" and stem[0].isalpha()))


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """Replace `path`, keeping its permissions. A failure or a kill leaves the old content."""
    mode = os.stat(path).st_mode if os.path.exists(path) else None
    if mode and not stat.S_ISREG(mode):  # A pipe or a device cannot be replaced.
        Path(path).write_bytes(data)
        return
    real = os.path.realpath(path) if os.path.islink(path) else path
    draft = os.path.join(os.path.dirname(real), f".ptxprobe-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "wb") as file:
            file.write(data)
        if mode:
            os.chmod(draft, mode)
        os.replace(draft, real)
    except BaseException as error:
        with contextlib.suppress(OSError):
            os.unlink(draft)
        if isinstance(error, OSError):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise

"""ptxprobe's own folders, and files that are written whole or not at all."""

from __future__ import annotations

import contextlib
import os
import sys
from pathlib import Path

PACKAGE = Path(__file__).parent


def home() -> Path:
    """Holds `toolkits/`, `cache/` and `reproducers/`."""
    if chosen := os.environ.get("PTXPROBE_HOME"):
        return Path(os.path.abspath(os.path.expanduser(chosen)))
    if sys.platform == "win32":
        caches = os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/AppData/Local")
    else:
        caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(caches, "ptxprobe")


def bundled(folder: str) -> Path:
    """`lit-config` or `test-suites`: inside the package in a wheel, beside it in a checkout."""
    inside = PACKAGE / folder
    return inside if inside.is_dir() else PACKAGE.parent / folder


def write_atomically(path: Path, data: bytes) -> None:
    """Replace `path`, keeping its permissions. A failure or a kill leaves the old content."""
    if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
        path.write_bytes(data)
        return
    real = Path(os.path.realpath(path)) if path.is_symlink() else path
    draft = real.with_name(f".ptxprobe-{os.urandom(6).hex()}.tmp")
    try:
        draft.write_bytes(data)
        with contextlib.suppress(FileNotFoundError):
            draft.chmod(real.stat().st_mode)
        draft.replace(real)
    except BaseException as error:
        with contextlib.suppress(OSError):
            draft.unlink()
        if isinstance(error, OSError):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise

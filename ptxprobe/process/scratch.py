"""The temporary folders that programs work in."""

from __future__ import annotations

import contextlib
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator

from ptxprobe.errors import BrokenTool

TEMPORARY_VARIABLES = ("TMPDIR", "TMP", "TEMP")
SHARED_VARIABLE = "PTXPROBE_SCRATCH"

_VARIABLES = (SHARED_VARIABLE, *TEMPORARY_VARIABLES)
# For the copies that other jobs make at the same moment.
_SPARE_ROOM = 8 << 20
_ADVICE = f"set {'TEMP' if os.name == 'nt' else 'TMPDIR'} to a writable folder that has room"


def temporary_root() -> str:
    try:
        root = tempfile.gettempdir()
    except FileNotFoundError:
        raise BrokenTool(f"there is nowhere to put temporary files; {_ADVICE}") from None
    if sys.platform == "win32":
        from ptxprobe.process.windows import within_code_page

        return within_code_page(root)
    return root


def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    """A temporary folder. On Windows a virus scanner may keep us from removing it, in silence."""
    return tempfile.TemporaryDirectory(
        prefix="ptxprobe-", dir=temporary_root(), ignore_cleanup_errors=True
    )


@contextlib.contextmanager
def shared_scratch() -> Iterator[str]:
    """One temporary folder for a whole run and its workers, in place of one for each job."""
    earlier = {name: os.environ[name] for name in _VARIABLES if name in os.environ}
    with scratch_folder() as folder:
        check_room(folder, 0)
        os.environ.update(dict.fromkeys(_VARIABLES, folder))
        try:
            yield folder
        finally:
            for name in _VARIABLES:
                del os.environ[name]
            os.environ.update(earlier)


def check_room(scratch: str, size: int) -> None:
    """Raise BrokenTool unless the folder `scratch` has room for `size` bytes.

    ptxas copies its stdin there. On a full disk it judges the part that fitted, in silence.
    """
    total, _, free = shutil.disk_usage(scratch)
    if total and free < size + _SPARE_ROOM:  # Some file systems report no size at all.
        raise BrokenTool(
            f"{os.path.dirname(scratch)} has only {free >> 20} MB free; clear some, or {_ADVICE}"
        )

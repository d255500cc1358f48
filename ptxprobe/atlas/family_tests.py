"""What each family's bundled test does: launch it, or say why it is only assembled."""

from __future__ import annotations

import re
from pathlib import Path

from ptxprobe import storage

FOLDER = storage.bundled("test-suites") / "ptx" / "families"

# The reason is one sentence, and may go on over further comment lines.
_REASON = re.compile(r"^// Only assembled: (.*?\.)$", re.MULTILINE | re.DOTALL)


def path_of(family: str) -> Path:
    return FOLDER / f"{family}.ptx"


def reason_for_no_launch(test: str) -> str | None:
    found = _REASON.search(test)
    return found[1].replace("\n//", "") if found else None

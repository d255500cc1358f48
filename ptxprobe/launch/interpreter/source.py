"""What of a module's text can change its results here. This needs no numpy."""

from __future__ import annotations

import hashlib
import re

from ptxprobe.ptx.header import parse_header
from ptxprobe.ptx.parser import without_comments

_FIRST_INDEPENDENT_SM = 70
_VERSION_OR_TARGET = re.compile(rb"^\.(?:version [\d.]+|target \w+)$", re.MULTILINE)


def is_lockstep(ptx: bytes) -> bool:
    """Whether the module's target is one on which the threads of a warp run as one."""
    return parse_header(ptx).target.number < _FIRST_INDEPENDENT_SM


def fingerprint(ptx: bytes) -> str:
    """Equal for modules that differ only in comments, ISA version, or targets that run alike."""
    code = b"\n".join(line.rstrip() for line in without_comments(ptx).split(b"\n"))
    return f"{is_lockstep(ptx)} {hashlib.sha256(_VERSION_OR_TARGET.sub(b'', code, 2)).hexdigest()}"

"""C++ kernel names as people write them."""

from __future__ import annotations

import functools
import re

# CUB, Thrust and libcu++ put their version and the SMs into a namespace, and nvcc puts a hash.
_CHANGING_NAMESPACE = re.compile(r"\b(?:CUB_|THRUST_|_V_|_INTERNAL_)\w+::")
_INNERMOST = re.compile(r"<[^<>]*>")
_PARAMETERS = re.compile(r"\((?!anonymous namespace\))(?:[^()]|\([^()]*\))*\)$")

BRIEF, FULL = 60, 240
"""The length up to which a name keeps its template arguments: on a screen, and in a long list."""


@functools.lru_cache(maxsize=4096)
def demangled(name: str) -> str:
    """The whole C++ declaration, or `name` itself if it is not a mangled one."""
    if not name.startswith("_Z"):
        return name
    import pycxxfilt

    try:
        return pycxxfilt.demangle(name) or name
    except ValueError:
        return name


def lasting_name(name: str) -> str:
    """A name that outlasts a new release of CUB, and a change to the kernel's parameters."""
    return _PARAMETERS.sub("", _CHANGING_NAMESPACE.sub("", demangled(name))).removeprefix("void ")


def short_name(name: str, longest: int = BRIEF) -> str:
    """A name for a line of text. A long one loses its template arguments, the innermost first."""
    text = lasting_name(name)
    while len(text) > longest and _INNERMOST.search(text):
        text = _INNERMOST.sub("\0", text)
    return text.replace("\0", "<...>")

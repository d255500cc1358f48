"""Answers kept on disk. Any fault here costs only time.

An entry is one file, named after its key and opening with a checksum of key and content. Entries
are spread over 256 folders that each keep to their share of the limit, so that no run needs a
lock or a view of the whole.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import shutil
from pathlib import Path

from ptxprobe import __version__, storage
from ptxprobe.errors import BadInput

TYPE_CHECKING = False  # Importing typing would take a third of `configure`'s time.
if TYPE_CHECKING:
    from typing import Any

BYPASS_VARIABLE = "PTXPROBE_NO_CACHE"

# Raise the number when a probe's questions or an entry's layout change between releases.
_LAYOUT = f"{__version__} 2"
_DEFAULT_LIMIT_MB = 256
_SHARDS = 256
_BLOCK = 4096
_CHECKSUM_SIZE = 32


def folder() -> Path:
    return storage.home() / "cache"


def limit() -> int:
    """The most that the cache holds, in bytes."""
    text = os.environ.get("PTXPROBE_CACHE_MB") or str(_DEFAULT_LIMIT_MB)
    if not text.isdecimal():
        raise BadInput(f"PTXPROBE_CACHE_MB is {text!r}; set it to a whole number of megabytes")
    return int(text) << 20


def is_bypassed() -> bool:
    """Whether the user wants tools to judge every input again. Probes are cached all the same."""
    return bool(os.environ.get(BYPASS_VARIABLE))


def key(*parts: str) -> str:
    return hashlib.sha256(ascii((_LAYOUT, *parts)).encode()).hexdigest()


def stamp(path: str) -> str:
    """Text that changes when the file does; unlike mtime, ctime cannot be set back."""
    status = os.stat(path)
    return f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def load(entry: str) -> bytes | None:
    try:
        with open(_path(entry), "rb") as file:
            checksum, data = file.read(_CHECKSUM_SIZE), file.read()
    except OSError:
        return None
    return data if checksum == _checksum(entry, data) else None


def store(entry: str, data: bytes) -> None:
    share = limit() // _SHARDS
    if len(data) + _CHECKSUM_SIZE > share:
        return
    path = _path(entry)
    shard = os.path.dirname(path)
    with contextlib.suppress(OSError):
        if not os.path.isdir(shard):
            os.makedirs(shard, exist_ok=True)
        storage.write_atomically(path, _checksum(entry, data) + data)
        # Listing a folder costs more than a write, so small entries share that cost.
        if entry.endswith("0") or len(data) > _BLOCK or share < 16 * _BLOCK:
            _trim(shard, share)


def load_json(entry: str) -> Any:
    """What `store_json` kept, or None."""
    stored = load(entry)
    return None if stored is None else json.loads(stored)


def store_json(entry: str, value: object) -> None:
    """Keep `value`, with each set in it as a sorted list."""
    store(entry, json.dumps(value, default=sorted).encode())


def size() -> int:
    return sum(_on_disk(file.stat().st_size) for file in folder().glob("*/*"))


def clear() -> None:
    with contextlib.suppress(FileNotFoundError):
        shutil.rmtree(folder())


def _path(entry: str) -> str:
    return os.path.join(storage.home_path(), "cache", entry[:2], entry[2:])


def _checksum(entry: str, data: bytes) -> bytes:
    return hashlib.sha256(entry.encode() + data).digest()


def _on_disk(length: int) -> int:
    return -(-length // _BLOCK) * _BLOCK


def _trim(shard: str, share: int) -> None:
    """Drop the oldest entries, and with them any draft that a killed run left."""
    with os.scandir(shard) as files:
        newest_first = sorted(files, key=lambda file: file.stat().st_mtime_ns, reverse=True)
    for file in newest_first:
        share -= _on_disk(file.stat().st_size)
        if share < 0:
            os.unlink(file.path)

"""The private folders in which a process runs its tests, emptied after each run.

A test's working folder has a link to each entry of the folder that lit would run it in. So it
reads what it would read under lit, and no other run sees what it adds there, to `%t` or to TMPDIR.
"""

from __future__ import annotations

import contextlib
import functools
import itertools
import os
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

_OUTPUT = "Output"
_UNTOUCHED = 0
"""The time that we stamp on a folder. Any entry that is added or removed replaces it."""


class _Level:
    """One folder of a workplace, and the entries that belong there between tests."""

    def __init__(self, path: str, original: str = "", *own: str) -> None:
        """`original` is the folder that it mirrors, and `own` names the levels below."""
        self.path, self._original, self._own = path, original, own
        names = os.listdir(original) if original and os.access(original, os.R_OK) else []
        self._links = set(names) - set(own)

    def is_touched(self) -> bool:
        try:
            return os.stat(self.path).st_mtime_ns != _UNTOUCHED
        except OSError:
            return True

    def additions(self) -> list[str]:
        """The path of each entry that a test made."""
        if not self.is_touched() or not os.path.isdir(self.path):
            return []
        with os.scandir(self.path) as entries:
            return [entry.path for entry in entries if not self._belongs(entry)]

    def restore(self) -> None:
        """Remove what a test added, and put back what it removed."""
        if not self.is_touched():
            return
        for path in self.additions():
            _remove(path)
        for name in ("", *self._own):
            os.makedirs(os.path.join(self.path, name), exist_ok=True)
        for name in self._links and self._links.difference(os.listdir(self.path)):
            _link(os.path.join(self._original, name), os.path.join(self.path, name))
        os.utime(self.path, ns=(_UNTOUCHED, _UNTOUCHED))

    def unshare(self, name: str) -> None:
        """Replace the link `name` by a copy, if it leads to a file."""
        if name not in self._links:
            return
        path, original = os.path.join(self.path, name), os.path.join(self._original, name)
        if os.path.islink(path) and os.path.isfile(original):
            os.unlink(path)
            shutil.copy2(original, path)

    def _belongs(self, entry: os.DirEntry[str]) -> bool:
        is_link = entry.name in self._links and (entry.is_symlink() or os.name == "nt")
        return is_link or entry.name in self._own


class Workplace:
    """Where the tests of one folder run: their working folder, `Output` and TMPDIR."""

    def __init__(self, top: str, original: str, depth: int) -> None:
        """Mirror the folder `original` under `top`, with `depth` of the folders above it."""
        self.top, self.temporary = top, os.path.join(top, "tmp")
        self._levels = [_Level(top, "", "run", "tmp"), _Level(self.temporary)]
        chain = (
            [*reversed(Path(original).parents), Path(original)][-depth - 1 :] if original else []
        )
        self.cwd = os.path.join(top, "run")
        for folder, below in itertools.pairwise(chain):
            self._levels.append(_Level(self.cwd, str(folder), below.name))
            self.cwd = os.path.join(self.cwd, below.name)
        self.output = os.path.join(self.cwd, _OUTPUT)
        self._levels += [_Level(self.cwd, original, _OUTPUT), _Level(self.output)]
        self.clear()

    def additions(self) -> Iterator[str]:
        """The path of each file and folder that the test has made, outermost first."""
        for level in self._levels:
            for path in level.additions():
                yield path
                if os.path.isdir(path) and not os.path.islink(path):
                    yield from map(str, sorted(Path(path).rglob("*")))

    def unshare(self, words: Iterable[str]) -> None:
        """Give the test its own copy of each linked file that `words` name, to write at will."""
        for word in words:
            self._levels[-2].unshare(word.rpartition("=")[2].removeprefix("./"))

    def move_to(self, folder: str) -> bool:
        """Move what the test made in its working folder and `Output`; says if there was any."""
        made = [path for level in self._levels[-2:] for path in level.additions()]
        for path in made:
            os.makedirs(folder, exist_ok=True)
            _remove(target := os.path.join(folder, os.path.basename(path)))
            shutil.move(path, target)
        return bool(made)

    def clear(self) -> None:
        for level in self._levels:
            level.restore()


class Room:
    """One process's part of a run's scratch folder."""

    def __init__(self, scratch: str) -> None:
        top = tempfile.mkdtemp(dir=scratch)
        # On Windows that would undo a short name, without which ptxas may not open the folder.
        self.top = top if os.name == "nt" else os.path.realpath(top)
        self.ledger = os.path.join(self.top, "ledger")
        self._workplaces: dict[tuple[str, int], Workplace] = {}

    def new_folder(self) -> str:
        return tempfile.mkdtemp(dir=self.top)

    @contextlib.contextmanager
    def workplace(self, original: str = "", depth: int = 0) -> Iterator[Workplace]:
        """A workplace that mirrors the folder `original`, if any. It is cleared after the block."""
        key = (original, depth)
        place = self._workplaces.pop(key, None) or Workplace(self.new_folder(), original, depth)
        yield place
        with contextlib.suppress(OSError):  # One that cannot be cleared is not used again.
            place.clear()
            self._workplaces[key] = place


def room_in(scratch: str) -> Room:
    """This process's room."""
    return _room(scratch, os.getpid())


@functools.cache
def _room(scratch: str, _process: int) -> Room:
    return Room(scratch)


def _link(original: str, path: str) -> None:
    if os.name != "nt":
        os.symlink(original, path)
    else:  # Links need a privilege there.
        (shutil.copytree if os.path.isdir(original) else shutil.copy2)(original, path)


def _remove(path: str) -> None:
    with contextlib.suppress(FileNotFoundError):
        if stat.S_ISDIR(os.lstat(path).st_mode):
            shutil.rmtree(path)
        else:
            os.unlink(path)

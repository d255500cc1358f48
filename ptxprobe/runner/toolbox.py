"""Which tool a word of a RUN line means, and the environment in which programs find the same."""

from __future__ import annotations

import functools
import os
import re
import shlex
from collections.abc import Iterator, Mapping, Set

from lit.util import which

from ptxprobe.features.toolchain import tiers_for
from ptxprobe.process.scratch import SHARED_VARIABLE, TEMPORARY_VARIABLES
from ptxprobe.runner import placeholders
from ptxprobe.runner.launchers import PTXAS, Use, has_scripts, launcher, launcher_folder
from ptxprobe.runner.options import RunOptions
from ptxprobe.runner.room import Room, Workplace
from ptxprobe.tools.programs import folders_beside
from ptxprobe.tools.ptxas.binary import is_wrapped
from ptxprobe.tools.registry import COMMANDS, COMPANIONS, TOOL_OF, TOOLS
from ptxprobe.tools.spelling import with_first_on_path

# A program's name, as it is or as a relative's -> the command that runs and judges it.
_BY_NAME = {
    name.lower(): word
    for word, command in COMMANDS.items()
    if word[0] != "%"
    for name in (word, *command.relatives)
}
_PLAIN_WORDS = [word for word in COMMANDS if word[0] != "%"]
_PLAIN_WORD = re.compile(
    rf"(?<![^\s|;&(])({'|'.join(map(re.escape, _PLAIN_WORDS))})(?![^\s|;&)<>])"
)
_VERSION_ENDING = re.compile(r"(-[0-9]+)?(\.exe)?$")
_COUNTED_BY_PATH = re.compile(
    r"""(?<![^\s='"|;&(])/[^\s='"|;&()<>]*/(?:ptxas|FileCheck)(?![\w./-])"""
)
_SEARCH_PATH = re.compile(r"""(?<![^\s'";&(])((?:COMPILER_)?PATH=['"]?)([^\s'";&|)]+)""")


class Toolbox:
    """The tools of one toolkit's run."""

    def __init__(self, options: RunOptions, room: Room) -> None:
        self._toolchain, self._is_bundled = options.toolchain, options.is_bundled
        self.room = room
        self.ptxas = self._toolchain.ptxas.path if self._toolchain.ptxas else ""

    @property
    def sees_every_ptxas(self) -> bool:
        """Whether a ptxas that another program starts goes through a launcher, which reports it."""
        return not self.ptxas or has_scripts(self.ptxas, self.room)

    def use_of(self, word: str) -> Use:
        """The command `word`, with the program that the toolchain has for it."""
        tool = TOOL_OF[word]
        if tool not in COMPANIONS:
            return Use(word)
        self._toolchain.load(tool)
        return Use(word, self._toolchain.companions[tool].path)

    def identify(self, word: str, program: str | None) -> Use | None:
        """The tool that a stage's first word means, or None. `program` is its file, if any."""
        if own := placeholders.command_word(word):
            return self.use_of(own)
        if self._is_bundled and word in _PLAIN_WORDS:
            return self.use_of(word)
        name = _VERSION_ENDING.sub("", os.path.basename(word).lower(), count=1)
        # A ptxas under `%t` or `%S` is the test's own fake.
        is_the_tests_own = placeholders.has_placeholder(word)
        if self.ptxas and (word == self.ptxas or (name == "ptxas" and not is_the_tests_own)):
            return Use(PTXAS)
        return Use(_BY_NAME[name], program) if program and name in _BY_NAME else None

    def find(self, word: str, cwd: str, env: Mapping[str, str]) -> str | None:
        """The file that a program's name stands for. A launcher is never the answer."""
        if os.path.dirname(word):
            return which(os.path.join(cwd, word), cwd) or None
        folders = _without_launchers(env.get("PATH", ""), self.room.top)
        # What lies in a test's own folders may come and go.
        found: str | None = (which if self.room.top in folders else _remembered_which)(
            word, folders
        )
        return found

    def lacking_relative(self, word: str) -> str:
        """Under the bundled config, the tool that would bring the program `word` along."""
        command = _BY_NAME.get(word.lower()) if self._is_bundled else None
        return TOOL_OF[command] if command else ""

    def missing_features(self, text: str, features: Set[str]) -> list[str]:
        """The features that are needed just by the commands in `text`, and that do not hold."""
        words = placeholders.commands_in(text)
        words += _PLAIN_WORD.findall(text) if self._is_bundled else ()
        needs = dict.fromkeys(need for word in words for need in COMMANDS[word].needs)
        return [need for need in needs if need not in features and not self._holds(need)]

    def words_for(self, use: Use) -> tuple[str, ...]:
        """How another program can start `use`."""
        return launcher(use, self.ptxas, self.room)

    def with_launchers(self, text: str) -> str:
        """`text`, with a launcher for each ptxas and FileCheck that it names by a full path.

        Where it sets PATH, a launcher also goes before each folder that holds a ptxas.
        """

        def for_program(found: re.Match[str]) -> str:
            words = self._launcher_for(found[0])
            return shlex.join(words) if words else found[0]

        def for_folders(found: re.Match[str]) -> str:
            return found[1] + self._with_launcher_folder(found[2])

        if "/" not in text:
            return text
        return _SEARCH_PATH.sub(for_folders, _COUNTED_BY_PATH.sub(for_program, text))

    def word_with_launchers(self, word: str) -> str:
        """`with_launchers` for one word of a line, in which a path may hold spaces."""
        if "/" not in word:
            return word
        name, equals, value = word.partition("=") if word[0] != "/" else ("", "", word)
        if name in ("PATH", "COMPILER_PATH"):
            changed = name + equals + self._with_launcher_folder(value)
        elif name.isidentifier():
            changed = name + equals + self._for_a_variable(value)
        elif len(words := self._launcher_for(value)) == 1:
            changed = name + equals + words[0]
        else:
            changed = self.with_launchers(word)
        return type(word)(changed)

    def environment(self, own: Mapping[str, str], place: Workplace, script: str) -> dict[str, str]:
        """A suite's variables, with a private TMPDIR and the tools for `script` first on PATH."""
        env = {name: self._for_a_variable(value) for name, value in own.items()}
        env |= dict.fromkeys((SHARED_VARIABLE, *TEMPORARY_VARIABLES), place.temporary)
        uses = [Use(PTXAS)] if self.ptxas else []
        if self._is_bundled:
            chosen = list(self._chosen(script))
            uses += chosen
            programs = [use for use in chosen if use.program]
            # A FileCheck may be from an old LLVM, whose other programs are only a last resort.
            first = _folders_beside(
                *(u.program for u in programs if not COMMANDS[u.word].is_matcher)
            )
            last = _folders_beside(*(u.program for u in programs if COMMANDS[u.word].is_matcher))
            env["PATH"] = os.pathsep.join(filter(None, [*first, env.get("PATH"), *last]))
        elif matcher := self.find("FileCheck", place.cwd, env):
            uses.append(Use("FileCheck", matcher))
        return env | with_first_on_path(env, launcher_folder(tuple(uses), self.ptxas, self.room))

    def _launcher_for(self, path: str) -> tuple[str, ...]:
        """The words to run in place of `path`, if that is the full path of a ptxas or FileCheck."""
        is_counted = path.startswith("/") and path.endswith(("/ptxas", "/FileCheck"))
        use = self.identify(path, path) if is_counted and os.path.isfile(path) else None
        return self.words_for(use) if use else ()

    def _for_a_variable(self, value: str) -> str:
        """A variable's value, or the launcher if that value is the path of a ptxas."""
        chosen = self._toolchain.ptxas
        # A wrapper may find the real ptxas in a variable, and would start itself without end.
        if not value.endswith("/ptxas") or not chosen or is_wrapped(chosen):
            return value
        return next(iter(self._launcher_for(value)), value)

    def _with_launcher_folder(self, search_path: str) -> str:
        """`search_path`, with the chosen ptxas before the first that is not the test's own."""
        folders = search_path.split(os.pathsep)
        for at, folder in enumerate(folders):
            if self._launcher_for(f"{folder}/ptxas"):
                folders.insert(at, launcher_folder((Use(PTXAS),), self.ptxas, self.room))
                break
        return os.pathsep.join(folders)

    def _chosen(self, script: str) -> Iterator[Use]:
        """The tools that go by a program's name and are here. A slow one must be in `script`."""
        for word in sorted(_PLAIN_WORDS, key=lambda word: word != "llc"):
            if word in script or not TOOLS[TOOL_OF[word]].is_slow:
                use = self.use_of(word)
                yield from [use] if self._toolchain.companions[TOOL_OF[word]].features else ()

    def _holds(self, feature: str) -> bool:
        return any(feature in self._toolchain.load(tier) for tier in tiers_for([feature]))


@functools.cache
def _folders_beside(*programs: str) -> list[str]:
    """Where the programs that come with the chosen ones are, such as `opt` and `split-file`."""
    folders = dict.fromkeys(folder for program in programs for folder in folders_beside(program))
    # One that is on PATH anyway must not jump ahead of the user's own.
    return [folder for folder in folders if folder not in ("/usr/bin", "/bin")]


@functools.lru_cache(maxsize=256)
def _without_launchers(folders: str, room: str) -> str:
    entries = folders.split(os.pathsep)
    return os.pathsep.join(entry for entry in entries if os.path.dirname(entry) != room)


_remembered_which = functools.lru_cache(maxsize=256)(which)

"""The known bugs, read from the files of test-suites/known-bugs. docs/bugs.md has their form."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from ptxprobe import storage
from ptxprobe.errors import BadInput

FOLDER = storage.bundled("test-suites") / "known-bugs"

MISCOMPILE, CRASH, REFUSAL, ACCEPTANCE = "miscompile", "crash", "refusal", "acceptance"

# The FileCheck prefixes that a canary needs, by its symptom. They are held against the machine
# code of a miscompile, and against ptxas's messages otherwise.
BAD, GOOD = "BAD", "GOOD"
_PREFIXES = {MISCOMPILE: (BAD, GOOD), CRASH: (), REFUSAL: (BAD,), ACCEPTANCE: (GOOD,)}

EVIDENCE = {
    "hardware": "seen on hardware",
    "code": "read from the code",
    "verdict": "ptxas's verdict",
}

_SUFFIX = ".ptx"
_NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
_FIELD = re.compile(r"^\s*// *([A-Z]+)(?:-[A-Z0-9-]+)?: *(.*?)\s*$", re.MULTILINE)


class Bug(NamedTuple):
    name: str
    summary: str
    """What goes wrong, in a line."""
    symptom: str
    sms: str
    """The SMs on which some release has shown it, in words."""
    evidence: str
    """A key of EVIDENCE."""
    workaround: str
    report: str
    """The address of the public report, if there is one."""
    builds: tuple[tuple[str, ...], ...]
    """ptxas's options for each build of the canary. The first of each is `-arch=SM`."""
    prefixes: frozenset[str]
    """Which of BAD and GOOD the file has lines for."""
    module: bytes


@cache
def bug_names() -> tuple[str, ...]:
    files = (name for name in os.listdir(FOLDER) if not name.startswith("."))
    return tuple(sorted(name.removesuffix(_SUFFIX) for name in files if name.endswith(_SUFFIX)))


@cache
def known_bugs() -> Mapping[str, Bug]:
    return {name: parse_bug(name, _content(name)) for name in bug_names()}


@cache
def digest() -> str:
    """A hash of all the canaries, for cache keys."""
    parts = (b"%s\0%s\0" % (name.encode(), _content(name)) for name in bug_names())
    return hashlib.sha256(b"".join(parts)).hexdigest()


def path_of(name: str) -> str:
    return os.path.join(FOLDER, name + _SUFFIX)


def parse_bug(name: str, module: bytes) -> Bug:
    """Read a bug from its canary. Raises BadInput, naming the file, if a part is missing."""
    text = module.decode(errors="replace")
    fields = _FIELD.findall(text)
    last = dict(fields)

    def check(holds: object, need: str) -> None:
        if not holds:
            raise BadInput(f"{path_of(name)} needs {need}; see docs/bugs.md")

    summary = re.match(r"// *(.+)\.\s*\n", text)
    check(_NAME.fullmatch(name), "a name of small letters, digits and dashes")
    check(summary, "a first line that says in one sentence what goes wrong")
    symptom = last.get("SYMPTOM", "")
    check(symptom in _PREFIXES, f"a SYMPTOM line with one of {', '.join(_PREFIXES)}")
    for field in ("SMS", "CANARY", *_PREFIXES[symptom]):
        check(last.get(field), f"a {field} line")
    builds = tuple(tuple(value.split()) for field, value in fields if field == "CANARY")
    is_for_an_sm = (build and re.fullmatch(r"-arch=sm_[0-9]+[a-z]?", build[0]) for build in builds)
    check(all(is_for_an_sm), "each CANARY line to start with -arch=SM")
    evidence = last.get("EVIDENCE", "code" if symptom == MISCOMPILE else "verdict")
    check(evidence in EVIDENCE, f"its EVIDENCE to be one of {', '.join(EVIDENCE)}")
    assert summary
    return Bug(
        name=name,
        summary=summary[1],
        symptom=symptom,
        sms=last["SMS"],
        evidence=evidence,
        workaround=last.get("WORKAROUND", ""),
        report=last.get("REPORT", ""),
        builds=builds,
        prefixes=frozenset(last.keys() & {BAD, GOOD}),
        module=module,
    )


@cache
def _content(name: str) -> bytes:
    with open(path_of(name), "rb") as file:
        return file.read()

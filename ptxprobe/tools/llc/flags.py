"""llc's command line. A flag is honoured exactly as llc would, or refused."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from ptxprobe.errors import BadInput, Unsupported
from ptxprobe.tools.flags import Flag, flags_in
from ptxprobe.tools.llc.llvm import Codegen
from ptxprobe.tools.llc.probe import library_options

_TEXT_FIELDS = {"mtriple": "triple", "march": "arch", "mcpu": "cpu"}
# Flags of the llc program that llvmlite has no way to set -> the values that change nothing.
_FIXED = {
    "fp-contract": ("on",),
    "relocation-model": ("static", "pic", "dynamic-no-pic"),  # NVPTX is always PIC.
    "code-model": ("small",),
    "x": ("ir",),
}
# Flags that llc turns into function attributes of the same name -> their values.
_DENORMAL_MODES = ("ieee", "preserve-sign", "positive-zero", "dynamic")
_ATTRIBUTES = {
    "denormal-fp-math": _DENORMAL_MODES,
    "denormal-fp-math-f32": _DENORMAL_MODES,
    "frame-pointer": ("all", "non-leaf", "none"),
}
_WITH_VALUE = {"o", "mattr", "filetype", *_TEXT_FIELDS, *_FIXED, *_ATTRIBUTES}
_WITHOUT_VALUE = {"asm-verbose", "disable-verify", "version"}
_LEVEL = re.compile(r"-O=?([0-3])")
# Flags of the llc program, which the library either lacks or cannot serve without the program.
_OF_THE_PROGRAM = re.compile(
    r"h|help.*|print-(all-)?options|stats.*|save-stats|time-.*|track-memory|(start|stop)-(before|after)"
    r"|run-pass|passes|p|load.*|verify-each|compile-twice|debug(-only|-pass-manager|ger-tune)?"
    r"|filetype|fp-contract|float-abi|(code|relocation|thread|exception)-model|x|frame-pointer|I|M"
    r"|denormal-fp-math(-f32)?|enable-(no-.*|unsafe-fp-math|approx-func-fp-math|new-pm|ipra)"
    r"|disable-(simplify-libcalls|tail-calls)|discard-value-names|pass-remarks-.*|vector-library"
    r"|.*dwarf.*|(function|data|basic-block)-sections|emulated-tls|no-integrated-as|use-ctors"
    r"|asm-show-inst|show-mc-encoding|target-abi|trap-func|tailcallopt|stackrealign|no-warn"
    r"|fatal-warnings|emit-call-site-info|debug-entry-values|preserve-as-comments|addrsig"
)


class Invocation(NamedTuple):
    job: Codegen
    input: str
    output: str
    is_silent: bool
    """`-filetype=null`."""
    asks_version: bool


def parse(arguments: Sequence[str]) -> Invocation:
    fields: dict[str, Any] = {}
    own, attributes = {}, {}
    files, features, options = [], [], []
    for flag in flags_in(arguments, _takes_value):
        value = flag.value or ""
        if not flag.name:
            files.append(value)
        elif flag.name in _TEXT_FIELDS:
            fields[_TEXT_FIELDS[flag.name]] = value
        elif flag.name == "mattr":
            features += [name if name[0] in "+-" else f"+{name}" for name in _listed(value)]
        elif level := _LEVEL.fullmatch(str(flag)):
            fields["level"] = int(level[1])
        elif flag.name == "asm-verbose":
            fields["verbose"] = flag.is_on
        elif flag.name == "disable-verify":
            fields["verify"] = not flag.is_on
        elif value in _ATTRIBUTES.get(flag.name, ()):
            attributes[flag.name] = value
        elif flag.name in ("o", "version") or str(flag) in ("-filetype=asm", "-filetype=null"):
            own[flag.name] = value
        elif value not in _FIXED.get(flag.name, ()):
            options.append(_library_option(flag))
    if len(files) > 1:
        raise BadInput(f"there can be only one input file, and these are given: {' '.join(files)}")
    fields["features"] = ",".join(features)
    source = files[0] if files else "-"
    is_silent = own.get("filetype") == "null"
    return Invocation(
        Codegen(**fields, attributes=tuple(attributes.items()), options=tuple(options)),
        source,
        own.get("o") or _default_output(source, is_silent),
        is_silent,
        "version" in own,
    )


def _takes_value(name: str) -> bool:
    if name in _WITH_VALUE or name in _WITHOUT_VALUE or _LEVEL.fullmatch(f"-{name}"):
        return name in _WITH_VALUE
    return library_options().get(name, False)


def _listed(text: str) -> list[str]:
    return [name.lower() for name in text.split(",") if name]


def _library_option(flag: Flag) -> str:
    """The flag as an option of LLVM's libraries, which would ignore an unknown one in silence."""
    if _OF_THE_PROGRAM.fullmatch(flag.name):
        raise Unsupported(f"the built-in llc cannot honour {flag}; choose a real llc with --llc")
    if flag.name not in library_options():
        raise BadInput(f"{flag} is unknown; check the spelling, or choose another llc with --llc")
    return str(flag)


def _default_output(source: str, is_silent: bool) -> str:
    if source == "-" or is_silent:
        return "-"
    return re.sub(r"(\.ll|\.bc)?\Z", ".s", source, count=1)

"""The rule `march`: llc should be given a triple, and not only the name of a backend."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ptxprobe.lint.cases import Test
from ptxprobe.lint.compilers import address_size
from ptxprobe.lint.findings import Finding, Fix, Rule
from ptxprobe.lint.source import Text, encoded
from ptxprobe.lint.workspace import triples_in

_MARCH = re.compile(r"\b(llc|opt)\b[^|;&]*?\s--?(march[= ]+(nvptx(?:64)?))\b[^|;&]*")
_READS_THE_TEST = re.compile(r"[\s<]%s(?!\S)")
_HIDDEN_FLAGS = re.compile(r"%\{\w")
_MAY_BRING_A_TRIPLE = re.compile(r"triple|%[/:]?[Sp]\b|clang|mlir")
# `-mtriple` also becomes the module's own triple, which `-march` leaves alone. LLVM goes by that
# one to lower variadic functions, and to tell which declarations are library calls.
_DEPENDS_ON_ITS_TRIPLE = re.compile(r"\.\.\.\)|^declare [^\n@]*@(?!llvm\.)", re.MULTILINE)


class _OwnIr(NamedTuple):
    """What the IR in a test file says of its triple."""

    rest: str
    """The triple after its architecture, such as `-nvidia-cuda`."""
    takes_a_new_triple: bool
    """Whether `-mtriple` gives the same code as `-march`."""
    is_the_only_input: bool
    """Whether the same goes for all that the test's commands make."""


def march_notes(test: Test, content: str) -> Iterator[Finding]:
    """A note for each line that picks the backend with `-march`."""
    ir = None
    for directive in test.directives if "march" in content else ():
        text = directive.text
        if uses := [use for use in _MARCH.finditer(text.value) if "mtriple" not in use[0]]:
            ir = ir or _own_ir(content)
            fixes = [_with_mtriple(text, use, ir) for use in uses]
            edits = tuple(edit for fix in fixes for edit in fix.edits)
            message = f"-march={uses[0][3]} keeps the rest of the host's triple"
            yield Finding(directive.line, Rule.MARCH, message, Fix(fixes[0].text, edits), False)


def _own_ir(content: str) -> _OwnIr:
    triple, *others = dict.fromkeys(triples_in(encoded(content))) or [""]
    is_indifferent = address_size(triple) or not _DEPENDS_ON_ITS_TRIPLE.search(content)
    return _OwnIr(
        "" if others else "".join(triple.partition("-")[1:]),
        bool(is_indifferent and not others),
        not _MAY_BRING_A_TRIPLE.search(content),
    )


def _with_mtriple(text: Text, use: re.Match[str], ir: _OwnIr) -> Fix:
    """The `-mtriple` that one `-march` stands for. It is advice where the code might change."""
    flag = f"mtriple={use[3]}{ir.rest}"
    is_safe = (
        use[1] == "llc"  # opt takes no triple from `-march`.
        and ir.takes_a_new_triple
        and (ir.is_the_only_input or _READS_THE_TEST.search(use[0]))
        and not _HIDDEN_FLAGS.search(use[0])
    )
    return Fix(f"-{flag}", text.cut(*use.span(2)).replaced_by(flag) if is_safe else ())

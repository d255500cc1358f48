"""Find the directives in a check file. The package's own search drops some and invents others."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from filecheck.ops import RE, Capture, CheckOp, CountOp, Literal, Subst, UOp

from ptxprobe.errors import BadInput
from ptxprobe.inputs import is_utf16
from ptxprobe.tools.filecheck.builtin import patterns

_PREFIX = re.compile(r"[A-Za-z0-9_-]+")
_SUFFIX = re.compile(
    r"(?:-(?P<kind>NEXT|SAME|NOT|DAG|LABEL|EMPTY|COUNT-(?P<count>[0-9]{1,9})))?"
    r"(?P<literal>\{ *LITERAL *(?:, *LITERAL *)*\})?:"
)
_MISTAKE = re.compile(
    r"-(?:(?:DAG|NEXT|SAME|EMPTY)-NOT:|NOT-(?:DAG|NEXT|SAME|EMPTY):|COUNT-(?![0-9]{1,9}\{))"
)
_BLANKS = re.compile(r"\t[ \t]*| [ \t]+")


class CheckOptions(NamedTuple):
    """FileCheck's command line."""

    check_file: str
    input_file: str = "<stdin>"
    prefixes: tuple[str, ...] = ()
    """Empty stands for CHECK, which `--implicit-check-not` allows to go unused."""
    comment_prefixes: tuple[str, ...] = ("COM", "RUN")
    implicit_nots: tuple[str, ...] = ()
    definitions: tuple[tuple[str, str], ...] = ()
    allow_deprecated_dag_overlap: bool = False
    allow_empty: bool = False
    allow_unused_prefixes: bool = False
    enable_var_scope: bool = False
    ignore_case: bool = False
    match_full_lines: bool = False
    strict_whitespace: bool = False


def canonical(name: str, content: bytes, settings: CheckOptions) -> str:
    """`text` with its blanks collapsed, as LLVM does, so that a space matches a tab."""
    if is_utf16(content):
        raise BadInput(f"{name} is UTF-16, which FileCheck cannot read; save it as UTF-8")
    text = content.decode("latin-1").replace("\r\n", "\n")
    return text if settings.strict_whitespace else _BLANKS.sub(" ", text)


def read(text: str, settings: CheckOptions) -> list[CheckOp]:
    """The directives, with `--implicit-check-not` spelt out before each that it applies to."""
    is_implicit_enough = settings.implicit_nots and not settings.prefixes
    settings = settings._replace(prefixes=settings.prefixes or ("CHECK",))
    prefixes = [*settings.prefixes, *settings.comment_prefixes]
    for prefix in prefixes:
        if not _PREFIX.fullmatch(prefix) or prefixes.count(prefix) > 1:
            raise BadInput(f"prefix '{prefix}' must be unique, and of letters, digits, - and _")
    found = list(_scan(text, settings))
    used = {op.prefix for op in found}
    unused = [prefix for prefix in settings.prefixes if prefix not in used]
    if unused and not is_implicit_enough and not (used and settings.allow_unused_prefixes):
        names = ", ".join(f"'{prefix}:'" for prefix in unused)
        raise BadInput(f"no check strings found with prefix {names} in {settings.check_file}")
    implicit = [
        CheckOp("IMPLICIT-CHECK", "NOT", pattern, 0, _uops(pattern, "NOT", False, settings))
        for pattern in settings.implicit_nots
    ]
    ops, has_matched = list(implicit), False
    for op in found:
        if op.name in ("NEXT", "SAME", "EMPTY") and not has_matched:
            place = f"{settings.check_file}:{op.source_line}"
            raise BadInput(f"{place}: found '{op.check_name}' without previous '{op.prefix}:' line")
        ops.append(op)
        if op.name not in ("NOT", "DAG"):
            has_matched = True
            ops += implicit
    _check_kinds_of_variables(ops, settings)
    return ops


def _scan(text: str, settings: CheckOptions) -> Iterator[CheckOp]:
    names = sorted({*settings.prefixes, *settings.comment_prefixes}, key=len, reverse=True)
    prefixes = re.compile(f"({'|'.join(names)})([^\n\r]*)")
    start, counted, line = 0, 0, 1
    while found := prefixes.search(text, start):
        prefix, rest = found.groups()
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        start = found.end(1)
        before = text[found.start() - 1] if found.start() else " "
        if before.isascii() and (before.isalnum() or before in "-_"):
            continue
        if prefix in settings.comment_prefixes:
            start = found.end() if rest.startswith(":") else start
            continue
        try:
            if suffix := _SUFFIX.match(rest):
                yield _directive(prefix, suffix, line, settings)
                start = found.end()
            elif mistake := _MISTAKE.match(rest):
                raise BadInput(f"{prefix}{mistake[0]} is not a valid directive")
        except BadInput as error:
            raise BadInput(f"{settings.check_file}:{line}: {error}") from None


def _directive(prefix: str, suffix: re.Match[str], line: int, settings: CheckOptions) -> CheckOp:
    kind = "COUNT" if suffix["count"] else suffix["kind"] or "CHECK"
    text, is_literal = suffix.string[suffix.end() :], bool(suffix["literal"])
    if not (settings.strict_whitespace and settings.match_full_lines):
        text = text.strip(" \t")
    uops = _uops(text, kind, is_literal, settings)
    if kind == "LABEL" and any(map(_is_barred_from_labels, uops)):
        raise BadInput(f"found '{prefix}-LABEL:' with variable definition or use")
    if kind != "COUNT":
        return CheckOp(prefix, kind, text, line, uops, is_literal=is_literal)
    if not (count := int(suffix["count"])):
        raise BadInput(f"invalid count in -COUNT specification on prefix '{prefix}'")
    return CountOp(prefix, kind, text, line, uops, is_literal=is_literal, count=count)


def _is_barred_from_labels(uop: UOp) -> bool:
    is_string_capture = isinstance(uop, Capture) and uop.value_mapper is str
    return is_string_capture or isinstance(uop, Subst | patterns.Sum)


def _uops(text: str, kind: str, is_literal: bool, settings: CheckOptions) -> list[UOp]:
    if not (settings.strict_whitespace and settings.match_full_lines):
        text = text.rstrip(" \t")
    if bool(text) == (kind == "EMPTY"):
        raise BadInput(f"found {'non-' if text else ''}empty check string")
    if kind == "EMPTY":
        return [RE(r"\n$")]
    if is_literal:
        return [Literal(text)]
    uops = list(patterns.parse(text))
    if settings.match_full_lines and kind != "NOT":
        blanks = "" if settings.strict_whitespace else " *"
        return [RE(f"^{blanks}"), *uops, RE(f"{blanks}$")]
    return uops


def _check_kinds_of_variables(ops: list[CheckOp], settings: CheckOptions) -> None:
    """Refuse a variable that is used both as a string and as a number, or in two formats."""
    kinds: dict[str, object] = {name: str for name, _ in settings.definitions}
    for op in ops:
        defined_here = set()
        for uop in op.uops:
            if isinstance(uop, Capture):
                defined_here.add(uop.name)
                if kinds.setdefault(uop.name, uop.value_mapper) != uop.value_mapper:
                    problem = f"{uop.name} is already a variable of another kind or format"
                    raise BadInput(f"{settings.check_file}:{op.source_line}: {problem}")
            elif isinstance(uop, patterns.Sum) and uop.variable in defined_here:
                problem = f"numeric variable {uop.variable} is defined in the same directive"
                raise BadInput(f"{settings.check_file}:{op.source_line}: {problem}")
            elif isinstance(uop, patterns.Sum):
                kinds.setdefault(uop.variable, patterns.Reader("u"))

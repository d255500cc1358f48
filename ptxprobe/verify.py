"""Assemble PTX modules on several toolkits, and say what became of each."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Generator, Sequence
from typing import NamedTuple

from ptxprobe import atlas
from ptxprobe.errors import BadInput
from ptxprobe.inputs import MODULE_LIMIT, read_file
from ptxprobe.process.scratch import shared_scratch
from ptxprobe.process.threads import in_parallel
from ptxprobe.ptx.header import Header, parse_header
from ptxprobe.reproducers import MODULE, keep_reproducer
from ptxprobe.tools.call import Call
from ptxprobe.tools.ptxas.auto import BOM_CAUSE, options_for
from ptxprobe.tools.ptxas.listings import broke_down
from ptxprobe.tools.ptxas.run import run_ptxas
from ptxprobe.values.outcome import Outcome
from ptxprobe.values.report import Report
from ptxprobe.values.target import Target, nearest_arch
from ptxprobe.values.version import Version

STDIN = "<stdin>"
ACCEPTED = ("ok", "warning")

_LONGEST_MESSAGE = 4000
_NOISE = re.compile(r"^.*Ptx assembly aborted due to errors$|^ptxas\S* ", re.MULTILINE)
_STDIN_COPY = re.compile(r"^.*_stdin(?=, line )", re.MULTILINE)
_WARNING = re.compile(r"(?:^|; )warning *:", re.MULTILINE)


class Settings(NamedTuple):
    arch: Target | None = None
    whole_program: bool = False
    flags: tuple[str, ...] = ()
    timeout: float = 600.0


class Source(NamedTuple):
    name: str
    content: bytes | None = None
    """None for a file, which ptxas reads by itself."""


class Assembly(NamedTuple):
    file: str
    toolkit: Version
    arch: Target | None
    verdict: str
    """ok, warning, too-old, dropped, invalid, crash or timeout."""
    message: str = ""
    header: Header | None = None
    cached: bool = False
    reproducer: str | None = None

    @property
    def ok(self) -> bool:
        return self.verdict in ACCEPTED


def verify(
    sources: Sequence[Source], toolkits: Sequence[Report], settings: Settings, jobs: int | None
) -> Generator[Assembly, None, None]:
    """In order of source, then toolkit."""
    pairs = ((source, ptxas) for source in sources for ptxas in toolkits)
    with shared_scratch():
        yield from in_parallel(lambda pair: assemble(*pair, settings), pairs, jobs)


def assemble(source: Source, ptxas: Report, settings: Settings) -> Assembly:
    module = read_file(source.name, MODULE_LIMIT) if source.content is None else source.content
    try:
        header = parse_header(module)
    except BadInput as error:
        return Assembly(source.name, ptxas.version, None, "invalid", str(error))
    arch = settings.arch or nearest_arch(header.target, ptxas.sms)
    result = Assembly(source.name, ptxas.version, arch, "invalid", header=header)
    if obstacle := _obstacle(header, arch, ptxas):
        return result._replace(arch=None, verdict=obstacle[0], message=obstacle[1])
    if module.startswith(codecs.BOM_UTF8):
        return result._replace(message=BOM_CAUSE)
    assert arch

    options = options_for(header, arch, settings.flags, whole_program=settings.whole_program)
    # On Windows, ptxas opens and prints file names in the ANSI code page, which garbles them.
    is_piped = source.content is not None or (os.name == "nt" and not source.name.isascii())
    operand, stdin = ("-", module) if is_piped else (_operand(source.name), b"")
    outcome = run_ptxas(ptxas, Call((*options, operand), stdin, timeout=settings.timeout))
    verdict, message = _judge(outcome, source.name, header, ptxas)
    if outcome.ok and arch != header.target and not settings.arch:
        notice = f"{header.target} is not an -arch of this toolkit; assembled for {arch}"
        message = f"{notice}\n{message}".strip()
    if outcome.crashed and not module.isascii():
        message += "\nthe module has non-ASCII bytes, on which some releases crash"
    result = result._replace(verdict=verdict, message=message, cached=outcome.cached)
    if verdict in ("crash", "timeout"):
        note = f"ptxas {ptxas.version} {outcome.ending} on {source.name}"
        folder = keep_reproducer(module, (ptxas.path, *options, MODULE), note)
        return result._replace(reproducer=str(folder) if folder else None)
    return result


def _obstacle(header: Header, arch: Target | None, ptxas: Report) -> tuple[str, str] | None:
    """What the probe already rules out. ptxas 12.0 would crash on a `.version` that is too new."""
    if header.isa > ptxas.isas[-1]:
        return "too-old", f"this toolkit predates PTX ISA {header.isa}"
    if header.address_size == 32 and not ptxas.ptr32_sms:
        return "dropped", "this toolkit no longer assembles 32-bit addressing"
    wanted = arch or header.target
    if wanted in ptxas.sms:
        return None
    if _comes_later(wanted, ptxas):
        return "too-old", f"this toolkit predates {wanted}"
    if wanted in atlas.targets():
        return "dropped", f"this toolkit no longer has -arch={wanted}"
    return "invalid", f"no toolkit has {wanted}"


def _comes_later(target: Target, ptxas: Report) -> bool:
    having = (known.version for known in atlas.toolkits(families=False) if target in known.sms)
    first = next(having, None)
    if first is None:
        return target.number > ptxas.sms[-1].number
    return first.release > ptxas.version.release


def _judge(outcome: Outcome, name: str, header: Header, ptxas: Report) -> tuple[str, str]:
    text = _NOISE.sub("", outcome.text[:_LONGEST_MESSAGE]).strip()
    text = _STDIN_COPY.sub(lambda _: name, text)
    if outcome.ok:
        return "warning" if _WARNING.search(text) else "ok", text
    if not outcome.rejected:
        return (
            "timeout" if outcome.timed_out else "crash",
            f"ptxas {outcome.ending}\n{text}".strip(),
        )
    if broke_down(outcome.text):
        return "crash", text
    # A plain target between two that it knows, such as sm_88, is tried on the next one up.
    if header.target not in ptxas.sms and _comes_later(header.target, ptxas):
        return "too-old", f"this toolkit predates {header.target}"
    return "invalid", text or f"ptxas {outcome.ending}"


def _operand(path: str) -> str:
    """ptxas would take a leading dash for an option."""
    return os.path.join(os.curdir, path) if path.startswith("-") else path

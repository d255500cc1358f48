"""Hold a run's logs to a limit, so that any number of failures fits into memory and a file."""

from __future__ import annotations

from collections.abc import Iterable

from ptxprobe.matrix.results import Result

LOGS_LIMIT = 32 << 20
"""How many characters of failures' logs a run keeps."""
_LEFT_OUT = f"(left out: the logs before this one fill the limit of {LOGS_LIMIT >> 20} MB)"

_Place = tuple[str, tuple[int, ...]]


def collected(results: Iterable[Result], limit: int = LOGS_LIMIT) -> tuple[Result, ...]:
    """`results` by test and toolkit, with the failures' logs as far as they fit into `limit`.

    Logs are dropped as the results come, yet which stay does not depend on the order they came in.
    """
    kept: list[Result] = []
    cut: list[Result] = []
    first_cut: _Place | None = None
    size = 0

    def trim() -> None:
        nonlocal first_cut, size
        kept.sort(key=_place)
        while size > limit:
            if (last := kept.pop()).failed:
                first_cut, size = _place(last), size - len(last.log)
            cut.append(_without_log(last))

    for result in results:
        if first_cut and _place(result) > first_cut:
            cut.append(_without_log(result))
            continue
        kept.append(result)
        size += len(result.log) if result.failed else 0
        if size > limit + limit // 4:
            trim()
    trim()
    return tuple(sorted((*kept, *cut), key=_place))


def _place(result: Result) -> _Place:
    return result.test, result.toolkit.parts


def _without_log(result: Result) -> Result:
    return result._replace(log=_LEFT_OUT) if result.failed and result.log else result

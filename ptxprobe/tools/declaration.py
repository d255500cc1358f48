"""What a tool's folder declares. Each `tools/NAME/__init__.py` has one `TOOL`.

`configure` reads every declaration at each start of lit, so a declaration's functions import their
modules only when they are called. For the same reason the classes here are not frozen.
"""

from __future__ import annotations

from dataclasses import dataclass

TYPE_CHECKING = False  # Importing typing would take a third of `configure`'s time.
if TYPE_CHECKING:
    from collections.abc import Callable

    from ptxprobe.tools.call import Call
    from ptxprobe.values.outcome import Outcome
    from ptxprobe.values.report import Report, ToolReport


@dataclass(eq=False, repr=False)
class Command:
    """A word that RUN lines can use, and the function that runs it.

    A word with `%`, such as `%ptxas-auto`, is a substitution in every configured suite. Any other
    is a program's name. It means the chosen program under the bundled config, and whichever
    program the line names in a user's own suite.
    """

    word: str
    run: Callable[[Call], Outcome]
    """Raises BadInput for a mistake in the arguments, and Unsupported for what it cannot do."""
    needs: tuple[str, ...] = ()
    """The features without which a test that uses it is unsupported."""
    is_repeatable: bool = False
    """Its outcome follows from its program, arguments and files, so toolkits can share it."""
    is_matcher: bool = False
    """It checks text, so a test may use it to expect another command's complaint."""
    always_reads_stdin: bool = True
    """If not, it reads stdin only when an argument is `-`."""
    relatives: tuple[str, ...] = ()
    """Other programs that are run and judged in the same way, as `opt` is like `llc`."""


@dataclass(eq=False, repr=False)
class Tool:
    """One tool. Its folder's name starts its features, `--NAME`, `-DNAME=` and `PTXPROBE_NAME`."""

    commands: tuple[Command, ...] = ()
    probe: Callable[[Report | None, str | None], ToolReport] | None = None
    """Given the ptxas and the user's choice, find the tool and ask what it can do.

    An absent tool gives a report with no features and some advice. A choice that does not work
    raises a PtxprobeError. ptxas has a fuller report of its own, and so has no `probe` here.
    """
    features: tuple[str, ...] = ()
    """All that `probe` can define, with {sm}, {isa}, {release} or {n} for what varies."""
    choice: str = ""
    """What its option takes, for `--help`."""
    is_slow: bool = False
    """The bundled config probes it only once a test names it."""
    shorthands: tuple[tuple[str, str], ...] = ()
    """Substitutions that only the bundled config defines, since other suites have their own."""

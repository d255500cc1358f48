"""A run in which 50,000 results fail: its memory, and the size of its page, beside their limits."""

import memory
import timing

MOST_PAGE_MEGABYTES = 10
# Each result's log has 25 errors, and about 4 kB.
TEST = (
    "// RUN: %ptxas-verify -arch=sm_80 < %s\n.version 7.0\n.target sm_80\n.address_size 64\n"
    ".visible .entry k()\n{\n" + "    no_such_instruction.u32;\n" * 25 + "}\n"
)


def measure():
    [tests] = timing.sizes(10_000)
    label = f"`test`, {tests * len(timing.RELEASES):,} failures"
    with timing.scratch() as folder:
        (folder / "suite").mkdir()
        for number in range(tests):
            (folder / "suite" / f"{number}.ptx").write_text(TEST)
        toolkits = [f"--ptxas={release}" for release in timing.RELEASES]
        files = [f"--{name}={folder / name}" for name in ("html", "junit", "markdown", "output")]
        command = (*timing.PTXPROBE, "test", folder / "suite", *toolkits, *files)
        yield memory.row(f"{label}, with every report", *command, status=1)
        yield (
            f"{label}: the page",
            MOST_PAGE_MEGABYTES,
            (folder / "html").stat().st_size / 2**20,
            "MB",
        )

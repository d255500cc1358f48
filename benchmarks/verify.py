"""`ptxprobe verify`, beside `xargs -P` over bare ptxas."""

import memory
import timing
import workloads

RELEASE = "13.5"


def measure():
    for count in timing.sizes(2000, 20000):
        with timing.scratch() as folder:
            bare = timing.bare_ptxas_seconds(RELEASE, workloads.write_modules(folder, count))
            command = (*timing.PTXPROBE, "verify", folder, "--ptxas", RELEASE)
            yield f"`verify`, {count:,} files", bare, timing.cold_seconds(*command)
            yield f"`verify`, {count:,} files, unchanged", bare, timing.seconds(*command)
            yield memory.row(f"`verify`, {count:,} files, unchanged", *command)
    with timing.scratch() as folder:
        [megabytes], huge = timing.sizes(100), folder / "huge.ptx"
        workloads.write_huge_module(huge, megabytes)
        ours = timing.cold_seconds(*timing.PTXPROBE, "verify", huge, "--ptxas", RELEASE)
        yield (
            f"`verify`, one {megabytes} MB module",
            timing.bare_ptxas_seconds(RELEASE, [huge]),
            ours,
        )

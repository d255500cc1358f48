"""Ways to run `ptxprobe verify`, and modules with known resources."""

import json
from pathlib import Path

from support import DATA, cli, toolkit

INPUTS = DATA / "verify"
RELEASES = (
    *("11.7", "11.8", "12.0", "12.1", "12.2", "12.3", "12.4", "12.5", "12.6", "12.8", "12.9"),
    *("13.0", "13.1", "13.2", "13.3", "13.4", "13.5"),
)


def on(*releases):
    """The options that choose these toolkits, without the seconds that probing their bugs takes."""
    return [*(f"--ptxas={toolkit(release)}" for release in releases), "--no-bugs"]


def document(*arguments, **options):
    done = cli("verify", "--format", "json", *arguments, **options)
    assert done.stdout, done.stderr
    found = json.loads(done.stdout)
    assert done.returncode == (0 if found["passed"] else 1)
    return found


def verify(*arguments, **options):
    """The exit status and the results."""
    found = document(*arguments, **options)
    return int(not found["passed"]), found["results"]


def verdicts(*arguments, **options):
    return {Path(each["file"]).name: each["verdict"] for each in verify(*arguments, **options)[1]}


def entry(name="k", *, live=1, stack=0, shared=0, directives="", body=""):
    """A kernel that holds `live` values at once. `stack` and `shared` are in bytes."""
    lines = [
        f".visible .entry {name}(.param .u64 buffer) {directives}",
        f"{{\n.reg .b64 p, q;\n.reg .b32 v<{live}>, i;\nld.param.u64 p, [buffer];",
        *(f"ld.volatile.global.u32 v{n}, [p+{4 * n}];" for n in range(live)),
    ]
    for space, size in (("local", stack), ("shared", shared)):
        if size:  # An address that only the run can tell keeps the array from being optimised away.
            lines += [
                f".{space} .align 4 .b8 {space}_array[{size}];",
                f"mov.u64 q, {space}_array;\nmad.wide.u32 q, v0, 4, q;",
                f"st.{space}.u32 [q], v0;\nld.{space}.u32 i, [{space}_array];",
                "st.global.u32 [p], i;",
            ]
    lines += [f"st.volatile.global.u32 [p+{4 * n}], v{n};" for n in reversed(range(live))]
    return "\n".join([*lines, body, "ret;\n}\n"])


def module(*entries, isa="7.0", target="sm_80"):
    return f".version {isa}\n.target {target}\n.address_size 64\n" + "".join(entries or [entry()])

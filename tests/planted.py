"""Large modules made of real Triton and CUB output, with a known ptxas crash planted in them."""

import re

from ptxprobe.ptx.parser import parse
from ptxprobe.ptx.syntax import Declaration, Function

HEADER = ".version 8.0\n.target sm_90\n.address_size 64\n"
CRASHES, FIXED = "12.2", "12.3"
"""The last release with the bug, and the first without."""
TRIGGER = """\
\t{ .reg .pred done; .reg .b64 bar, token;
\tmov.u64 bar, 64;
\tmov.u64 token, %clock64;
\tmbarrier.test_wait.acquire.cluster.shared.b64 done, [bar], token; }
"""


def planted(*modules):
    """`modules` as one, with the trigger two thirds of the way in. The first keeps debug data."""
    bodies = (module.partition(".address_size 64\n")[2] for module in modules)
    # The one thing in them that ISA 8.0 lacks.
    first, *others = (re.sub(r'.*"used_bytes_mask.*\n', "", body) for body in bodies)
    lines = "".join([*(_apart(text, f"_{n}") for n, text in enumerate(others)), first]).splitlines(
        True
    )
    is_instruction = re.compile(r"\t(add|mov|mul|shl)\.[\w.]+\s+%").match
    places = [at for at, line in enumerate(lines) if is_instruction(line)]
    lines.insert(places[2 * len(places) // 3], TRIGGER)
    return HEADER + "".join(lines)


def _apart(text, suffix):
    """`text` without debug data, and with names that no other module has."""
    text = re.sub(r"(?m)^\s*\.(loc|file)\s.*\n", "", text.partition("\t.section")[0])
    items = parse(text.encode(), bodies=False)
    names = {item.name for item in items if isinstance(item, Function)}
    names |= {v.name for item in items if isinstance(item, Declaration) for v in item.variables}
    return re.sub(r"[\w$]+", lambda w: w[0] + suffix * (w[0] in names or w[0][0] == "$"), text)

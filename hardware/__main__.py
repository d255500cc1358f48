"""Run everything that needs a GPU, in under eight minutes, and save a record of it.

It runs from a clone, with no network and no installation, on whichever toolkits the machine has.
It needs numpy and cuda-bindings, and the packages of hardware/requirements.txt, which may lie in
hardware/packages.

Exit status: 0 all held, 1 something failed or nothing was launched, 2 no GPU that will do.
"""

import argparse
import importlib.util
import os
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
NEEDED = ("filecheck", "lit", "packaging", "pytest")


def main() -> int:
    parser = argparse.ArgumentParser("python hardware", description=__doc__)
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.add_argument("suites", nargs="*", metavar="PATH", help="default: the bundled launches")
    parser.add_argument(
        "--ptxas", action="append", default=[], metavar="X", help="default: every one that will do"
    )
    parser.add_argument("--output", type=Path, metavar="FILE", help="default: in hardware/records")
    parser.add_argument("--quick", action="store_true", help="run the benchmark on a tiny input")
    parser.add_argument(
        "--write-docs", action="store_true", help="only rewrite the docs from hardware/records"
    )
    arguments = parser.parse_args()

    own = [str(HERE.parent), str(HERE / "packages")]
    sys.path[1:1] = own
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [*own, os.environ.get("PYTHONPATH")]))
    import statement

    if arguments.write_docs:
        statement.write_docs()
        return 0
    if absent := [name for name in NEEDED if not importlib.util.find_spec(name)]:
        return refuse(
            f"this Python has no {', '.join(absent)}. Where there is a network, run `pip install "
            "--target hardware/packages -r hardware/requirements.txt`, and bring that folder along"
        )
    from ptxprobe.errors import PtxprobeError
    from survey import survey

    try:
        record = survey(arguments.suites, arguments.ptxas, is_quick=arguments.quick)
    except PtxprobeError as error:
        return refuse(f"nothing was launched: {error}")
    path = statement.save(record, arguments.output)
    print(f"\n{statement.describe(record)}\n\nThe record is in {path}.")
    if not record["launched"]:
        print("FAILED: the record has no launch of the suites.")
    elif not record["is_stand_in"]:
        print("With it in hardware/records, `python hardware --write-docs` updates the docs.")
    return int(not record["passed"])


def refuse(cause: str) -> int:
    print(f"hardware: error: {cause}", file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main())

"""With no extras, what needs no compiler or GPU works, and the rest says what to install.

python .ci/check_base_install.py PYTHON_OF_THAT_INSTALL
"""

import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
LAUNCH = EXAMPLES.parent / "test-suites" / "ptx" / "launch" / "error-trap.ptx"
PTXAS = "--ptxas=12.9"
IS_TYPED = "import importlib.resources as r; print((r.files('ptxprobe') / 'py.typed').is_file())"
CHECKS = [
    (["-c", IS_TYPED], 0, "True"),
    (["-m", "ptxprobe", PTXAS, "--instructions"], 0, "llvmlite is not installed"),
    (["-m", "ptxprobe", "require", "ptxas-has-wgmma", PTXAS], 0, "holds"),
    (["-m", "ptxprobe", "verify", EXAMPLES / "kernels", PTXAS], 0, "ok on 12.9"),
    (["-m", "ptxprobe", "lint", EXAMPLES / "tests"], 0, "0 errors"),
    (["-m", "ptxprobe", "test", "ptx/launch", "nvvm", "nvptx", PTXAS], 0, "pip install '.["),
    (["-m", "ptxprobe", "run", "--cpu", LAUNCH], 2, "`cpu` extra"),
]

with tempfile.TemporaryDirectory() as elsewhere:
    for arguments, status, text in CHECKS:
        result = subprocess.run(
            [sys.argv[1], *arguments], cwd=elsewhere, capture_output=True, text=True
        )
        said = " ".join((result.stdout + result.stderr).split())
        if result.returncode != status or text not in said:
            sys.exit(f"{arguments} should say {text!r}:\n{result.stdout}{result.stderr}")
print(f"the base install passed {len(CHECKS)} checks")

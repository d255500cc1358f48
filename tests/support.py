"""Real toolkits, and ways to run ptxprobe as a user does."""

import json
import os
import shlex
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import psutil
import pytest

from ptxprobe.toolkits import find
from ptxprobe.tools.call import perform
from ptxprobe.tools.registry import COMMANDS

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"

# Read before any test moves PTXPROBE_HOME.
TOOLKITS_FOLDER = find.installed_folder()
INSTALLED = find.installed()
WHEEL_PTXAS = next((path for path, origin in find.discovered() if origin == "NVIDIA wheel"), None)

# A lit.cfg.py that gives a suite the bundled config under stock lit.
BUNDLED_CONFIG = """
    import os, ptxprobe.storage
    config.name, config.test_source_root = "mine", os.path.dirname(__file__)
    lit_config.load_config(config, ptxprobe.storage.bundled("lit-config") / "lit.cfg.py")
    """

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell and signals")


def missing(reason):
    """Skip for want of a tool, except under `.ci/run`, which installs them all."""
    if os.environ.get("PTXPROBE_TEST_EVERYTHING"):
        pytest.fail(reason)
    pytest.skip(reason)


def toolkit(version):
    """The path of the installed ptxas of a release ("12.4") or a full version."""
    for found, path in INSTALLED.items():
        if f"{found}.".startswith(f"{version}."):
            return path
    return missing(f"needs `ptxprobe install {version}`")


def newest():
    """The path of a recent real ptxas."""
    return WHEEL_PTXAS or toolkit("13")


def run(*command, stdin=None, env=None, cwd=None, timeout=600):
    """`env` adds to the environment; a value of None removes the variable."""
    merged = {**os.environ, **(env or {})}
    return subprocess.run(
        [str(word) for word in command],
        input=stdin or "",
        env={name: str(value) for name, value in merged.items() if value is not None},
        cwd=cwd,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=timeout,
    )


def cli(*arguments, **options):
    """Run `python -m ptxprobe`. No input may ever end in a traceback."""
    result = run(sys.executable, "-m", "ptxprobe", *arguments, **options)
    assert "Traceback" not in result.stderr, result.stderr
    return result


def call_tool(word, call):
    """Run a RUN line's command in this process."""
    return perform(COMMANDS[word], call)


def lit(*arguments, **options):
    """Run stock lit."""
    return run(sys.executable, "-c", "import lit.main; lit.main.main()", *arguments, **options)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(textwrap.dedent(text).lstrip("\n").encode())
    return path


def script(path, body, real=None):
    """A shell script, for faults that no real tool shows. It finds a real ptxas in $REAL."""
    write(path, f"#!/bin/sh\nREAL={shlex.quote(real or newest())}\n{textwrap.dedent(body)}\n")
    path.chmod(0o755)
    return path


def kernel(isa="7.0", target="sm_80", body="", address_size=64):
    header = f".version {isa}\n.target {target}\n.address_size {address_size}\n"
    return f"{header}.visible .entry k()\n{{\n{body}\nret;\n}}\n"


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return met


def is_gone(pid):
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def results(*arguments, **options):
    """Run `ptxprobe test`; returns its exit status and its results by test."""
    done = cli("test", *arguments, "--format", "json", **options)
    assert done.stdout, done.stderr
    records = json.loads(done.stdout)["results"]
    return done.returncode, {record["test"].partition("/")[2]: record for record in records}


def own_suite(folder, test_format="lit.formats.ShTest()", first="", more=""):
    """Give `folder` a lit.cfg.py that calls `configure`, between the lines `first` and `more`.

    The format `Own()` is one that ptxprobe has to leave to itself.
    """
    config = f"""
        import lit.formats, ptxprobe.lit
        class Own(lit.formats.ShTest):
            def execute(self, test, lit_config):
                return super().execute(test, lit_config)
        config.name, config.suffixes, config.test_format = "mine", [".ptx"], {test_format}
        config.test_exec_root = lit_config.params.get("out")
        {first}
        ptxas = ptxprobe.lit.configure(config, lit_config)
        {more}
        """
    write(folder / "lit.cfg.py", config)
    return folder


def shown_by(browser, page):
    """Open `page` in headless Chromium, and return the JSON that its script put in `#out`."""
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --allow-file-access-from-files --dump-dom"
    flags += " --no-sandbox" if hasattr(os, "geteuid") and os.geteuid() == 0 else ""
    profile = f"--user-data-dir={page.parent / 'profile'}"
    document = run(browser, *flags.split(), profile, page.as_uri()).stdout
    return json.loads(document.partition('<pre id="out">')[2].partition("</pre>")[0])


def ptx_test(path, *directives, module=None):
    lines = "".join(f"// {directive}\n" for directive in directives)
    return write(path, lines + (kernel() if module is None else module))

"""Small lit tests for lint, and ways to have it review and mend them."""

from ptxprobe.lint import files, toolkit_sets
from ptxprobe.lint.findings import Rule

LLC = "llc < %s -mtriple=nvptx64"
LLC32 = "llc < %s -mtriple=nvptx"
SM50 = f"{LLC} -mcpu=sm_50 | %ptxas-verify"
SM70 = f"{LLC} -mcpu=sm_70 | %ptxas-verify -arch=sm_70"
SM70_AS_75 = f"{LLC} -mcpu=sm_70 | %ptxas-verify -arch=sm_75"
SM80 = f"{LLC} -mcpu=sm_80 | %ptxas-verify -arch=sm_80"
SM90 = f"{LLC} -mcpu=sm_90 | %ptxas-verify -arch=sm_90"
ISA83 = f"{LLC} -mcpu=sm_90 -mattr=+ptx83 | %ptxas-verify -arch=sm_90"
NARROW = f"{LLC32} -mcpu=sm_20 | %ptxas-verify -m32"
PTX = "\n.version 8.3\n.target sm_90\n.address_size 64"


def guarded(guard, command):
    return f"%if {guard} %{{ {command} %}}"


def when(guard, command):
    return f"RUN: {guarded(guard, command)}"


def source(text):
    """A test's bytes. Directives get a comment marker, and the rest stands as it is."""
    keywords = ("RUN", "REQ", "UNS", "XFAIL", "DEF", "REDEF", "END", "FOR", "ptxprobe")
    lines = (f"// {line}" if line.startswith(keywords) else line for line in text.split("\n"))
    return "".join(f"{line}\n" for line in lines).encode()


def review(text, *toolkits, name="test.ll"):
    return files.review(name, source(text), files.Criteria(toolkit_sets.chosen(toolkits)))


def errors(text, *toolkits):
    return [finding.rule for finding in review(text, *toolkits).findings if finding.is_error]


def fixed(text, *requested, toolkits=()):
    """What `--fix` makes of `text`, in the same form. A second run must change nothing."""
    criteria = files.Criteria(toolkit_sets.chosen(toolkits), requested={*map(Rule, requested)})
    mended, _ = files.mend("test.ll", source(text), criteria)
    assert files.mend("test.ll", mended, criteria)[0] == mended
    pairs = zip(text.split("\n"), mended.decode().split("\n"), strict=False)
    return "\n".join(new if old.startswith("//") else new.removeprefix("// ") for old, new in pairs)

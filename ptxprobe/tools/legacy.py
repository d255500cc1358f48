"""Tools by the names that RUN lines' commands give them."""

from ptxprobe.tools import crash
from ptxprobe.tools.call import Call, perform
from ptxprobe.tools.declaration import Command
from ptxprobe.tools.registry import COMMANDS
from ptxprobe.values.outcome import Outcome

_WORDS = {
    "ptxas": "%ptxas",
    "assemble": "%ptxas-auto",
    "launch": "%gpu-run",
    "nvvm": "%nvvm",
    "filecheck": "FileCheck",
}


def call_tool(name: str, call: Call) -> Outcome:
    if name == "crash":
        return perform(Command("crash", crash.run), call)
    if name in ("ptxas", "assemble", "launch", "nvvm"):
        path = call.arguments[0].removeprefix("--ptxas=").removeprefix("--library=")
        call = call._replace(arguments=call.arguments[1:], ptxas=path, program=path)
    return perform(COMMANDS[_WORDS.get(name, name)], call)

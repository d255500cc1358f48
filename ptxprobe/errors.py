"""The reasons for having no answer. Each message gives the cause and the next step."""

NO_ANSWER = 2
"""The exit status for all of them."""


class PtxprobeError(Exception):
    """There is no answer. Commands print the message and exit."""


class NotFound(PtxprobeError):
    """A tool, toolkit or device is not on this machine."""


class BrokenTool(PtxprobeError):
    """A tool cannot start, hangs, crashes or prints nonsense."""


class BadInput(PtxprobeError):
    """A file or an argument cannot be used."""


class Unsupported(PtxprobeError):
    """A built-in tool cannot do what the real one could."""


class UnknownFeature(BadInput):
    """A feature name can never be defined."""

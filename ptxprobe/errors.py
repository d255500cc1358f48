"""The reasons for having no answer. Each message gives the cause and the next step."""


class PtxprobeError(Exception):
    """There is no answer. Commands print the message and exit with status 2."""


class NotFound(PtxprobeError):
    """A tool, toolkit or device is not on this machine."""


class BrokenTool(PtxprobeError):
    """A tool cannot start, hangs, crashes or prints nonsense."""


class BadInput(PtxprobeError):
    """A file or an argument cannot be used."""


class UnknownFeature(BadInput):
    """A feature name can never be defined."""

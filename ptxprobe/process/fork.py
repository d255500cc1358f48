"""Call a function in a copy of this process, so that nothing that it changes or breaks lasts."""

from __future__ import annotations

import os
import pickle
import sys
import warnings
from collections.abc import Callable

from ptxprobe.errors import PtxprobeError
from ptxprobe.values.outcome import Outcome

AVAILABLE = sys.platform != "win32"


def in_a_copy(function: Callable[[], Outcome]) -> Outcome:
    """Call `function` in a fork of this process, and return its outcome or how the fork ended.

    It is for use in a helper, whose owner watches the time and collects what the fork prints.

    Unless copies are AVAILABLE, it runs here, and the owner has to replace the helper.
    """
    if sys.platform == "win32":
        return function()
    reading, writing = os.pipe()
    # The helper's only other thread waits for requests, and the copy never needs its lock.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        copy = os.fork()
    if not copy:
        try:
            with open(writing, "wb") as pipe:
                try:
                    pickle.dump(function(), pipe)
                except PtxprobeError as error:
                    pickle.dump(error, pipe)
            os._exit(0)
        except BaseException:
            sys.excepthook(*sys.exc_info())
        finally:
            os._exit(1)
    os.close(writing)
    with open(reading, "rb") as pipe:
        answer = pipe.read()
    status = os.waitstatus_to_exitcode(os.waitpid(copy, 0)[1])
    result: Outcome | PtxprobeError = Outcome(status)
    if answer and not status:
        result = pickle.loads(answer)
    if isinstance(result, PtxprobeError):
        raise result
    return result

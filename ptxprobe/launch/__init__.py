"""Launch comments, and running them.

Reading and checking comments needs nothing beyond Python. numpy and the driver are loaded only in
the process that owns a device.
"""

"""The tools that ptxprobe finds, probes and runs. Each folder here is one, and has all about it.

`declaration.py` says what a folder declares. The other modules are what tools share.
"""

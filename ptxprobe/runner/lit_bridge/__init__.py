"""All use of lit's internals, and all that differs between its releases from 18 on.

Nothing here calls a function of lit's whose name starts with an underscore.
"""

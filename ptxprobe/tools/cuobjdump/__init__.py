"""NVIDIA's cuobjdump, which takes the PTX out of fatbins, objects, libraries and programs."""

from ptxprobe.tools.declaration import Tool

# Only `verify` uses it, so it has no features and no word for RUN lines.
TOOL = Tool()

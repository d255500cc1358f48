"""The libraries behind llc, nvvm and FileCheck, as their probes and their tools both drive them.

`llvm`, `libnvvm` and `cuda_core` load native code that aborts and keeps state. They are imported
only in helper processes, and `helpers` is the way to them.
"""

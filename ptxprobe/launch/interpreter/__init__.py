"""The reference interpreter: runs PTX on the CPU, each instruction across many threads at once.

`run.py` is the way in. A `SimulatedDevice` runs a launch as waves of whole clusters. The scheduler
takes the threads of a wave that stand at one instruction, and does that instruction's action for
all of them with numpy. What each instruction means is in `instructions/` and `tensor/`.
"""

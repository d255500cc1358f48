"""Each tool is one function, `run(Call) -> Outcome`.

A RUN line reaches it through `command.py` under lit's shell, or directly under our test format.
"""

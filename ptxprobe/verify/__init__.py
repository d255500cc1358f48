"""Build PTX modules on several toolkits, and say what became of each module and kernel.

`sources` finds the modules, `attempts` chooses each build, `batch` runs them, and `verdicts` turns
what ptxas did into the `results` that `saved` writes and reads. `api` is the same from Python.
Comparing results is the job of `gate`.
"""

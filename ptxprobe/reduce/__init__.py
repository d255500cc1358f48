"""Shrink a module on which ptxas fails to a few lines that fail in the same way.

`reducer` leads. `search` tries the smaller modules that `removals`, `simplifications` and `tidying`
propose, `trials` runs ptxas on each, and `failures` says whether it failed alike. `survey` and
`lit_test` describe the result.
"""

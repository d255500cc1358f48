"""ptxas's known bugs, and whether a binary has them.

A bug is one file of test-suites/known-bugs: a lit test whose module is the bug's canary.
"""

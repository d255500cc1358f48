"""Run a test's RUN lines, and say what their tools did.

`execution.execute` is the way in. A line is expanded (`placeholders`), split into stages (`shell`),
and each stage is given to a tool or a program (`dispatch`), in a folder that no other run shares
(`room`). Only `lit_bridge` touches lit's internals.
"""

"""One module a tool: ask it by running it, and return a frozen report."""

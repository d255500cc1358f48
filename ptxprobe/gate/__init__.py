"""Compare two sets of results, for `test` and `verify` alike, and list what changed. Pure."""

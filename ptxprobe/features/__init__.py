"""Feature names: which are valid, and what an expression over them means."""

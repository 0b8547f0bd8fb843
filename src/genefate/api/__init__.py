"""The public functions, one per command. Each joins a computation to its files and report."""

"""Which genes are essential."""

"""Errors, seeds, progress, the parallel map, the cache and the results folder."""

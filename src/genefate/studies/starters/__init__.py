"""Models that ship with the package, for genomes with few labels or none."""

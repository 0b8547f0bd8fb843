"""Which enzymes make specialised metabolites (Moore 2020)."""

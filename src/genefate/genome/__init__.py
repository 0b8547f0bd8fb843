"""The manifest, gene identifiers, and each source matched to the genes."""

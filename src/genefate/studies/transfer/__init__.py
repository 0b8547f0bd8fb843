"""Borrowing from another species, for genes and for pairs."""

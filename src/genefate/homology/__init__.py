"""Paralogs, families, duplication history and substitution rates."""

"""Genes and gene pairs as numbers, one file per kind of evidence. Never sees a label."""

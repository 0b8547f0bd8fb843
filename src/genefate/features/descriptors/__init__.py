"""Sequence descriptors, with the names and definitions of protr, rDNAse and CodonW."""

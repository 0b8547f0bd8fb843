"""Reconciliation of gene trees, and the families whose events coincide."""

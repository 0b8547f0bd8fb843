"""A results folder as one HTML file, and one gene's answers as text. Computes nothing."""

"""Statistical tests and corrections."""

"""Which paralogs back each other up."""

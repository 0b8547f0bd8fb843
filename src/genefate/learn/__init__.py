"""Learning and honest evaluation on any table. Knows no biology."""

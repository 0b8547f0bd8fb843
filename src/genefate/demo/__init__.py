"""The simulated example genome."""

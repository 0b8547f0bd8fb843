"""The learners. Each takes a `Sample` and its settings, and returns a predictor."""

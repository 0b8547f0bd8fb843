"""One file per format: a path in, typed tables out."""

"""One file per kind of source. Each declares the `Role` that a manifest knows it by."""

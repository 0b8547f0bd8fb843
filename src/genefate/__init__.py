"""Predict what genes do from a genome's ordinary files. Each command is one function here."""

import lazy_loader

# The names are listed in __init__.pyi. Loading them on first use keeps `--help` and `query` quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

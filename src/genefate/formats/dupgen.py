"""Duplication modes as DupGen_finder, MCScanX and doubletrouble name them."""

import re

from genefate.formats.text import plain_name
from genefate.run.errors import AnyPath

# A pair that fits several has the first.
MODES = ("wgd", "tandem", "proximal", "transposed", "dispersed")
MODE_WORDS = {
    **dict(zip(MODES, MODES, strict=True)),
    **dict(zip(("sd", "td", "pd", "trd", "dsd"), MODES, strict=True)),
    **dict.fromkeys(("segmental", "syntenic", "whole-genome", "whole genome"), "wgd"),
    **dict.fromkeys(("translocated", "rtrd", "dtrd"), "transposed"),
    "dd": "dispersed",
}


def dupgen_mode(path: AnyPath) -> str | None:
    """The mode in a file name such as `Ath.tandem.pairs`."""
    name = re.search(rf"({'|'.join(MODES)}|segmental)[._]pairs", str(plain_name(path)).lower())
    return MODE_WORDS[name[1]] if name else None

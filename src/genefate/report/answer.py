"""What `query` returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import polars as pl


@dataclass(frozen=True)
class Answer:
    """One gene's or family's answer: sentences, and tables by their titles."""

    title: str
    paragraphs: Sequence[str]
    tables: Mapping[str, pl.DataFrame] = field(default_factory=dict)

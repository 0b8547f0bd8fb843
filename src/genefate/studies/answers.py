"""Every row's score and reasons, stored so that one gene's can be read back at once."""

import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from genefate.genome.ids import UNKNOWN, GeneIds
from genefate.learn.reasons import Reasons
from genefate.run.errors import InputError
from genefate.run.results import Draft, Results

if TYPE_CHECKING:
    from genefate.genome.catalogue import Catalogue

NONE = -1
ANSWERS = "answers.npz"


@dataclass(frozen=True)
class Scores:
    """One entry for each candidate. `calls` and `labels` are 1, 0 or `NONE`."""

    scores: np.ndarray
    calls: np.ndarray
    labels: np.ndarray
    reasons: Reasons


def write_answers(
    draft: Draft,
    catalogue: "Catalogue",
    genes: np.ndarray,
    scores: Scores,
    details: Mapping[str, np.ndarray],
    feature_names: Sequence[str],
) -> None:
    names = catalogue.ids.genes
    table = pl.DataFrame(
        {"gene": names, "symbol": map(catalogue.symbols.get, range(len(names)))},
        schema={"gene": pl.String, "symbol": pl.String},
    )
    draft.write_table(
        "genes", table if catalogue.positions is None else table.hstack(catalogue.positions)
    )
    aliases = [
        (name, at, tier) for tier, names in enumerate(catalogue.ids.aliases) for name, at in names
    ]
    alias_names, alias_genes, alias_tiers = (
        zip(*sorted(aliases), strict=True) if aliases else ([], [], [])
    )
    arrays: dict[str, Any] = {
        "gene_names": _packed(names),
        "alias_names": _packed(alias_names),
        "alias_genes": np.array(alias_genes, np.int32),
        "alias_tiers": np.array(alias_tiers, np.int8),
        "feature_names": _packed(feature_names),
        "genes": genes.astype(np.int32),
        "score": scores.scores.round(5).astype(np.float32),
        "call": scores.calls,
        "label": scores.labels,
        **{f"detail {name}": values for name, values in details.items()},
        **{f"reason {name}": values for name, values in scores.reasons.arrays().items()},
    }
    np.savez(draft.path(ANSWERS), **arrays)


class Answers:
    """A study's stored answers. They do not depend on tables that a user may sort or edit."""

    def __init__(self, results: Results) -> None:
        self.results = results
        path = results.folder / ANSWERS
        try:
            with path.open("rb") as file:
                self._arrays = dict(np.load(file, allow_pickle=False))
        except (OSError, ValueError, EOFError, zipfile.BadZipFile) as error:
            raise InputError(
                "it is missing or damaged", "Run the study again", path=path
            ) from error
        self.genes = _unpacked(self._arrays["gene_names"])

    @cached_property
    def ids(self) -> GeneIds:
        names = _unpacked(self._arrays["alias_names"])
        aliases = list(zip(names, self._arrays["alias_genes"].tolist(), strict=True))
        tiers = (np.flatnonzero(self._arrays["alias_tiers"] == tier) for tier in (0, 1))
        return GeneIds(self.genes, [[aliases[at] for at in tier] for tier in tiers])

    @cached_property
    def gene_table(self) -> pl.DataFrame:
        """`gene`, `symbol` and, with an annotation, where each lies."""
        return self.results.table("genes")

    def find(self, name: str) -> int:
        return self.genes.index(name) if name in self.genes else self.ids.find(name)

    def rows(self, gene: int) -> pl.DataFrame:
        """The rows with this gene, best first. For a pair, `gene` is the other one."""
        assert gene != UNKNOWN
        arrays = self._arrays
        rows = np.flatnonzero((arrays["genes"][:, 0] == gene) | (arrays["genes"][:, -1] == gene))
        others = arrays["genes"][rows][:, [0, -1]].sum(axis=1) - gene
        reasons = Reasons(**self._named("reason ", rows))
        table = pl.DataFrame(
            {"gene": [self.genes[other] for other in others]}, schema={"gene": pl.String}
        )
        table = table.with_columns(
            score=arrays["score"][rows].astype(np.float64).round(5),
            call=pl.Series(arrays["call"][rows]).replace(NONE, None),
            label=pl.Series(arrays["label"][rows]).replace(NONE, None),
            **{name: pl.Series(values) for name, values in self._named("detail ", rows).items()},
            reasons=pl.Series(reasons.text(_unpacked(arrays["feature_names"])), dtype=pl.String),
        )
        return table.fill_nan(None).sort("score", "gene", descending=[True, False])

    def count_above(self, score: float) -> int:
        return int((self._arrays["score"] > np.float32(score)).sum())

    def _named(self, prefix: str, rows: np.ndarray) -> dict[str, np.ndarray]:
        names = (name for name in self._arrays if name.startswith(prefix))
        return {name.removeprefix(prefix): self._arrays[name][rows] for name in names}


def _packed(names: Sequence[str]) -> np.ndarray:
    return np.frombuffer("".join(f"{name}\0" for name in names).encode(), np.uint8)


def _unpacked(names: np.ndarray) -> list[str]:
    return names.tobytes().decode().split("\0")[:-1]

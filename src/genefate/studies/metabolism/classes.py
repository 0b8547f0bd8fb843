"""Specialised, general and dual genes, from pathways and their classes or from a label file."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from genefate.formats.pathway_tools import is_attribute_file, plain_id
from genefate.genome.genome import Genome
from genefate.genome.ids import UNKNOWN
from genefate.genome.sources.pathways import PATHWAY_CLASSES, PATHWAYS
from genefate.run.errors import AnyPath, some
from genefate.studies.labels import Labels, read_labels
from genefate.studies.metabolism.question import METABOLISM
from genefate.studies.question import name_ranks

SPECIALISED, GENERAL, DUAL = "specialised", "general", "dual"

_SPECIALISED = re.compile(r"SPECIALI[SZ]ED.*|SECONDARY([- _]METABOL.*)?|SM")
_DUAL = re.compile(r"DUAL([- _]FUNCTION)?|DF|BOTH")
_HORMONES = {"HORMONE-SYN", "PLANT-HORMONE-BIOSYNTHESIS"}
# Kinds of biosynthesis that do not make a pathway general: every flavonoid is also aromatic.
_NEUTRAL = {"AROMATIC-COMPOUNDS-BIOSYN", "SIDEROPHORES-BIOSYNTHESIS", "OTHER-BIOSYNTHESIS"}
_DUAL_WORDS = ("dual", "DF", "dual function", "both")
_IS_DUAL = "in both specialised and general metabolism"


@dataclass(frozen=True)
class Known:
    """`dual` genes are not learned from, but correlation with them is a feature."""

    labels: Labels
    dual: np.ndarray

    def by_gene(self) -> dict[int, str]:
        kinds = np.where(self.labels.values, SPECIALISED, GENERAL).tolist()
        labelled = dict(zip(self.labels.genes[:, 0].tolist(), kinds, strict=True))
        return labelled | dict.fromkeys(self.dual.tolist(), DUAL)


def known_classes(genome: Genome, labels: AnyPath | None) -> Known:
    """From the label file, or else the manifest's pathways."""
    return _from_pathways(genome) if labels is None else read_classes(genome, labels)


def has_pathway_classes(genome: Genome) -> bool:
    return bool(genome.sources(PATHWAYS) and genome.sources(PATHWAY_CLASSES))


def read_classes(genome: Genome, path: AnyPath) -> Known:
    """The file is read with its dual genes on either side; those that change sides are dual."""
    low = read_labels(
        genome, replace(METABOLISM, negative=(*METABOLISM.negative, *_DUAL_WORDS)), path
    )
    high = read_labels(
        genome, replace(METABOLISM, positive=(*METABOLISM.positive, *_DUAL_WORDS)), path
    )
    is_dual = low.values != high.values
    return Known(low.without(genome, is_dual, _IS_DUAL), low.genes[is_dual, 0])


def corrected(genome: Genome, known: Known, curated: Known) -> Known:
    """The curated genes take their curated class, whether or not they had one."""
    labels, better = known.labels, curated.labels
    labels = labels.without(genome, np.isin(labels.genes[:, 0], curated.dual), _IS_DUAL)
    answers = np.full(len(genome.genes), UNKNOWN)
    answers[labels.genes[:, 0]], answers[better.genes[:, 0]] = labels.values, better.values
    new = ~np.isin(better.genes[:, 0], labels.genes[:, 0])
    if new.any() and labels.folds is not None:
        genome.note("The given folds are not used, as the curated list adds genes that have none.")
    genes, groups = np.vstack([labels.genes, better.genes[new]]), labels.groups
    joined = replace(
        labels,
        genes=genes,
        values=answers[genes[:, 0]],
        lines=np.r_[labels.lines, better.lines[new]],
        groups=None if groups is None else np.r_[groups, -1 - np.arange(new.sum())],
        folds=None if new.any() else labels.folds,
    )
    dual = np.setdiff1d(np.union1d(known.dual, curated.dual), genes)
    return Known(joined.take(np.argsort(name_ranks(genome)[genes[:, 0]])), dual)


def pathway_kinds(genome: Genome) -> pl.DataFrame:
    """The manifest's rows of genes and pathways, with `kind`: null if the classes do not say."""
    rows = genome.load_one(PATHWAYS)
    assert rows is not None
    parents: dict[str, set[str]] = {}
    for own in genome.load(PATHWAY_CLASSES).values():
        for child, above in own.items():
            parents.setdefault(child, set()).update(above)
    names = rows["pathway"].drop_nulls().unique()
    nearest = set().union(*(parents.get(plain_id(name), ()) for name in names))
    is_flat = 2 * len(nearest & parents.keys()) < len(nearest)
    if is_flat and any(is_attribute_file(own.path) for own in genome.sources(PATHWAY_CLASSES)):
        problem = (
            f"nothing says where classes such as {some(sorted(nearest - parents.keys()), 3)} belong"
        )
        raise genome.manifest.error(
            problem, "Add classes.dat to pathway_classes", "pathway_classes"
        )
    kinds = {name: pathway_kind(name, parents) for name in names}
    kind = pl.col("pathway").replace_strict(kinds, default=None, return_dtype=pl.String)
    return rows.drop_nulls("pathway").with_columns(kind=kind)


def pathway_kind(pathway: str, parents: Mapping[str, set[str]]) -> str | None:
    """Moore's rule. Hormone biosynthesis is general, though terpenoid hormones are under both."""
    classes: set[str] = set()
    waiting = [plain_id(pathway)]
    while waiting:
        above = parents.get(waiting.pop(), set()) - classes
        classes |= above
        waiting += above
    if not classes:
        return None
    if any(map(_DUAL.fullmatch, classes)):
        return DUAL
    special = set(filter(_SPECIALISED.fullmatch, classes))
    if not special or classes & _HORMONES:
        return GENERAL
    others = (
        name for name in classes - special - _NEUTRAL if "BIOSYNTHESIS" in parents.get(name, ())
    )
    return DUAL if any(others) else SPECIALISED


def _from_pathways(genome: Genome) -> Known:
    if not has_pathway_classes(genome):
        lacking = "pathway_classes" if genome.sources(PATHWAYS) else "pathways and pathway_classes"
        raise genome.manifest.error(
            f"there are no labels for {genome.name}",
            f"Give a label file, or add {lacking} to the manifest",
        )
    rows, path = pathway_kinds(genome), genome.sources(PATHWAYS)[0].path
    unplaced = rows.filter(pl.col("kind").is_null())["pathway"].unique().sort()
    if SPECIALISED not in rows["kind"]:
        raise genome.manifest.error(
            f"the pathway_classes put none of the {rows['pathway'].n_unique():,} pathways under "
            f"specialised metabolism, and do not know {len(unplaced):,} of them"
            + (f" ({some(unplaced, 3)})" if len(unplaced) else ""),
            "Give both the pathways' classes (pathways.dat) and the classes' own (classes.dat)",
            "pathway_classes",
        )
    if len(unplaced):
        genome.note(
            f"{len(unplaced):,} pathways have no class and give no labels: {some(unplaced, 3)}."
        )
    kinds = (
        rows.drop_nulls("kind")
        .group_by("gene")
        .agg(
            pl.when(pl.col("kind").n_unique() > 1)
            .then(pl.lit(DUAL))
            .otherwise(pl.col("kind").first())
            .alias("kind")
        )
    )
    kinds = kinds[np.argsort(name_ranks(genome)[kinds["gene"].to_numpy()])]
    genes, is_dual = kinds.select("gene").to_numpy(), (kinds["kind"] == DUAL).to_numpy()
    values = (kinds["kind"] == SPECIALISED).to_numpy().astype(np.int64)
    nothing = pl.DataFrame(schema={"line": pl.Int64, "genes": pl.String, "reason": pl.String})
    labels = Labels(path, genes, values, np.zeros(len(genes), np.int64), nothing)
    labels = labels.without(genome, is_dual, _IS_DUAL)
    lineless = labels.set_aside.with_columns(line=pl.lit(None, pl.Int64))
    return Known(replace(labels, set_aside=lineless), genes[is_dual, 0])

"""What other species tell of each gene: where it is present, its rates, and when it was copied."""

import numpy as np
import polars as pl

from genefate.genome.genome import Genome
from genefate.genome.sources.duplications import DUPLICATIONS, SPECIES_TREE
from genefate.genome.sources.orthogroups import ORTHOGROUPS
from genefate.homology.orthologs import Comparison, compare_species
from genefate.homology.pairs import both_ways
from genefate.homology.paralogs import find_paralogs
from genefate.run.errors import InputError, some

PRESENT = "present in "
NODE = "latest duplication"
NODE_AGE = "species that share the latest duplication"


def gene_history(genome: Genome, *, jobs: int | None = None) -> pl.DataFrame:
    """A row for each gene, with columns named in plain words; none if nothing is known."""
    comparisons = compare_species(genome, jobs)
    columns = _presence(genome, comparisons)
    genes = pl.DataFrame({"a": np.arange(len(genome.genes))})
    for one in comparisons:
        name = one.species.name
        rates = {
            f"identity to {name}": pl.col("identity").max(),
            f"Ka to {name}": pl.col("ka").min(),
            f"Ks to {name}": pl.col("ks").min(),
            f"median dN/dS to {name}": pl.col("ka_ks").median(),
            f"maximum dN/dS to {name}": pl.col("ka_ks").max(),
        }
        by_gene = genes.join(one.orthologs.group_by("a").agg(**rates), "a", "left").sort("a")
        columns += [column for column in by_gene.drop("a") if column.count()]
    if genome.sources(DUPLICATIONS):
        columns += _listed_nodes(genome)
    elif comparisons:
        columns += _computed_nodes(genome, comparisons, jobs)
    return pl.DataFrame(columns)


def _presence(genome: Genome, comparisons: list[Comparison]) -> list[pl.Series]:
    """Retention is the share of species that have the gene, this one among them (Cusack 2021)."""
    groups = genome.load_one(ORTHOGROUPS)
    if groups is not None:
        held = groups.own.join(groups.others.select("group", "species").unique(), "group")
        having = {
            species: held.filter(species=species)["gene"]
            for species in groups.others["species"].unique(maintain_order=True)
        }
    else:
        having = {one.species.name: one.orthologs["a"] for one in comparisons}
    if not having:
        return []
    present = np.zeros((len(having), len(genome.genes)))
    for row, genes in zip(present, having.values(), strict=True):
        row[genes] = 1
    if any(genome.proteins):
        unsought = np.array([not protein for protein in genome.proteins]) & ~present.any(axis=0)
        present[:, unsought] = np.nan
    columns = [
        pl.Series(PRESENT + species, row, nan_to_null=True).cast(pl.Int8)
        for species, row in zip(having, present, strict=True)
    ]
    retention = (1 + present.sum(axis=0)) / (1 + len(present))
    return [*columns, pl.Series("retention rate", retention, nan_to_null=True)]


def _computed_nodes(
    genome: Genome, comparisons: list[Comparison], jobs: int | None
) -> list[pl.Series]:
    """A duplication is younger than a split if the copies are closer than the species are."""
    links = both_ways(find_paralogs(genome, jobs=jobs).pairs.drop_nulls(["evalue", "similarity"]))
    closest = links.sort("similarity", "b", descending=True).unique("a", keep="first")
    gene, paralog, together = (closest[name].to_numpy() for name in ("a", "b", "similarity"))
    votes = [np.zeros(len(gene))]
    for one in comparisons:
        best = one.best_similarity(len(genome.genes))
        apart = (np.fmin(best[gene], best[paralog]) + np.fmax(best[gene], best[paralog])) / 2
        votes.append(np.nan_to_num(np.sign(apart - together)))
    # A duplication that one species shares is shared by all that are closer.
    ages = np.cumsum(votes, axis=0).argmax(axis=0)
    names = [one.species.name for one in comparisons]
    nodes = [f"after the split from {names[0]}", *(f"before the split from {n}" for n in names)]
    return [
        _by_gene(genome, NODE, gene, pl.Series(nodes).gather(ages)),
        _by_gene(genome, NODE_AGE, gene, pl.Series(ages)),
    ]


def _listed_nodes(genome: Genome) -> list[pl.Series]:
    [rows] = genome.load(DUPLICATIONS).values()
    genes = rows["gene"].to_numpy()
    columns = [_by_gene(genome, NODE, genes, rows["node"])]
    for source, tree in genome.load(SPECIES_TREE).items():
        sizes: list[int] = []
        for children in tree.children:
            sizes.append(sum(sizes[child] for child in children) or 1)
        others = {name: size - 1 for name, size in zip(tree.names, sizes, strict=True)}
        if absent := sorted(set(rows["node"]) - others.keys()):
            problem = f"the tree lacks {some(absent)}, which the duplications name"
            remedy = "Give SpeciesTree_rooted_node_labels.txt from the same run"
            raise InputError(problem, remedy, path=source.path)
        columns.append(_by_gene(genome, NODE_AGE, genes, rows["node"].replace_strict(others)))
    return columns


def _by_gene(genome: Genome, name: str, genes: np.ndarray, values: pl.Series) -> pl.Series:
    rows = np.full(len(genome.genes), len(values))
    rows[genes] = np.arange(len(values))
    return pl.concat([values, values.clear(1)]).gather(rows).alias(name)

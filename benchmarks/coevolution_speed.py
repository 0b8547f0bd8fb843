"""Time `reconcile` and `coevolution` on the real families, beside ecceTERA if it is given.

python -m benchmarks.coevolution_speed [--eccetera PATH [--every 10]] [--copies 10]
"""

import argparse
import random
import re
import tempfile
from pathlib import Path

from benchmarks.measure import GENEFATE, SHARED, Cost, measure
from genefate.coevolution.species_tree import dated_species_tree
from genefate.formats.gene_trees import read_gene_trees
from genefate.formats.newick import format_newick, read_newick

SPECIES = SHARED / "data/coevolution/species.nwk"
GENE_TREES = SHARED / "data/coevolution/gene_trees.midpoint.tsv.gz"


def time_eccetera(program: Path, every: int, scratch: Path) -> tuple[Cost, float]:
    """Its cost on each `every`th family by size, and all genes over that sample's genes."""
    trees = sorted((tree.text for tree in read_gene_trees(GENE_TREES)), key=lambda t: t.count(","))
    sample = trees[every // 2 :: every]
    (scratch / "genes.nwk").write_text("".join(f"{tree};\n" for tree in sample))
    dated = dated_species_tree(read_newick(SPECIES))
    (scratch / "dated.nwk").write_text(format_newick(dated.as_tree()) + "\n")
    (scratch / "graphs").mkdir()
    options = "char.sep=. dated=2 compute.TD=0 amalgamate=0 dupli.cost=1 HGT.cost=1 loss.cost=1"
    cost = measure(
        program,
        f"species.file={scratch / 'dated.nwk'}",
        f"gene.file={scratch / 'genes.nwk'}",
        f"output.dir={scratch / 'graphs'}",
        "print.graph=1",
        *options.split(),
    )
    all_genes, sampled = (sum(tree.count(",") + 1 for tree in part) for part in (trees, sample))
    return cost, all_genes / sampled


def write_copies(copies: int, path: Path) -> None:
    """The real families, and copies of them with the species shuffled anew for each copy."""
    trees, species = read_gene_trees(GENE_TREES), read_newick(SPECIES).leaf_names
    with path.open("w") as file:
        for copy in range(copies):
            order = random.Random(copy).sample(species, len(species)) if copy else species
            new = dict(zip(species, order, strict=True))
            for tree in trees:
                text = re.sub(r"(?<=[(,])\d+(?=\.)", lambda old, new=new: new[old[0]], tree.text)
                file.write(f"{tree.family}_{copy}\t{text}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--eccetera", type=Path, help="an installed ecceTERA")
    parser.add_argument("--every", type=int, default=1, help="give it each Nth family by size")
    parser.add_argument("--copies", type=int, help="also scan this many times the families")
    parser.add_argument("--jobs", type=int, default=2, help="cores for `coevolution`")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)

        def run(command: str, trees: Path, jobs: int) -> Cost:
            output = scratch / command
            return measure(GENEFATE, command, SPECIES, trees, "-o", output, "--jobs", jobs)

        runs = [run("reconcile", GENE_TREES, 1) for _ in range(3)]
        ours = sorted(runs, key=lambda cost: cost.cpu_seconds)[1]
        print(f"reconcile, one core, median of 3: {ours}")
        if options.eccetera:
            theirs, scale = time_eccetera(options.eccetera, options.every, scratch)
            whole = theirs.cpu_seconds * scale
            print(f"ecceTERA on 1 family in {options.every}: {theirs}")
            print(f"  for all: {whole:.0f} s of CPU, {whole / ours.cpu_seconds:.0f} times ours")
        print(
            f"coevolution, {options.jobs} core(s): {run('coevolution', GENE_TREES, options.jobs)}"
        )
        if options.copies:
            write_copies(options.copies, scratch / "copies.tsv")
            cost = run("coevolution", scratch / "copies.tsv", options.jobs)
            print(f"coevolution, {options.copies} times the families: {cost}")


if __name__ == "__main__":
    main()

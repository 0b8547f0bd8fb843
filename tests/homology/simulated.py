"""Small genomes with a known history."""

import numpy as np

from genefate.formats.genetic_code import CODONS, amino_acids, translate

ACIDS = dict(zip(CODONS, amino_acids(1), strict=True))
SENSE = [codon for codon in CODONS if ACIDS[codon] != "*"]


def random_gene(random, codons=200):
    return "ATG" + "".join(random.choice(SENSE, codons - 1))


def evolved(random, dna, ks, omega=0.15):
    """Each base mutates at rate `ks`; a change of amino acid is kept with chance `omega`."""
    codons = [dna[at : at + 3] for at in range(0, len(dna), 3)]
    count = random.poisson(ks * len(dna))
    draws = random.integers([len(dna), 3], size=(count, 2)).tolist()
    for (at, choice), chance in zip(draws, random.random(count).tolist(), strict=True):
        old, place = codons[at // 3], at % 3
        new = old[:place] + "ACGT".replace(old[place], "")[choice] + old[place + 1 :]
        if ACIDS[new] == ACIDS[old] or (ACIDS[new] != "*" and chance < omega):
            codons[at // 3] = new
    return "".join(codons)


def random_protein(random, length=200):
    return translate(random_gene(random, length))


def mutated(random, protein, share):
    other = random_protein(random, len(protein))
    return "".join(np.where(random.random(len(protein)) < share, list(other), list(protein)))


def fasta(sequences):
    return "".join(f">{name}\n{sequence}\n" for name, sequence in sequences.items())


def gff(chromosomes):
    """`chromosomes` maps each name to its genes, in order."""
    return "".join(
        f"{chromosome}\t.\t{kind}\t{1000 * at + 1}\t{1000 * at + 600}\t.\t+\t.\t{attributes}\n"
        for chromosome, genes in chromosomes.items()
        for at, gene in enumerate(genes)
        for kind, attributes in (("gene", f"ID={gene}"), ("CDS", f"Parent={gene}"))
    )


def duplicated_genome(folder):
    """Write a genome and two relatives, and return its manifest.

    Genes g0 to g39 have whole-genome copies w0 to w39, reversed on chromosome 2, from after the
    split from `far` and before that from `near`. After both, g50 gave `tandem`, g60 `proximal`,
    and g70 `moved`, which then changed fast. g80 and g99 are ancient paralogs, and `far` lacks g90.
    """
    random = np.random.default_rng(1)

    def after(genes, ks):
        return {name: evolved(random, dna, ks) for name, dna in genes.items()}

    root = {f"g{n}": random_gene(random) for n in range(100)}
    root["g99"] = evolved(random, root["g80"], 2.5)
    far, stem = after(root, 0.5), after(root, 0.2)
    del far["g90"]
    stem = after(stem | {f"w{n}": stem[f"g{n}"] for n in range(40)}, 0.2)
    near, own = after(stem, 0.1), after(stem, 0.08)
    own = after(own | {"tandem": own["g50"], "proximal": own["g60"], "moved": own["g70"]}, 0.02)
    own["moved"] = evolved(random, own["moved"], 0.01, omega=1)
    first, second = [f"g{n}" for n in range(100)], [f"w{n}" for n in reversed(range(40))]
    layout = [*first[:51], "tandem", *first[51:65], "proximal", *first[65:]]
    genomes = {
        "own": (own, {"chr1": layout, "chr2": [*second[:20], "moved", *second[20:]]}),
        "near": (near, {"1": first, "2": second}),
        "far": (far, {"1": [name for name in first if name in far]}),
    }
    manifest = ""
    for name, (genes, chromosomes) in genomes.items():
        (folder / f"{name}.fa").write_text(fasta(genes))
        (folder / f"{name}.gff").write_text(gff(chromosomes))
        manifest += "" if name == "own" else "[[species]]\n"
        manifest += f'name = "{name}"\ncoding_sequences = "{name}.fa"\nannotation = "{name}.gff"\n'
    (folder / "genome.toml").write_text(manifest)
    return folder / "genome.toml"

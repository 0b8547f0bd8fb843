import numpy as np
import pytest

from genefate.homology.residues import ALPHABET, AMINO_ACIDS
from genefate.studies.starters.references import _sketches
from genefate.studies.starters.shipped import read_shipped

CLASSES = ("KR", "EQ", "DN", "C", "G", "H", "ILMV", "FYW", "P", "SAT", AMINO_ACIDS)
GENES, COPIES = 700, 100


def imagined(codes, random, changed):
    """A protein that a sketch's entry could have come from, with a share of it changed."""
    classes = [next((c for c in CLASSES if c[0] == ALPHABET[code]), AMINO_ACIDS) for code in codes]
    classes = [AMINO_ACIDS if random.random() < changed else own for own in classes]
    return "".join(own[int(random.random() * len(own))] for own in classes)


@pytest.fixture(scope="session")
def fungus(tmp_path_factory):
    """The files of a made-up relative of yeast, with every kind of evidence."""
    folder, random = tmp_path_factory.mktemp("fungus"), np.random.default_rng(0)
    sketch, entries = _sketches()
    chosen = random.choice(entries["Saccharomyces cerevisiae"], GENES - COPIES, replace=False)
    proteins = [imagined(sketch[entry], random, 0.1) for entry in chosen]
    proteins += [imagined(sketch[entry], random, 0.2) for entry in chosen[:COPIES]]
    genes = [f"Fg{at:04}x" for at in range(GENES)]
    go = sorted(read_shipped("essentiality")["twins"][1]["terms"])[:50]
    pfam = sorted(read_shipped("metabolism")["enzyme_domains"]["Arabidopsis thaliana"])[:200]

    def table(heading, row):
        return "\n".join([heading, *(row(at, gene) for at, gene in enumerate(genes))]) + "\n"

    files = {
        "proteins.fa": table("", lambda at, gene: f">{gene}\n{proteins[at]}"),
        "annotation.tsv": table(
            "gene\tchromosome\tstart\tend\tstrand",
            lambda at, gene: f"{gene}\t{at // 300}\t{at * 3000 + 1}\t{at * 3001 + 900}\t+",
        ),
        "expression.tsv": table(
            "gene\ta\tb\tc\td",
            lambda _, gene: "\t".join([gene, *map(str, random.lognormal(3, 2, 4).round(2))]),
        ),
        "networks.tsv": table("a\tb", lambda _, gene: f"{gene}\t{random.choice(genes[:200])}"),
        "go.tsv": table(
            "gene\tterm\tevidence\taspect", lambda _, gene: f"{gene}\t{random.choice(go)}\tIEA\tF"
        ),
        "domains.tsv": table("gene\tdomain", lambda _, gene: f"{gene}\t{random.choice(pfam)}"),
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    entries = (f'{name.split(".")[0]} = "{name}"\n' for name in files)
    (folder / "genome.toml").write_text("".join(entries))
    return folder

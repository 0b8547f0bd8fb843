"""Small simulated plants, whose specialised enzymes have their own domains and expression."""

import numpy as np

# One repeat of few folds with a fast learner, for tests that are not about the default's accuracy.
QUICK = 'learner = "ridge"\nfolds = 3\nrepeats = 1\nbootstraps = 100\n'

_SOURCES = {
    "families": 'families = "families.tsv"',
    "domains": 'domains = "domains.tsv"',
    "annotation": 'annotation = "genes.tsv"',
    "pathways": 'pathways = "pathways.tsv"\npathway_classes = "classes.tsv"',
    "expression": 'expression = {name="NAME organs", file="expression.tsv", values="levels"}',
}


def write_plant(folder, name, seed, sources=tuple(_SOURCES), size=400, scale=1):
    """The first three quarters of the genes are labelled. Returns every gene's true class."""
    random = np.random.default_rng(seed)
    genes, family = [f"{name}{at:04d}x" for at in range(size)], np.arange(size) // 2
    special = (random.random(size // 2) < 0.3)[family]
    domain = np.where(random.random(size // 2) < 0.85, special[::2], ~special[::2])
    domain = (10 * domain + random.integers(10, size=size // 2))[family]
    levels = random.normal(6 - 1.5 * special[:, None], 1, (size, 6))
    levels[:, 0] += 2 * special
    labelled = range(size * 3 // 4)
    starts = random.permutation(size) * 4000 + 1
    tables = {
        "genes": [
            "gene chromosome start end strand",
            *((g, 1, s, s + 900, "+") for g, s in zip(genes, starts, strict=True)),
        ],
        "families": ["gene family", *((g, f"F{f}") for g, f in zip(genes, family, strict=True))],
        "domains": [
            "gene domain",
            *((g, f"PF{d:05d}") for g, d in zip(genes, domain, strict=True)),
        ],
        "expression": [
            "gene a b c d e f",
            *((g, *(scale * 2**row).round(3)) for g, row in zip(genes, levels, strict=True)),
        ],
        "pathways": [
            "Pathway-id Pathway-name Reaction-id EC Gene-id",
            *((f"PWY-{special[at]:d}{at % 5}", "path", "RXN-1", "-", genes[at]) for at in labelled),
            *(("-", "-", "RXN-2", "EC-1.1.1.1", gene) for gene in genes[len(labelled) : -10]),
        ],
        "classes": [
            "pathway class",
            *(
                (f"PWY-{at}{n}", kind)
                for at, kind in enumerate(["general", "specialised"])
                for n in range(5)
            ),
        ],
        "labels": ["gene label", *((genes[at], "SM" if special[at] else "GM") for at in labelled)],
    }
    folder.mkdir(parents=True, exist_ok=True)
    for file, (header, *rows) in tables.items():
        lines = [header.split(), *rows]
        (folder / f"{file}.tsv").write_text(
            "".join("\t".join(map(str, row)) + "\n" for row in lines)
        )
    entries = [f'name = "{name}"', 'genes = "labels.tsv"', *(_SOURCES[key] for key in sources)]
    (folder / "genome.toml").write_text("\n".join(entries).replace("NAME", name))
    (folder / "quick.toml").write_text(QUICK)
    return dict(zip(genes, special.astype(int).tolist(), strict=True))

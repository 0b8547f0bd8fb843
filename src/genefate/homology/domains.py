"""Each gene's protein domains: the user's, or found with the user's HMM profiles."""

from itertools import islice
from pathlib import Path

import numpy as np
from xopen import xopen

from genefate.formats.domain_hits import MOST_EVALUE, unversioned
from genefate.genome.genome import Genome
from genefate.genome.memberships import Memberships
from genefate.genome.sources.domains import DOMAINS, HMMS
from genefate.run.cache import Arrays, cached
from genefate.run.errors import InputError
from genefate.run.parallel import parallel_map

_PROFILES_IN_MEMORY = 1000
_LONGEST_PROTEIN = 100_000  # HMMER's own limit


def gene_domains(genome: Genome, jobs: int | None = None) -> Memberships | None:
    """None if the manifest has neither `domains` nor `hmms`."""
    given = genome.load_one(DOMAINS)
    profiles = genome.load_one(HMMS)
    if given is not None or profiles is None:
        return given
    if not any(genome.proteins):
        remedy = "Add the proteins or the coding sequences"
        raise genome.manifest.error("there are no proteins to search with the hmms", remedy, "hmms")
    found = cached(
        "domains", [profiles, genome.proteins], lambda: _search(profiles, genome.proteins, jobs)
    )
    domains = found["domain"].tolist()
    names = dict(zip(domains, found["name"].tolist(), strict=True))
    return Memberships.from_rows(len(genome.genes), found["gene"], domains, names)


def _search(path: Path, proteins: list[str], jobs: int | None) -> Arrays:
    from pyhmmer import easel, plan7

    alphabet = easel.Alphabet.amino()
    targets = easel.DigitalSequenceBlock(
        alphabet,
        (
            easel.TextSequence(name=str(gene), sequence=text[:_LONGEST_PROTEIN]).digitize(alphabet)
            for gene, text in enumerate(proteins)
            if text
        ),
    )

    def search(profile: plan7.HMM) -> list[tuple[int, str, str]]:
        if profile.cutoffs.gathering_available():
            pipeline = plan7.Pipeline(alphabet, bit_cutoffs="gathering")
        else:
            pipeline = plan7.Pipeline(alphabet, incE=MOST_EVALUE)
        domain = unversioned(profile.accession or profile.name)
        hits = pipeline.search_hmm(profile, targets).included
        return [(int(hit.name), domain, profile.name) for hit in hits]

    rows: list[tuple[int, str, str]] = []
    try:
        with xopen(path, "rb", threads=0) as file, plan7.HMMFile(file) as profiles:
            while batch := list(islice(profiles, _PROFILES_IN_MEMORY)):
                for found in parallel_map(search, batch, jobs=jobs, step="Finding domains"):
                    rows += found
    except (ValueError, EOFError) as error:
        remedy = "Give whole protein profiles; if the file is truncated, download it again"
        raise InputError(f"the profiles cannot be used ({error})", remedy, path=path) from error
    columns = {"gene": np.int64, "domain": str, "name": str}
    return {
        name: np.array([row[at] for row in rows], kind)
        for at, (name, kind) in enumerate(columns.items())
    }

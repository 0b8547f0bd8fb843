import numpy as np
import pytest

from genefate.homology.pseudogenes import find_pseudogenes
from genefate.run.errors import InputError
from tests.homology.simulated import evolved, fasta, gff, random_gene

RANDOM = np.random.default_rng(0)
GENES = {f"g{n}": random_gene(RANDOM) for n in range(6)}
ANNOTATION = gff({"1": list(GENES)})
PSEUDOGENE = "1\t.\tpseudogene\t{}\t{}\t.\t+\t.\tID=dead;{}\n"


def spacer(length):
    return "".join(RANDOM.choice(list("ACGT"), length))


CHROMOSOME = "".join(dna + spacer(400) for dna in GENES.values())
COPY = evolved(RANDOM, GENES["g2"], 0.3)


def found_in(open_genome, insert, more_rows=""):
    genome = open_genome(
        annotation=ANNOTATION + more_rows,
        coding_sequences=fasta(GENES),
        genome_sequence=fasta({"chr1": CHROMOSOME + insert + spacer(2000)}),
    )
    return find_pseudogenes(genome, jobs=1)


@pytest.mark.parametrize("is_reversed", [False, True])
@pytest.mark.parametrize(
    ("insert", "defects"),
    [
        (COPY[:300] + "TAG" + COPY[303:], "stop codon"),
        (COPY[:300] + COPY[301:], "frameshift"),
        (COPY[:330], "truncated"),
    ],
    ids=["stop", "frameshift", "truncated"],
)
def test_broken_copies_are_found_on_both_strands(open_genome, insert, defects, is_reversed):
    insert = insert.translate(str.maketrans("ACGT", "TGCA"))[::-1] if is_reversed else insert
    [row] = found_in(open_genome, insert).iter_rows(named=True)
    assert (row["gene"], row["defects"], row["evidence"]) == (2, defects, "search")
    assert (row["start"], row["end"]) == pytest.approx((6001, 6000 + len(insert)), abs=75)


@pytest.mark.parametrize("intron", [0, 90, 200])
def test_a_whole_copy_may_be_a_missed_gene(open_genome, intron):
    assert found_in(open_genome, COPY[:300] + spacer(intron) + COPY[300:]).is_empty()


def test_an_annotated_pseudogene_gets_its_parent_from_the_genome(open_genome):
    found = found_in(open_genome, COPY, PSEUDOGENE.format(6001, 6600, ""))
    assert found.select("pseudogene", "gene", "evidence").rows() == [("dead", 2, "annotation")]


@pytest.mark.parametrize(
    "files",
    [
        {"annotation": ANNOTATION + PSEUDOGENE.format(7000, 7600, "Note=Pseudogene of g2%3B x")},
        {"annotation": ANNOTATION, "pseudogenes": "pseudogene\tparent\ndead\tG2.1\n"},
        {"annotation": ANNOTATION, "pseudogenes": "g2\tdead\n"},
        {
            "annotation": ANNOTATION + PSEUDOGENE.format(7000, 7600, ""),
            "coding_sequences": fasta(GENES | {"x [locus_tag=dead] [pseudo=true]": COPY[1:]}),
        },
    ],
)
def test_parents_from_notes_tables_and_records(open_genome, files):
    found = find_pseudogenes(open_genome(**files), jobs=1)
    assert found.select("pseudogene", "gene").rows() == [("dead", 2)]


def test_without_evidence_the_answer_is_unknown(open_genome):
    assert find_pseudogenes(open_genome(annotation=ANNOTATION)) is None


def test_a_genome_of_another_assembly_is_refused(open_genome):
    genome = open_genome(annotation=ANNOTATION, genome_sequence=fasta({"1": CHROMOSOME[:900]}))
    with pytest.raises(InputError, match="900 bases, but the annotation has a gene on it at 5,001"):
        find_pseudogenes(genome)

"""Other programs' files, in place of what would be computed."""

import io

import numpy as np
import pytest
from pyhmmer import easel, plan7

from genefate.genome.sources.hits import HITS
from genefate.homology.domains import gene_domains
from genefate.homology.history import NODE, NODE_AGE, gene_history
from genefate.homology.paralogs import find_paralogs
from genefate.run.errors import InputError
from tests.homology.simulated import fasta, gff, mutated, random_protein

GENES = ["AT1G01", "AT1G02", "AT2G01", "AT2G02", "AT3G01"]
ANNOTATION = gff({"1": GENES[:2], "2": GENES[2:4], "3": GENES[4:]})
BLAST = "{}\t{}\t80.0\t100\t20\t0\t1\t100\t1\t100\t{}\t150\n"
MMSEQS = "query target fident alnlen mismatch gapopen qstart qend tstart tend evalue bits\n"
COLLINEARITY = """############### Parameters ###############
# MATCH_SCORE: 50
## Alignment 0: score=100.0 e_value=0 N=2 at1&at2 plus
  0-  0:\tAT1G01.1\tAT2G01.1\t      0
  0-  1:\tAT1G02.1\tAT2G02.2\t  2e-49
"""


@pytest.mark.parametrize(
    ("heading", "row"),
    [
        ("", BLAST),
        ("# BLASTP 2.12.0+\n# Fields: query acc.ver, subject acc.ver, % identity\n", BLAST),
        (MMSEQS.replace(" ", "\t"), BLAST),
        ("", BLAST.replace("\t", ",")),
        ("", "{}\t{}\t{}\n"),
        ("Query;Subject;Bits;E-value\n", "{};{};150;{}\n"),
    ],
)
def test_hits_in_any_layout_give_each_pair_once(open_genome, heading, row):
    rows = [
        ("At1g01.1", "At1g01.1", "0.0"),
        ("At1g01.1", "At1g01.2", "0.0"),
        ("At2g01.1", "At1g01.2", "1e-200"),
        ("At1g01.1", "At2g01.1", "1.000E-20"),
    ]
    text = heading + "".join(row.format(*cells) for cells in rows)
    assert open_genome(annotation=ANNOTATION, hits=text).load_one(HITS).rows() == [(0, 2, 1e-200)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("AT1G01\tAT2G01\t250\n", "not E-values"),
        ("AT1G01\tAT2G01\t80\t1e-9\t50\n", "none of its 5 columns"),
        (BLAST.format("AT1G01", "AT2G01", 0) * 3 + "AT1G01\tAT3G01\t80", "line 4"),
    ],
)
def test_hits_without_evalues_are_refused(open_genome, text, message):
    with pytest.raises(InputError, match=message):
        open_genome(annotation=ANNOTATION, hits=text).load_one(HITS)


@pytest.mark.parametrize(
    "text",
    [
        "AT1G01\tx\nAT2G01\tx\nAT3G01\ty\n",
        "7,AT1G01\n7,AT2G01\nNA,AT3G01\nNA,AT1G02\n",
        "#gf_id\tspecies\tgene_id\nHOM1\tath\tAT1G01\nHOM1\tath\tAT2G01\nHOM2\tath\tAT3G01\n",
        "Orthogroup\tRice\tAth\nOG0000000\tOs1, Os2\tAT1G01.1, AT2G01.1\nOG0000001\tOs3\n",
        "\tAth\tRice\r\nOG0000000\tAth|_|AT1G01.1, Ath|_|AT2G01.1\tOs1\r\nOG0000001\t\tOs2\r\n",
        "Ath\tOrthogroup\nAT1G01, AT2G01\tOG0000000\n",
        "HOG\tOG\tGene Tree Parent Clade\tAth\nN0.HOG0000000\tOG0000000\tn1\tAT1G01, AT2G01\n",
    ],
)
def test_families_in_any_layout(open_genome, text):
    found = find_paralogs(open_genome(annotation=ANNOTATION, families=text))
    assert found.pairs.select("a", "b", "evalue").rows() == [(0, 2, None)]
    assert len(set(found.family)) == 4


def test_reciprocal_best_breaks_ties_by_similarity(open_genome):
    random = np.random.default_rng(0)
    first = random_protein(random)
    proteins = {"a": first, "b": mutated(random, first, 0.3), "c": mutated(random, first, 0.05)}
    genome = open_genome(proteins=fasta(proteins), hits="a\tb\t0.0\na\tc\t0.0\nb\tc\t0.0\n")
    assert find_paralogs(genome).pairs["reciprocal_best"].to_list() == [False, True, False]


def test_mcscanx_blocks_and_dupgen_modes_are_used(open_genome, write):
    heading = "Transposed\tLocation\tParental\tLocation\tE-value\n"
    write("Ath.transposed.pairs", heading + "AT3G01.1\tAth-3:1\tAT1G01.1\tAth-1:1\t5e-52\n")
    write("rates.csv", "gene_a,gene_b,Ka,Ks\nAT2G01,AT1G01,0.1,0.5\nAT1G02,AT2G02,0.3,99\n")
    more = 'duplicates = ["Ath.transposed.pairs", "rates.csv"]'
    pairs = find_paralogs(open_genome(more, annotation=ANNOTATION, collinearity=COLLINEARITY)).pairs
    assert pairs.select("a", "b", "mode", "block", "ks", "ka_ks", "note").rows() == [
        (0, 2, "wgd", 1, 0.5, 0.2, None),
        (0, 4, "transposed", None, None, None, "no coding sequence"),
        (1, 3, "wgd", 1, None, None, "saturated"),
    ]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"collinearity": COLLINEARITY.replace("N=2", "N=9")}, "line 5: .*truncated"),
        ({"collinearity": "# MATCH_SCORE: 50\n"}, "no blocks"),
        ({"collinearity": COLLINEARITY.replace("AT", "Os")}, "none of its ids"),
        ({"duplicates": "AT1G01\tAT2G01\n"}, "nothing says what these pairs are"),
        ({"duplicates": "a\tb\tmode\nAT1G01\tAT2G01\told\n"}, "line 2: 'old' is not a mode"),
        ({"orthogroups": "AT1G01\tx\nAT2G01\tx\n"}, "not OrthoFinder's"),
        (
            {"orthogroups": "Orthogroup\tA\tB\nOG0000000\tAT1G01\tAT1G01\n"},
            "could be those of A, B",
        ),
    ],
)
def test_faulty_files_are_named(open_genome, files, message):
    with pytest.raises(InputError, match=message):
        find_paralogs(open_genome(annotation=ANNOTATION, **files))


def test_presence_and_nodes_from_orthofinder(open_genome):
    genome = open_genome(
        annotation=ANNOTATION,
        orthogroups="Orthogroup\tAth\tOsa\tPpa\n"
        "OG0000000\tAT1G01.1, AT1G02.1, AT2G01.1\tOs1, Os2\t\nOG0000001\tAT2G02.1\tOs3\tPp1\n",
        duplications="Orthogroup\tSpecies Tree Node\tGene Tree Node\tSupport\tType\t"
        "Genes 1\tGenes 2\n"
        "OG0000000\tN1\tn0\t1.0\tNon-Terminal\t"
        "Ath_AT1G01.1, Ath_AT1G02.1, Osa_Os1\tAth_AT2G01.1, Osa_Os2\n"
        "OG0000000\tAth\tn1\t1.0\tTerminal\tAth_AT1G01.1\tAth_AT1G02.1\n"
        "OG0000001\tN0\tn0\t0.3\tNon-Terminal\tAth_AT2G02.1\tAth_AT3G01.1\n",
        species_tree="(Ppa:1,(Osa:1,Ath:1)N1:1)N0;",
    )
    history = gene_history(genome)
    assert history["present in Ppa"].to_list() == [0, 0, 0, 1, 0]
    assert (history["retention rate"] * 3).to_list() == pytest.approx([2, 2, 2, 3, 1])
    assert history[NODE].to_list() == ["Ath", "Ath", "N1", None, None]
    assert history[NODE_AGE].to_list() == [0, 0, 1, None, None]


def test_old_orthofinder_files_as_they_come(open_genome, shared):
    data = shared / "data"
    files = {
        "annotation": "arabidopsis/genes.tsv.gz",
        "orthogroups": "reference/orthofinder2/Orthogroups.csv.gz",
        "duplications": "reference/orthofinder2/Duplications.csv.gz",
        "species_tree": "reference/orthofinder2/SpeciesTree_rooted_node_labels.txt",
    }
    history = gene_history(open_genome("".join(f"{k} = '{data / v}'\n" for k, v in files.items())))
    assert {"present in Zmays_5b", "present in Test_Genome"} < set(history.columns)
    ages = set(history.select(NODE, NODE_AGE).drop_nulls().rows())
    assert ages == {("Athaliana_TAIR10", 0), ("N1", 1), ("N0", 2)}


@pytest.fixture(scope="module")
def profile_search():
    """Proteins of which the first two have a domain, its profile, and HMMER's hits."""
    random, alphabet = np.random.default_rng(0), easel.Alphabet.amino()
    domain = random_protein(random, 80)
    proteins = {gene: random_protein(random) for gene in GENES}
    for gene in GENES[:2]:
        proteins[gene] += mutated(random, domain, 0.2)

    def digital(name, text):
        return easel.TextSequence(name=name, sequence=text).digitize(alphabet)

    profile = plan7.Builder(alphabet).build(digital("Dom", domain), plan7.Background(alphabet))[0]
    profile.accession = "PF00001.7"
    block = easel.DigitalSequenceBlock(alphabet, map(digital, proteins, proteins.values()))
    scan = plan7.Pipeline(alphabet)
    optimized = plan7.OptimizedProfileBlock(alphabet, [profile.to_profile().to_optimized()])
    scans = [scan.scan_seq(protein, optimized) for protein in block[:1]]
    scan.clear()
    scans.append(scan.scan_seq(block[1], optimized))
    return (
        proteins,
        profile,
        {"search": [plan7.Pipeline(alphabet).search_hmm(profile, block)], "scan": scans},
    )


def written(things, **options):
    buffer = io.BytesIO()
    for thing in things:
        thing.write(buffer, **options)
    return buffer.getvalue()


def assert_first_two_have_the_domain(genome):
    domains = gene_domains(genome, 1)
    assert list(domains.terms) == ["PF00001"] and domains.sizes.tolist() == [1, 1, 0, 0, 0]


def test_domains_from_profiles(open_genome, profile_search):
    proteins, profile, _ = profile_search
    assert_first_two_have_the_domain(open_genome(proteins=fasta(proteins), hmms=written([profile])))
    with pytest.raises(InputError, match="truncated"):
        gene_domains(open_genome(proteins=fasta(proteins), hmms=written([profile])[:3000]), 1)


@pytest.mark.parametrize("program", ["search", "scan"])
@pytest.mark.parametrize("layout", ["targets", "domains"])
def test_domains_from_hmmer(open_genome, profile_search, program, layout):
    table = written(profile_search[2][program], format=layout)
    assert_first_two_have_the_domain(open_genome(annotation=ANNOTATION, domains=table))


@pytest.mark.parametrize(
    "text",
    [
        "AT1G01.1\tPF00001\nAT1G01.2\tPF00001.3\nAT1G02.1\tPF00001\n",
        "AT1G01.1\tA kinase\tPF00001\t\nAT1G02.1\tA kinase\tPF00001\t\n",
        "Gene stable ID,Gene name,Pfam ID\nAT1G01,A,PF00001\nAT1G02,B,PF00001\nAT2G01,C,\n",
        "".join(
            f"{gene}\t{'0' * 32}\t280\t{source}\t{name}\tA domain\t1\t80\t1.0E-9\tT\t01-01-2024\n"
            for gene, source, name in [
                ("AT1G01.1", "Pfam", "PF00001"),
                ("AT1G02.1", "Pfam", "PF00001"),
                ("AT1G02.1", "SMART", "SM00001"),
                ("AT2G01.1", "Coils", "Coil"),
            ]
        ),
    ],
)
def test_domains_from_tables(open_genome, text):
    assert_first_two_have_the_domain(open_genome(annotation=ANNOTATION, domains=text))


def test_a_huge_family_is_paired_by_its_hits_alone(open_genome):
    genome = open_genome(
        families="".join(f"g{n}\tall\n" for n in range(2001)), hits="g1\tg2\t1e-50\n"
    )
    assert find_paralogs(genome).pairs.select("a", "b").rows() == [(1, 2)]
    assert "2,001 genes" in genome.notes[0]

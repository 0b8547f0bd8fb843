import gzip
from collections import Counter, defaultdict

import numpy as np
import pytest
from Bio.Seq import Seq

from genefate import InputError
from genefate.features.coding_effects import EFFECTS, computed_effects
from genefate.features.structure import gene_structure
from genefate.features.tracks import track_counts
from genefate.features.variants import variants
from genefate.genome.sources.genome_sequence import GENOME_SEQUENCE
from genefate.genome.sources.variants import VARIANTS

#      1    6        15      23        33
DNA = "CCCCCATGAAATGGGTCCCCAGCTGTACTAACCCCCCCCC"
HEADER = "##fileformat=VCFv4.2\n{}#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"


def gff(strand="+", header=""):
    spans = [(6, 14), (23, 31)] if strand == "+" else [(10, 18), (27, 35)]
    rows = [
        ("1", "gene", spans[0][0], spans[1][1], "ID=a"),
        *(("1", "CDS", *span, "Parent=a") for span in spans),
    ]
    rows += [("2", "gene", 1, 9, "ID=b"), ("2", "CDS", 1, 9, "Parent=b")]
    return f"##gff-version 3\n{header}" + "".join(
        f"{c}\tx\t{kind}\t{s}\t{e}\t.\t{strand}\t0\t{rest}\n" for c, kind, s, e, rest in rows
    )


def vcf(*rows, header="", chromosome="chr1", info="."):
    return HEADER.format(header) + "".join(
        f"{chromosome}\t{at}\t.\t{ref}\t{alt}\t.\tPASS\t{info}\n" for at, ref, alt in rows
    )


def values(kind, genome):
    return {item.feature.name.removesuffix(" [v]"): item.values for item in kind(genome, 1)}


@pytest.fixture
def described(genome_of):
    def describe(text, dna=DNA, strand="+", header=""):
        manifest = 'annotation = "a.gff"\nvariants = "v.vcf"\n' + (
            'genome_sequence = "g.fa"' if dna else ""
        )
        return values(
            variants,
            genome_of(manifest, a_gff=gff(strand, header), v_vcf=text, g_fa=f">1\n{dna}\n"),
        )

    return describe


@pytest.mark.parametrize("strand", "+-")
@pytest.mark.parametrize(
    ("at", "ref", "alt", "effect"),
    [
        (11, "A", "G", "synonymous"),
        (9, "A", "C", "missense"),
        (9, "A", "G,T", "stop gained"),
        (9, "AAA", "TAG", "stop gained"),
        (7, "T", "C", "start or stop lost"),
        (29, "T", "C", "start or stop lost"),
        (31, "A", "G", "synonymous"),
        (16, "T", "C", "splice site"),
        (8, "GAAA", "G", "in-frame indel"),
        (24, "TG", "TAG", "frameshift"),
        (18, "C", "A", None),
    ],
)
def test_effects_follow_the_reading_frame_on_either_strand(described, strand, at, ref, alt, effect):
    dna = DNA
    if strand == "-":
        at = len(DNA) + 2 - at - len(ref)
        dna, ref, *alts = (
            str(Seq(one).reverse_complement()) for one in (DNA, ref, *alt.split(","))
        )
        alt = ",".join(alts)
    found = described(vcf((at, ref, alt)), dna, strand)
    assert [name for name in EFFECTS if found[f"{name} variants"][0]] == (
        [effect] if effect else []
    )
    assert found["variants per kb"][0] == pytest.approx(1000 / 26)
    assert all(np.isnan(column[1]) for column in found.values())


@pytest.mark.parametrize(
    "info",
    [
        "DP=3;ANN=C|missense_variant&splice_region_variant|MODERATE|x|a|transcript|t1,"
        "C|synonymous_variant|LOW|x|a|transcript|t2",
        "EFF=NON_SYNONYMOUS_CODING(MODERATE|MISSENSE|Aaa/Caa|K2Q|5|a|protein_coding|CODING|t1|1|C)",
    ],
)
def test_snpeffs_worst_effect_is_used_without_a_genome(described, info):
    found = described(vcf((9, "A", "C"), info=info), dna="")
    assert (found["missense variants"][0], found["synonymous variants"][0]) == (1, 0)


def test_failed_sites_and_reference_blocks_do_not_count(described):
    text = vcf((9, "A", "C"), (10, "A", "<NON_REF>")) + vcf((11, "A", "C")).replace(
        "PASS", "LowQual"
    )
    assert described(text.replace("\n", "\r\n"))["variants"][0] == 1


@pytest.mark.parametrize(
    ("text", "header", "message"),
    [
        (vcf((9, "A", "C"), chromosome="NC_1"), "", "are NC_1, but the annotation's are 1, 2"),
        (vcf((2, "C", "A"), header="##contig=<ID=chr1,length=5>\n"), "", "5 bases, but .* has 40"),
        (
            vcf((9, "A", "C"), header="##contig=<ID=chr1,length=41>\n"),
            "##sequence-region 1 1 40\n",
            "41 bases, but .* has 40",
        ),
        (vcf((900, "A", "C")), "", "row at 900 .* has 40 bases"),
        (vcf((9, "G", "C")), "", "line 3.* G at 1:9, but the genome has A"),
        (vcf((9, "A", "C")) + "chr1\t12\t.\tT", "", "line 4"),
    ],
)
def test_a_vcf_that_does_not_fit_is_refused_with_both_sides(described, text, header, message):
    with pytest.raises(InputError, match=message):
        described(text, header=header)


def test_without_known_lengths_a_file_beyond_the_genes_is_refused(described):
    with pytest.raises(InputError, match=r"runs to 900 .* end at 31"):
        described(vcf((900, "A", "C")), dna="")
    with pytest.raises(InputError, match=r"5 bases, but .* gene on it at 6"):
        described(vcf((2, "C", "A"), header="##contig=<ID=chr1,length=5>\n"), dna="")


def test_tracks_are_counted_by_source_and_type_and_checked_for_length(genome_of):
    rows = [
        ("rna", "peak", 1, 5),
        ("rna", "peak", 1, 6),
        ("rna", "peak", 31, 35),
        ("dna", "peak", 8, 9),
    ]
    track = "".join(f"1\t{source}\t{kind}\t{s}\t{e}\t.\t.\t.\t.\n" for source, kind, s, e in rows)
    genome = genome_of('annotation = "a.gff"\nintervals = "t.gff"', a_gff=gff(), t_gff=track)
    expected = {"overlaps with t dna peak": [1, np.nan], "overlaps with t rna peak": [2, np.nan]}
    np.testing.assert_equal(values(track_counts, genome), expected)
    files = {
        "a_gff": gff(header="##sequence-region 1 1 40\n"),
        "t_bed": "1\t1\t9\n1\t4\t9\n1\t99\t120\n",
    }
    with pytest.raises(InputError, match=r"row at 100 .* has 40 bases"):
        values(track_counts, genome_of('annotation = "a.gff"\nintervals = "t.bed"', **files))


def test_gene_structure_counts_coding_parts_where_exons_are_not_listed(genome_of):
    found = values(gene_structure, genome_of('annotation = "a.gff"', a_gff=gff()))
    expected = {
        "gene length": [26, 9],
        "exons of the most spliced isoform": [2, 1],
        "length of introns": [8, 0],
        "isoforms": [1, 1],
    }
    assert {name: found[name].tolist() for name in expected} == expected


def test_real_snps_agree_with_translating_the_changed_transcript(shared, genome_of):
    fly = shared / "data/fly"
    genome = genome_of(
        f'annotation = "{fly}/chr4.gtf.gz"\nvariants = "{fly}/chr4.vcf.gz"\n'
        f'genome_sequence = "{fly}/chr4.fa.gz"'
    )
    sites, dna = genome.load_one(VARIANTS), genome.load_one(GENOME_SEQUENCE)
    snps = {
        start: (site, alt[0])
        for site, (start, ref, alt) in enumerate(sites.select("start", "ref", "alt").rows())
        if len(ref) == len("".join(alt)) == 1
    }
    places = defaultdict(list)
    with gzip.open(fly / "chr4.gtf.gz", "rt") as file:
        for row in (line.split("\t") for line in file if "\tCDS\t" in line):
            places[row[8].split('"')[1], row[8].split('"')[5], row[6]] += range(
                int(row[3]), int(row[4]) + 1
            )
    expected = set()
    for (gene, _, strand), own in places.items():
        own.sort(reverse=strand == "-")
        for at in (at for at, place in enumerate(own) if place in snps and at > 2):
            codon, (site, alt) = own[at - at % 3 :][:3], snps[own[at]]
            bases = (
                "".join(change.get(place) or dna["4"][place - 1] for place in codon)
                for change in ({}, {own[at]: alt})
            )
            before, after = (
                (Seq(one) if strand == "+" else Seq(one).complement()).translate() for one in bases
            )
            kind = (
                "synonymous"
                if before == after
                else "start or stop lost"
                if before == "*"
                else "stop gained"
                if after == "*"
                else "missense"
            )
            expected.add((site, genome.ids.find(gene), list(EFFECTS).index(kind)))
    assert min(Counter(effect for *_, effect in expected)[effect] for effect in (5, 6)) > 100
    found = set(computed_effects(genome, sites, dna).rows())
    assert expected <= found
    snp_sites = {site for site, _ in snps.values()}
    assert len([row for row in found - expected if row[0] in snp_sites and row[2] > 4]) <= 3

import numpy as np
import pytest

from genefate import InputError, check_genome
from genefate.genome.sources.essential_genes import ESSENTIAL_GENES
from genefate.genome.sources.expression import EXPRESSION
from genefate.genome.sources.go import GO
from genefate.genome.sources.networks import NETWORKS
from genefate.genome.sources.own_tables import GENE_TABLES
from genefate.genome.sources.pathways import PATHWAYS

GENES = "gene\tchromosome\tstart\tend\n" + "".join(
    f"G00{n}\t1\t{n}00\t{n}50\n" for n in range(1, 5)
)


@pytest.fixture
def genome_with(genome_of):
    return lambda manifest, **files: genome_of(
        f'annotation = "genes.tsv"\n{manifest}', genes_tsv=GENES, **files
    )


def terms(members, gene):
    return [members.terms[at] for at in members.matrix[[gene]].indices]


def gaf(*rows):
    lines = (
        f"DB\tX{gene}\tsym\t{qualifier}\t{term}\tREF\t{evidence}\t\t{aspect}\t\t{gene}|old\tgene\ttaxon:1\t2020\tDB\t\t\n"
        for gene, qualifier, term, evidence, aspect in rows
    )
    return "!gaf-version: 2.2\n" + "".join(lines)


def test_go_rows_that_restate_a_phenotype_stay_out(genome_with):
    rows = gaf(
        ("G001", "involved_in", "GO:0000001", "IDA", "P"),
        ("G001", "involved_in", "GO:0000002", "IMP", "P"),
        ("G001", "involved_in", "GO:0000003", "IGI", "P"),
        ("G001", "NOT|involved_in", "GO:0000004", "IDA", "P"),
    )
    parents = (
        "child\tparent\trelation\nGO:0000001\tGO:0000005\tis_a\nGO:0000001\tGO:0000006\tregulates\n"
    )
    genome = genome_with('go = "a.gaf"\nontology = "parents.tsv"', a_gaf=rows, parents_tsv=parents)
    assert sorted(terms(genome.load_one(GO)["process"], 0)) == ["GO:0000001", "GO:0000005"]


def test_process_terms_without_evidence_codes_stay_out(genome_with):
    genome = genome_with(
        'go = "go.txt"\nontology = "terms.tsv"',
        go_txt="G001.1\tGO:0000001,GO:0000002,GO:0000003\nG002.1\t-\n",
        terms_tsv="id\tname\taspect\nGO:0000001\tembryo\tBP\nGO:0000002\tkinase\tMF\n",
    )
    assert {aspect: members.terms for aspect, members in genome.load_one(GO).items()} == {
        "function": ["GO:0000002"]
    }
    assert "process terms are left out" in genome.notes[0]


def test_a_network_is_undirected_without_loops_weak_or_genetic_edges(genome_with):
    edges = "a b score type\nG001 G002 900 PPI\nG002 G001 900 PPI\n"
    edges += "G003 G003 900 PPI\nG001 G003 100 PPI\nG001 G004 900 genetic\n"
    genome = genome_with('networks = { file = "e.txt", min_score = 400 }', e_txt=edges)
    assert genome.load_one(NETWORKS).toarray().tolist() == [
        [0, 1, 0, 0],
        [1, 0, 0, 0],
        [0] * 4,
        [0] * 4,
    ]


def test_a_pmn_export(genome_with):
    export = (
        "Pathway-id\tPathway-name\tReaction-id\tEC\tGene-id\n"
        "PWY-1\t<i>cis</i>-&beta; way\tRXN-1\tEC-1.1.1\tg002.1\nPWY-1\tway\tRXN-2\t-\tunknown\n"
    )
    rows = genome_with('pathways = "p.txt"', p_txt=export).load_one(PATHWAYS)
    assert rows.select("gene", "pathway", "name", "ec").rows() == [
        (1, "PWY-1", "cis-β way", "1.1.1")
    ]


def test_only_the_listed_columns_of_a_table_are_used(genome_with):
    genome = genome_with(
        'gene_tables = { file = "t.csv", columns = { rate = "rate", kind = "kind" } }',
        t_csv="n,id,rate,kind,lethal\n1,G001.1,1,a,1\n2,G001.2,3,a,1\n3,G002,NA,B,0\n",
    )
    columns = genome.load_one(GENE_TABLES)
    assert columns.names == ["rate", "kind = a", "kind = b"]
    np.testing.assert_array_equal(columns.values[:3], [[2, 1, 0], [np.nan, 0, 1], [np.nan] * 3])


def test_aliases_link_other_names_and_give_symbols(genome_with):
    genome = genome_with(
        'aliases = "a.tsv"', a_tsv="symbol\tgene\told\nna\tG001\tCG100,CG101\nb\tG002\tCG200\n"
    )
    assert genome.ids.resolve(["na", "CG101", "cg200"]).tolist() == [0, 0, 1]
    assert genome.catalogue.symbols == {0: "na", 1: "b"}


def test_without_annotation_or_sequences_the_genes_come_from_another_source(genome_of):
    assert genome_of(
        'networks = "e.tsv"', e_tsv="a\tb\nG001.1\tG002.1\nG001.2\tg002.1\n"
    ).genes == ["G001", "G002"]


def test_check_counts_what_matched_and_names_dates(genome_with):
    genome = genome_with('expression = "e.tsv"', e_tsv="gene\ta\nG001\t1\ng002.1\t2\n2-Sep\t3\n")
    check = check_genome(genome.manifest.path)
    row = check.sources.filter(role="expression")
    assert row.select("ids_matched", "ids_lost", "genes_covered").rows() == [(2, 1, 2)]
    assert any("into dates (2-Sep)" in note for note in check.notes)
    assert "proteins" in check.missing["role"]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (
            'expression = "other.tsv"',
            "other.tsv: none of its ids match a gene. It has YAL001C.*G001",
        ),
        ('proteins = "other.fa"', "other.fa: 1 of its 1 sequences match no gene"),
        ('proteins = "dna.fa"', "dna.fa, line 1: this holds DNA"),
        ('intervals = "peaks.bed"', "chromosomes are NC_1, but the annotation's are 1"),
        ('expression = "absent.tsv"', "line 2: there is no file"),
        ('protiens = "other.fa"', "line 2.*Write proteins"),
        ('proteins = "C:\\data\\p.fa"', "line 2: this is not valid TOML"),
        ('[[expression]]\nfile = "genes.tsv"\nvalues = "raw"', "line 4: values is 'raw'.*levels"),
        ('[[expression]]\nfile = "genes.tsv"\nproteins = "dna.fa"', "line 4.*Move it above"),
        ('gene_tables = "genes.tsv"', "no columns are listed"),
        ("format_version = 99", "Upgrade"),
    ],
)
def test_a_fault_is_named(genome_with, entry, message):
    files = {
        "other_tsv": "gene\ta\nYAL001C\t1\n",
        "other_fa": ">YAL001C\nMKV\n",
        "dna_fa": ">G001\nATGAAA\n",
    }
    with pytest.raises(InputError, match=message):
        check_genome(genome_with(entry, peaks_bed="NC_1\t1\t9\n", **files).manifest.path)


def test_a_go_tables_evidence_is_known_by_its_codes(genome_with):
    cells = ["IDA\t", "IEA|IMP\t", "ECO:0000315\t", "-\t", "IDA\tNOT involved_in"]
    rows = "".join(f"G001\tProcess\tGO:000000{n}\t{cell}\n" for n, cell in enumerate(cells))
    genome = genome_with('go = "go.tsv"', go_tsv="gene\tCategory\tterm\thow\tqualifier\n" + rows)
    assert genome.load_one(GO)["process"].terms == ["GO:0000000"]


def test_partners_are_two_genes_and_genetic_ones_need_no_heading(genome_with):
    edges = "G001\tg001.1\tG002\tTwo-hybrid\nG002\tg002.1\tHUMAN\tTwo-hybrid\n"
    edges += "G003\tg003.1\tG004\tSynthetic Lethality\n"
    links = genome_with('networks = "e.tab"', e_tab=edges).load_one(NETWORKS)
    assert np.transpose(links.nonzero()).tolist() == [[0, 1], [1, 0]]


def test_a_symbol_may_hold_a_semicolon(genome_with):
    genome = genome_with('aliases = "a.tsv"', a_tsv="gene\tnames\nG001\tPIP2;2; RD28\nG002\tb\n")
    assert genome.ids.resolve(["PIP2;2", "RD28", "PIP2"]).tolist() == [0, 0, -1]


def test_lethality_is_never_guessed(genome_with):
    rows = "gene,chromosome,label\nG001,1,viable\nG002,2,lethal\nG003,1,"
    genome = genome_with('essential_genes = "e.csv"', e_csv=rows + "not tested\n")
    np.testing.assert_array_equal(genome.load_one(ESSENTIAL_GENES), [0, 1, np.nan, np.nan])
    with pytest.raises(InputError, match="line 4: 'embryo lethal'"):
        genome_with('essential_genes = "e.csv"', e_csv=rows + "embryo lethal\n").load(
            ESSENTIAL_GENES
        )


def test_a_tests_statistics_are_not_samples(genome_with):
    table = "gene,baseMean,log2FoldChange,lfcSE,pvalue,Gene start (bp)\nG001,9,-1,1,0.1,5\n"
    assert genome_with('expression = "e.csv"', e_csv=table).load_one(EXPRESSION).samples == [
        "log2FoldChange"
    ]


def test_proteins_cut_in_mid_sequence_are_refused(genome_with):
    with pytest.raises(InputError, match=r"line 3.*lacks 2 of the genes.*truncated"):
        _ = genome_with('proteins = "p.fa"', p_fa=">G001\nMKVL\n>G002\nMK").proteins

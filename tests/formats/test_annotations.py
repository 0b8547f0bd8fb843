import pytest

from genefate import InputError
from genefate.formats.gene_models import read_gene_models
from genefate.formats.obo import read_ontology


def gff(*rows):
    return "".join(
        f"chr1\tx\t{kind}\t{start}\t{end}\t.\t+\t.\t{text}\n" for kind, start, end, text in rows
    )


STYLES = {
    "Ensembl": gff(
        ("gene", 10, 90, "ID=gene:G1;Name=ABC1;biotype=protein_coding;gene_id=G1"),
        ("mRNA", 10, 90, "ID=transcript:T1;Parent=gene:G1;transcript_id=T1"),
        ("CDS", 20, 80, "ID=CDS:P1;Parent=transcript:T1;protein_id=P1"),
        ("ncRNA_gene", 100, 200, "ID=gene:R1;biotype=lncRNA"),
    ),
    "NCBI, children first": gff(
        ("CDS", 20, 80, "ID=cds-P1;Parent=rna-T1;protein_id=P1"),
        ("mRNA", 10, 90, "ID=rna-T1;Parent=gene-G1;transcript_id=T1"),
        ("gene", 10, 90, "ID=gene-G1;Name=ABC1;locus_tag=G1"),
        ("pseudogene", 100, 200, "ID=gene-X1;pseudo=true"),
        ("CDS", 100, 200, "ID=cds-X1;Parent=gene-X1;pseudo=true"),
        ("region", 1, 900, "ID=chr1:1..900"),
    )
    + "##FASTA\n>chr1\nACGT\n",
    "Phytozome": gff(
        ("gene", 10, 90, "ID=G1.v2.1;Name=G1"),
        ("mRNA", 10, 90, "ID=T1.v2.1;Name=T1;Parent=G1.v2.1"),
        ("CDS", 20, 80, "ID=P1;Parent=T1.v2.1"),
    ),
    "GTF without gene rows": gff(
        ("exon", 10, 40, 'gene_id "G1"; transcript_id "T1";'),
        ("CDS", 50, 90, 'gene_id "G1"; transcript_id "T1"; protein_id "P1";'),
        ("exon", 100, 200, 'gene_id "R1"; transcript_id "R1.1";'),
    ),
}


@pytest.mark.parametrize("style", STYLES)
def test_each_databases_style_gives_the_same_gene(write, style):
    models = read_gene_models(write("genes.gff", STYLES[style]))
    coding = models.genes.filter("coding")
    assert coding.select("gene", "chromosome", "start", "end").rows() == [("G1", "chr1", 10, 90)]
    assert {"T1", "P1"} <= set(models.names.filter(key=coding["key"][0])["name"])


def test_escapes_are_undone(write):
    models = read_gene_models(write("a.gff", gff(("gene", 1, 9, "ID=G1;Name=a%3Bb"))))
    assert models.genes["symbol"].to_list() == ["a;b"]


@pytest.mark.parametrize(
    ("last", "message"),
    [
        ("chr1\tx\tgene\t5", "line 5: the row does not have the 9"),
        (gff(("gene", "five", 9, "ID=G2")), "line 5: the start or end"),
        (gff(("gene", 9, 5, "ID=G2")), "line 5: the start lies after"),
        (gff(("mRNA", 1, 5, "ID=a;Parent=b"), ("mRNA", 1, 5, "ID=b;Parent=a")), "loop"),
    ],
)
def test_a_malformed_row_is_never_dropped(write, last, message):
    with pytest.raises(InputError, match=message):
        read_gene_models(write("genes.gff", STYLES["Ensembl"] + last))


OBO = """format-version: 1.2

[Term]
id: GO:0000002
name: child
namespace: cellular_component
alt_id: GO:0000009
is_a: GO:0000001 ! parent
relationship: part_of GO:0000003
relationship: regulates GO:0000004

[Typedef]
id: part_of
"""


def test_obo_keeps_the_relations_that_annotations_follow(write):
    ontology = read_ontology(write("go.obo", OBO))
    assert ontology.parents == {
        "GO:0000002": ["GO:0000001", "GO:0000003"],
        "GO:0000009": ["GO:0000002"],
    }
    assert (ontology.names["GO:0000002"], ontology.aspects["GO:0000002"]) == ("child", "C")


def test_a_truncated_obo_is_refused(write):
    with pytest.raises(InputError, match="not valid OBO"):
        read_ontology(write("go.obo", OBO[: OBO.index("ship: part_of")]))


def test_real_files_have_their_documented_counts(shared):
    assert (
        read_gene_models(shared / "data/arabidopsis_chr1/thaliana.gff.gz").genes["coding"].sum()
        == 7156
    )
    assert len(read_ontology(shared / "data/ontologies/goslim_plant.obo.gz").names) == 99

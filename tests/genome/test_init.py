import gzip
import re

import pytest

from genefate import InputError, check_genome, init_genome
from genefate.formats.fasta import read_fasta
from genefate.genome.genome import Genome
from genefate.genome.manifest import read_manifest
from tests.genome import downloads


def test_the_example_files_get_the_roles_of_their_own_manifest(example, tmp_path):
    drafted = init_genome(example, output=tmp_path / "sub/genome.toml")
    expected = {
        s.path: s.role
        for s in read_manifest(example / "genome.toml").sources
        if s.role != "gene_tables"
    }
    assert drafted.used == expected
    assert "known answers" in drafted.left_out[example / "mutants.tsv"]
    assert check_genome(drafted.path).sources["ids_lost"].sum() == 0


def test_a_file_of_another_species_is_left_out_with_the_reason(example, tmp_path, write):
    other = write("expression.tsv", "gene\ta\tb\nYAL001C\t1\t2\n")
    drafted = init_genome(example / "proteins.fa", other, output=tmp_path / "genome.toml")
    assert "none of its ids match" in drafted.left_out[other]


def test_two_genomes_in_one_folder_are_refused(example, tmp_path, write):
    with pytest.raises(InputError, match="one assembly"):
        init_genome(
            example / "proteins.fa",
            write("other.fa", ">YAL001C\nMKV\n"),
            output=tmp_path / "genome.toml",
        )
    assert not (tmp_path / "genome.toml").exists()


def test_an_edited_manifest_is_never_overwritten(example, write):
    manifest = write("genome.toml", "# mine")
    with pytest.raises(InputError, match="exists"):
        init_genome(example, output=manifest)
    assert manifest.read_text() == "# mine"


def contents(path):
    genome = Genome.open(path)
    return dict(zip(genome.genes, genome.proteins, strict=True))


@pytest.fixture(scope="module")
def assembly():
    return downloads.assembly(seed=0)


@pytest.mark.parametrize("provider", [downloads.ensembl, downloads.ncbi, downloads.phytozome])
def test_a_providers_folder_gives_one_protein_a_gene(provider, assembly, write, tmp_path):
    files = provider(assembly)
    for name, text in files.items():
        write(f"downloads/{name}", gzip.compress(text.encode()) if name.endswith("gz") else text)
    drafted = init_genome(tmp_path / "downloads", output=tmp_path / "genome.toml")
    roles = {source.role for source in drafted.sources}
    assert roles >= {"annotation", "proteins", "coding_sequences", "genome_sequence"}
    assert (roles >= {"domains", "go"}) == (provider is downloads.phytozome)
    assert "xempla" in drafted.name
    assert not any(re.search("_rm|hardmasked|GCA|abinitio", str(file)) for file in drafted.used)
    assert contents(drafted.path) == {gene.name: gene.protein for gene in assembly.genes}
    assert check_genome(drafted.path).sources["ids_lost"].sum() == 0


@pytest.mark.parametrize("annotation", [downloads.gff3, downloads.gtf])
def test_sequences_are_spliced_from_the_genome(annotation, assembly, write, tmp_path):
    files = write("a.gff", annotation(assembly)), write("dna.fa", f">1\n{assembly.dna.lower()}\n")
    drafted = init_genome(*files, output=tmp_path / "genome.toml")
    assert contents(drafted.path) == {gene.name: gene.protein for gene in assembly.genes}
    assert Genome.open(drafted.path).coding_sequences == [gene.coding for gene in assembly.genes]


def test_spliced_fly_genes_give_uniprots_proteins(shared, tmp_path):
    fly = shared / "data/fly"
    drafted = init_genome(fly / "chr4.fa.gz", fly / "chr4.gtf.gz", output=tmp_path / "genome.toml")
    spliced, fasta = contents(drafted.path), read_fasta(fly / "protein.faa.gz")
    known = dict(zip(fasta.ids, fasta.sequences, strict=True))
    same = [known[gene] == protein for gene, protein in spliced.items() if gene in known]
    # UniProt's is not always the longest isoform.
    assert len(same) > 70 and sum(same) > 0.7 * len(same)


def test_the_genome_of_another_assembly_is_refused(assembly, write, tmp_path):
    files = write("a.gff", downloads.gff3(assembly)), write("dna.fa", f">1\nA{assembly.dna}\n")
    with pytest.raises(InputError, match="different assemblies"):
        init_genome(*files, output=tmp_path / "genome.toml")


@pytest.mark.parametrize(
    "names",
    [
        ["Zea_mays.B73_RefGen_v4.pep.all.fa", "Zea_mays.Zm-B73-REFERENCE-NAM-5.0.58.gff3"],
        ["GCF_000001735.3/protein.faa", "GCF_000001735.4/genomic.gff"],
        ["Gmax_275_Wm82.a2.v1.protein.fa", "Gmax_508_Wm82.a4.v1.gene.gff3"],
    ],
)
def test_two_assemblies_are_refused_though_their_ids_agree(names, assembly, write, tmp_path):
    write(names[0], f">{assembly.genes[0].name}\nMKV\n"), write(names[1], downloads.gff3(assembly))
    with pytest.raises(InputError, match="2 assemblies"):
        init_genome(tmp_path, output=tmp_path / "genome.toml")


@pytest.mark.parametrize("kind", ["protein", "coding"])
def test_a_fasta_file_stands_in_for_the_manifest(kind, assembly, write):
    path = write("x.fa", "".join(f">{g.name}\n{getattr(g, kind)}\n" for g in assembly.genes))
    assert contents(path) == {gene.name: gene.protein for gene in assembly.genes}


def test_transcripts_are_not_taken_for_proteins(assembly, write, tmp_path):
    path = write("x.fa", "".join(f">{g.name}\nCCTAAGTAAGTAA{g.coding}\n" for g in assembly.genes))
    with pytest.raises(InputError, match="holds DNA"):
        Genome.open(path)
    with pytest.raises(InputError, match="such as transcripts"):
        init_genome(path, output=tmp_path / "genome.toml")
    with pytest.raises(InputError, match="not coding sequences"):
        contents(write("listed.toml", 'coding_sequences = "x.fa"'))


def test_isoforms_are_joined_by_name_or_else_refused(assembly, write):
    def transcriptome(pattern):
        records = (
            f">{pattern.format(gene=at, isoform=isoform)}\n{protein}\n"
            for at, gene in enumerate(assembly.genes)
            for isoform, protein in enumerate([gene.protein, gene.protein[:40] + gene.protein[55:]])
        )
        return write("x.pep", "".join(records))

    joined = contents(transcriptome("TRINITY_DN{gene}_c0_g1_i{isoform}.p1 ORF type:complete"))
    assert list(joined.values()) == [gene.protein for gene in assembly.genes]
    with pytest.raises(InputError, match="several isoforms"):
        contents(transcriptome("contig{isoform}x{gene}"))

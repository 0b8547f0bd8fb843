import pytest

from genefate import InputError, check_genome, init_genome
from genefate.genome.manifest import read_manifest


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

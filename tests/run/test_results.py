import json

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genefate import InputError, Results
from genefate.run.files import whole_file
from genefate.run.results import results_folder


def save(folder, table, command="study"):
    with results_folder(folder, command=command, options={}) as draft:
        draft.write_table("analyses/table", table)
    return draft


def test_tables_reopen_with_their_types(tmp_path):
    table = pl.DataFrame({"gene": ["001", "NA", None], "n": [1, None, 3], "x": [0.5, None, 2.0]})
    save(tmp_path / "out [1]", table)
    assert Results.open(tmp_path / "out [1]").table("analyses/table").equals(table)


@given(st.lists(st.text(st.sampled_from("='+-@\"a1 \t\n"), min_size=1), min_size=1))
def test_any_text_comes_back_as_written(tmp_path_factory, cells):
    table = pl.DataFrame({"text": cells, "row": range(len(cells))})
    assert (
        save(tmp_path_factory.mktemp("text") / "out", table).table("analyses/table").equals(table)
    )


def test_a_formula_is_text_to_a_spreadsheet(tmp_path):
    save(tmp_path / "out", pl.DataFrame({"gene": ["=1+1", "@x"], "change": [-1.5, 2.0]}))
    written = (tmp_path / "out/analyses/table.tsv").read_text()
    assert written == "gene\tchange\n'=1+1\t-1.5\n'@x\t2.0\n"


def test_a_failed_run_leaves_nothing(tmp_path):
    with (
        pytest.raises(KeyboardInterrupt),
        results_folder(tmp_path / "a/b/out", command="study", options={}),
    ):
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == []


def test_a_failed_run_leaves_earlier_results_whole(tmp_path):
    save(tmp_path / "out", pl.DataFrame({"x": [1]}))
    with (
        pytest.raises(OSError),
        results_folder(tmp_path / "out", command="study", options={}) as draft,
    ):
        draft.write_table("analyses/table", pl.DataFrame({"x": [2]}))
        raise OSError
    assert Results.open(tmp_path / "out").table("analyses/table")["x"].to_list() == [1]
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_running_again_keeps_the_users_own_files(tmp_path, write):
    save(tmp_path / "out", pl.DataFrame({"x": [1]}))
    notes = write("out/mine/notes.txt", "keep me")
    for value in (2, 3):
        assert (
            save(tmp_path / "out", pl.DataFrame({"x": [value]})).table("analyses/table").item()
            == value
        )
        assert notes.read_text() == "keep me"


@pytest.mark.parametrize("name", ["thesis.txt", "summary.json"])
def test_a_folder_that_genefate_did_not_write_is_refused(tmp_path, write, name):
    kept = write(f"out/{name}", "{}")
    with pytest.raises(InputError, match="did not write"):
        save(tmp_path / "out", pl.DataFrame({"x": [1]}))
    assert list(kept.parent.iterdir()) == [kept]


def test_another_commands_results_are_not_replaced(tmp_path):
    save(tmp_path / "out", pl.DataFrame({"x": [1]}), "train")
    with pytest.raises(InputError, match="genefate train"):
        save(tmp_path / "out", pl.DataFrame({"x": [1]}), "predict")


def test_results_of_a_newer_version_ask_for_an_upgrade(tmp_path):
    summary = save(tmp_path / "out", pl.DataFrame({"x": [1]})).summary
    (tmp_path / "out/summary.json").write_text(json.dumps(summary | {"format_version": 99}))
    with pytest.raises(InputError, match="Upgrade"):
        Results.open(tmp_path / "out")


def test_an_output_file_never_replaces_an_input(write):
    source = write("pairs.tsv", "mine")
    with pytest.raises(InputError, match="replace an input"), whole_file(source, inputs=[source]):
        pass
    assert source.read_text() == "mine"

import numpy as np
import pytest

import genefate
from genefate import Results
from genefate.studies.answers import ANSWERS, NONE, Answers
from genefate.studies.starters.ready import ReadyAnswers, write_ready
from genefate.studies.starters.shipped import DATA, READY


def test_a_gene_gets_all_three_answers_with_no_folder(command):
    text = " ".join(command("query", "at1g01610.1").stdout.split())
    for part in ("AT4G00400", "Essentiality", "Metabolism", "For:", "model labelled"):
        assert part in text


def test_another_species_is_pointed_to_a_results_folder():
    assert "results folder" in genefate.query("YAL001C").paragraphs[0]


def test_no_label_or_symbol_is_shipped():
    files = list(READY.glob(f"*/{ANSWERS}"))
    assert len(files) == 3
    for path in files:
        with np.load(path) as arrays:
            assert (arrays["label"] == NONE).all() and not len(arrays["alias_names"])


def test_ready_answers_are_the_runs_own_but_rounded(example_redundancy, tmp_path):
    write_ready(example_redundancy, "mutants", tmp_path)
    full, short = Answers(example_redundancy), ReadyAnswers(Results.open(tmp_path))
    for name in example_redundancy.predictions["gene_a"][:20]:
        both = full.rows(full.find(name)).join(short.rows(short.find(name)), "gene")
        assert np.allclose(both["score"], both["score_right"], atol=0.0051)
        assert both["call"].equals(both["call_right"], check_names=False)
        assert both["reasons"][0][:15] == both["reasons_right"][0][:15]


@pytest.mark.parametrize(
    "text", ["DEM4\nAT1G01010\n", "DEM4, AT1G01010\n", "Gene ID\tx\nDEM4\t1\nAT1G01010\t2\n"]
)
def test_a_file_of_names_loses_none(text, write):
    titles = [answer.title for answer in genefate.query_many(write("names.txt", text))]
    assert [title.split(",")[0] for title in titles] == ["DEM4", "AT1G01010"]


def test_the_shipped_files_are_small():
    def megabytes(paths):
        return sum(path.stat().st_size for path in paths if path.is_file()) / 1e6

    assert 0 < megabytes(DATA.glob("*")) < 20 and 0 < megabytes(READY.rglob("*")) < 3

import csv
import gzip
import io

import numpy as np
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from genefate import InputError
from genefate.formats.tabular import read_table

CLEAN = "gene\troot\tleaf\nAT1G01010\t1.5\t-2\nAT1G01020\t\t30\nAT1G01030\t0.25\t4\n"
VALUES = [[1.5, -2], [np.nan, 30], [0.25, 4]]
AS_SAVED = {
    "clean": CLEAN,
    "commas": CLEAN.replace("\t", ","),
    "semicolons and decimal commas": CLEAN.replace("\t", ";").replace(".", ","),
    "aligned with spaces": CLEAN.replace("\t\t", "\tNA\t").replace("\t", "   "),
    "Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "title": "Table S1, expression\n\n" + CLEAN,
    "title with commas": "Table S2. TPM, 2021\n" + CLEAN.replace("\t", ",").replace("gene", "AGI"),
    "percentages": CLEAN.replace("30\n", "30 %\n"),
    "padded title": "Table S1,,\n,,\n" + CLEAN.replace("\t", ","),
    "comments": "# made today\n" + CLEAN + "# end\n",
    "commented header": "# made today\n#" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\t\t\n\n"),
    "trailing separators": CLEAN.replace("\n", "\t\n"),
    "footnote": CLEAN + "\n* measured twice\n",
    "Excel's hint": "sep=;\n" + CLEAN.replace("\t", ";"),
    "R's row names": CLEAN.removeprefix("gene\t"),
    "quoted": '"' + CLEAN.replace("\t", '","').replace("\n", '"\n"').removesuffix('"'),
    "header repeated": CLEAN.replace("AT1G01030", "gene\troot\tleaf\nAT1G01030"),
    "spaces around cells": CLEAN.replace("\t", " , "),
    "upper case": CLEAN.upper(),
    "gzipped": gzip.compress(CLEAN.encode()),
}


def assert_is_clean(table):
    assert table.text(0).to_list() == ["AT1G01010", "AT1G01020", "AT1G01030"]
    np.testing.assert_array_equal(table.numbers(["root", "leaf"]), VALUES)
    assert len(table.names) == 3


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_table_as_people_save_it_reads_as_the_clean_one(write, form):
    assert_is_clean(read_table(write("table.txt", AS_SAVED[form])))


def test_a_spreadsheet_with_a_title_and_a_margin(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        book.add_worksheet("About").write(0, 0, "Notes")
        sheet = book.add_worksheet("Data")
        sheet.write(0, 1, "Table S1")
        sheet.write_row(2, 1, ["gene", "root", "leaf"])
        for row, values in enumerate([[1.5, -2], [None, "30"], [0.25, 4]], 1):
            sheet.write_row(2 + row, 1, [f"AT1G010{row}0", *values])
    table = read_table(tmp_path / "book.xlsx")
    assert_is_clean(table)
    assert table.lines.tolist() == [4, 5, 6]
    with pytest.raises(InputError, match="About, Data"):
        read_table(tmp_path / "book.xlsx", sheet="data 2")


@pytest.mark.parametrize(
    ("text", "has_header"),
    [
        ("AT1G01010\tAT1G01020\nAT1G01030\tAT1G01040\n", False),
        ("ATMG00640\t1\nAT1G01030\t2\n", False),
        ("na\t1\t2\nnan\t3\t4\nbeta'COP\t5\t6\n", False),
        ("gene1\tgene2\ngene3\tgene4\n", False),
        ("gene\t0\t4\t8\nAT1G01030\t2\t3\t4\n", True),
        ("bait\tprey\nAT1G01030\tAT1G01040\n", True),
    ],
)
def test_the_first_row_is_a_header_only_if_it_is_unlike_the_rest(write, text, has_header):
    table = read_table(write("table.tsv", text))
    assert (table.has_header, len(table)) == (has_header, text.count("\n") - has_header)


@given(
    st.lists(
        st.tuples(st.text('ab ,;"\n', max_size=6), st.floats(-1e6, 1e6)), min_size=1, max_size=80
    ),
    st.sampled_from("\t,;"),
)
def test_what_the_csv_module_writes_reads_back(tmp_path_factory, rows, separator):
    text = io.StringIO()
    cells = [(f"g{at}", f"x{note}x", repr(value)) for at, (note, value) in enumerate(rows)]
    csv.writer(text, delimiter=separator).writerows([("gene", "note", "value"), *cells])
    path = tmp_path_factory.mktemp("csv") / "table.csv"
    path.write_text(text.getvalue(), newline="")
    table = read_table(path, expected=["gene"])
    assert table.text("note").to_list() == [note for _, note, _ in cells]
    assert table.numbers(["value"], np.float64)[:, 0].tolist() == [value for _, value in rows]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "AT1G01040\t1", "line 5: the row has 2 of 3 cells"),
        (CLEAN + "AT1G01040\t1\t2\t3\n", "line 5: the row has 4 cells"),
        (CLEAN.replace("30\nAT", "high\nAT"), "line 3: in column 'leaf', 'high' is not a number"),
        (CLEAN.replace("-2", "1,234"), "line 2.*thousands or decimals"),
        (CLEAN.replace("AT1G01020", '"AT1G01020'), "line 3: a quotation mark is never closed"),
        (CLEAN.replace("leaf", "Root"), "there is no column 'leaf'"),
        (CLEAN.replace("leaf", "root"), "2 columns are headed 'root'"),
        (CLEAN.replace("AT1G01020", "é").encode("latin-1"), "line 3.*not UTF-8"),
        (CLEAN.encode("utf-16"), "UTF-16"),
        (gzip.compress(CLEAN.encode())[:-12], "truncated"),
        ("\n\n", "empty"),
        ("gene\troot\tleaf\n", "headings and no rows"),
    ],
)
def test_a_fault_is_named_with_its_line(write, content, message):
    with pytest.raises(InputError, match=message):
        table = read_table(write("table.tsv", content))
        table.text(0), table.numbers(["root", "leaf"])


def test_a_stray_byte_in_an_unused_column_does_no_harm(write):
    table = read_table(write("table.csv", "gene,note\nAT1G01010,5 µM\n".encode("cp1252")))
    assert table.text("gene").to_list() == ["AT1G01010"]


@pytest.mark.parametrize(
    ("name", "rows", "columns"),
    [
        ("arabidopsis/histone_h3k4.txt.gz", 38_139, 17),
        ("arabidopsis/dnds_lyrata.csv.gz", 23_844, 24),
        ("arabidopsis/single_mutants.xlsx", 2_400, 19),
        ("tomato/expression_tissues.csv.gz", 34_109, 7),
        ("fly/fbgn_annotation_ID.tsv.gz", 17_871, 6),
        ("yeast/expression_cycle.txt.gz", 7_079, 37),
        ("reference/yeast_wgd_pairs.csv", 543, 2),
        ("reference/descriptors/dinucleotide_38.csv", 38, 17),
    ],
)
def test_real_tables_have_their_documented_sizes(shared, name, rows, columns):
    table = read_table(shared / "data" / name)
    assert (len(table), len(table.names)) == (rows, columns)


def test_a_typed_table_may_leave_off_its_empty_last_cells(write):
    table = read_table(write("t.tsv", "gene\tlabel\tnote\nG001\t1\nG002\t0\tweak\nG003\t1\n"))
    assert table.text("note").to_list() == ["", "weak", ""]


def test_an_unheaded_last_column_does_not_shift_the_headings(write):
    with pytest.raises(InputError, match="line 2: the row has 3 cells"):
        read_table(write("t.tsv", "gene\tKs\nG001\t0.9\t7\nG002\t0.8\t7\n"))


def test_a_workbooks_table_is_its_one_visible_sheet_with_the_headings(tmp_path):
    def save(hide):
        with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
            about = book.add_worksheet("about")
            for row, cells in enumerate([["Author", "me"], ["Date", 2024], ["Lab", "ours"]]):
                about.write_row(row, 0, cells)
            for name in ("old", "new"):
                sheet = book.add_worksheet(name)
                sheet.write_column(0, 0, ["gene", name])
                if name == hide:
                    sheet.hide()
        return tmp_path / "book.xlsx"

    assert read_table(save("old"), expected=["gene"]).text("gene").to_list() == ["new"]
    with pytest.raises(InputError, match="sheets old, new have the same columns"):
        read_table(save(None), expected=["gene"])

import polars as pl
import pytest

from genefate.studies.redundancy.planning import Link, close_links, knockout_partners


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([("a", 0.95, 1, None), ("b", 0.6, 1, None)], ["a"]),
        ([("a", 0.8, 1, None), ("b", 0.8, 1, None), ("c", 0.5, 1, None)], ["a", "b"]),
        ([("a", 0.9, 1, None), ("b", 0.3, 0, 1)], ["b"]),
        ([("a", 0.9, 1, 0), ("b", 0.7, 1, None)], ["b"]),
        ([("a", 0.9, None, None), ("b", 0.2, 0, None)], []),
    ],
)
def test_the_fewest_partners_that_carry_the_chance(rows, expected):
    schema = {"gene": pl.String, "score": pl.Float64, "call": pl.Int8, "label": pl.Int8}
    assert knockout_partners(pl.DataFrame(rows, schema, orient="row")) == expected


def test_only_neighbours_on_one_chromosome_are_linked():
    rows = [
        ("a", "1", 100, 200),
        ("b", "1", 5200, 5300),
        ("c", "2", 100, 200),
        ("d", "1", 9e6, 1e7),
        ("e", None, None, None),
    ]
    genes = pl.DataFrame(rows, ["gene", "chromosome", "start", "end"], orient="row")
    assert close_links(list("abcde"), genes) == [Link("a", "b", 5000)]

import numpy as np
import polars as pl
import pytest

from genefate.studies.redundancy.planning import (
    Link,
    close_links,
    knockout_partners,
    ranked_paralogs,
)


@pytest.mark.parametrize(
    ("odds", "labels", "expected"),
    [
        ([9, 1, 0.1], [None] * 3, ["a"]),
        ([1, 5, 4], [None] * 3, ["b", "c"]),
        ([9, 1, 1], [None, None, 1], ["c"]),
        ([9, 1, 5], [0, None, None], ["c"]),
        ([9, 1, 1], [0, 0, 0], []),
    ],
)
def test_the_fewest_partners_that_carry_the_chance(odds, labels, expected):
    paralogs = pl.DataFrame({"gene": list("abc"), "score": 0.5, "partner": np.log(odds)})
    ranked = ranked_paralogs(paralogs.with_columns(label=pl.Series(labels, dtype=pl.Int8)))
    assert knockout_partners(ranked) == expected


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

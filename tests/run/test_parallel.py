import pytest

from genefate import InputError
from genefate.run.parallel import blocks, parallel_map
from genefate.run.seeds import random_stream


@pytest.mark.parametrize("jobs", [1, 3])
def test_results_keep_their_order_and_maps_nest(jobs):
    def total(count):
        return sum(parallel_map(abs, range(count), jobs=jobs, step="inner"))

    assert list(parallel_map(total, range(20), jobs=jobs, step="outer")) == [
        n * (n - 1) // 2 for n in range(20)
    ]


def test_bad_input_in_a_worker_process_arrives_whole():
    def refuse(line):
        raise InputError("it is wrong", "Put it right", path="a.tsv", line=line)

    with pytest.raises(InputError, match=r"a\.tsv, line 7: it is wrong\. Put it right\."):
        list(parallel_map(refuse, [7, 7], jobs=2, step="work", processes=True))


def test_blocks_cover_every_row_once():
    assert [row for block in blocks(10, 4) for row in range(10)[block]] == list(range(10))


def test_streams_depend_on_seed_and_step_alone():
    draws = [
        random_stream(*key).random() for key in [(0, "a", 1), (0, "a", 1), (0, "a", 2), (1, "a", 1)]
    ]
    assert draws[0] == draws[1]
    assert len(set(draws)) == 3

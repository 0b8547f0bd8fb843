"""Events as sparse matrices, in which a dot product counts the events that two families share."""

import numpy as np
from scipy.sparse import csr_array

from genefate.coevolution.events import ARRIVAL, TYPES, Events
from genefate.run.parallel import blocks

_PAIRS_IN_BLOCK = 20_000


def paper_matrix(events: Events) -> csr_array:
    """A row for each family. The dot product of two is the score of Chan and others."""
    records = events.records[events.records["bin"] % len(TYPES) != ARRIVAL]
    slots = records["depth"].astype(np.int64) * events.bin_count + records["bin"]
    used, columns = np.unique(slots, return_inverse=True)
    shape = (len(events.families), len(used) + 1)
    return csr_array((records["chance"], (records["family"], columns)), shape)


def row_products(matrix: csr_array, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The dot product of each given pair of rows."""
    products = np.zeros(len(first))
    for block in blocks(len(first), _PAIRS_IN_BLOCK):
        products[block] = (matrix[first[block]] * matrix[second[block]]).sum(1)
    return products

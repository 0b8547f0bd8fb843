"""The least cost of every clade at every place, under the model of Doyon and others (2010).

A cell holds twice the cost, plus one if all its cheapest histories begin by waiting for the slice
below. Two waiting genes then add up to a whole unit more, which bars the event that would split
them: it only repeats the same event one slice higher.
"""

import math
from dataclasses import astuple, dataclass
from fractions import Fraction

import numba
import numpy as np

from genefate.run.errors import InputError

MOST_COST = 100_000
EVEN = ~1


@dataclass(frozen=True)
class Costs:
    duplication: float = 1
    transfer: float = 1
    loss: float = 1

    def __post_init__(self) -> None:
        if not all(0 <= cost <= MOST_COST for cost in astuple(self)):
            problem = f"the event costs are {', '.join(map(str, astuple(self)))}"
            raise InputError(problem, f"Give each a number from 0 to {MOST_COST:,}")
        if not any(self.in_whole_units()[0][1:]):
            problem = "with free transfers and losses, a gene could move about for ever"
            raise InputError(problem, "Give transfers or losses a cost above 0")

    def in_whole_units(self) -> tuple[tuple[int, ...], Fraction]:
        """The costs, to six decimals, as multiples of one unit. Ties are then exact."""
        millionths = [round(cost * 10**6) for cost in astuple(self)]
        unit = math.gcd(*millionths) or 1
        return tuple(cost // unit for cost in millionths), Fraction(unit, 10**6)


@numba.njit(cache=True, nogil=True)
def fill_rows(
    table: np.ndarray,
    lowest: np.ndarray,
    jobs: np.ndarray,
    start: np.ndarray,
    fork: np.ndarray,
    costs: np.ndarray,
) -> None:
    """Fill a row of `table` for each job: its row, its children's rows, and a leaf's lane or -1.

    `lowest[row, t]` gets the least cost in slice t, and the least for a gene that has to leave
    the lane which has it. Row 0 is above any real cost, and stands in for a leaf's children.
    `costs` are doubled too.
    """
    # Casting each sum back to the table's type lets the compiler use narrow vector lanes.
    narrow = table.dtype.type
    duplication, transfer, loss = costs[0], costs[1], costs[2]
    species = len(fork)
    carried = np.empty(species, table.dtype)
    for job in range(len(jobs)):
        row, left, right, own_lane = jobs[job, 0], jobs[job, 1], jobs[job, 2], jobs[job, 3]
        for lane in range(species):
            carried[lane] = 0 if lane == own_lane else table[0, 0]
        for t in range(species):
            first, width = np.uint64(start[t]), np.uint64(species - t)
            if t:
                one, other = start[t - 1] + fork[t], start[t] - 1
                carried[fork[t]] = min(
                    (min(carried[fork[t]], carried[width]) & EVEN) + loss,
                    (table[left, one] & EVEN) + (table[right, other] & EVEN),
                    (table[left, other] & EVEN) + (table[right, one] & EVEN),
                )
            left_best, right_best = lowest[left, t, 0], lowest[right, t, 0]
            left_next, right_next = lowest[left, t, 1], lowest[right, t, 1]
            best = table[0, 0]
            for lane in range(width):
                a, b = table[left, first + lane], table[right, first + lane]
                a_elsewhere = left_next if a == left_best else left_best
                b_elsewhere = right_next if b == right_best else right_best
                moved = min(narrow(a + b_elsewhere), narrow(b + a_elsewhere))
                split = min(narrow(moved + transfer), narrow(a + b + duplication))
                cost = min(carried[lane], narrow(split & EVEN))
                table[row, first + lane] = cost
                best = min(best, cost)
            cap = narrow(best + transfer + loss)
            for lane in range(width):
                cost = min(table[row, first + lane], cap)
                table[row, first + lane], carried[lane] = cost, cost | 1
            real = start[t] + fork[t]
            table[row, real] = min(table[row, real], cap & EVEN)
            # A transfer to the donor's own lane can only undercut a duplication if it is cheaper.
            next_best = best
            if transfer < duplication:
                next_best, ties = narrow(best + duplication), 0
                for lane in range(width):
                    cost = table[row, first + lane]
                    ties += cost == best
                    next_best = min(next_best, next_best if cost == best else cost)
                next_best = best if ties > 1 else next_best
            lowest[row, t, 0], lowest[row, t, 1] = best, next_best

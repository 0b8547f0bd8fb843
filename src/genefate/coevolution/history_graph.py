"""All cheapest histories of a family as one graph, and their counts without listing them.

A state is a clade at a place. A step leads from a state to one or two others, and a history takes
one step from every state that it reaches.
"""

import numba
import numpy as np

from genefate.coevolution.cost_table import EVEN

# The kinds of step. A branch is crossed into the slice below by WAIT; BEGIN picks the root's place.
BEGIN, EXTANT, WAIT, SPECIATION, SPECIATION_LOSS, DUPLICATION, TRANSFER, TRANSFER_LOSS = range(8)
# A step's columns. A transfer's SECOND is the gene that leaves. AT_ONCE bars histories in which
# all that follows begins by waiting, as those only repeat the same event one slice higher.
STATE, KIND, FIRST, SECOND, AT_ONCE = range(5)
# A state's columns.
CLADE, PLACE, NEXT_IN_QUEUE = range(3)
# NOTHING follows a step that has fewer than two states after it; every history starts at ORIGIN.
NOTHING, ORIGIN = 0, 1

_RESCALE_BITS = 256


@numba.njit(cache=True, nogil=True)
def trace_steps(
    table: np.ndarray,
    lowest: np.ndarray,
    rows: np.ndarray,
    children: np.ndarray,
    roots: int,
    start: np.ndarray,
    fork: np.ndarray,
    slice_of: np.ndarray,
    costs: np.ndarray,
    states: np.ndarray,
    steps: np.ndarray,
    requests: np.ndarray,
) -> tuple[int, int, int]:
    """Fill `states` and `steps` from the top down. Returns twice the cost, and both counts.

    The number of steps is -1 if they do not fit. A step first names the place that it leads to and
    is chained by `requests` to its clade, which swaps in the state when its turn comes.
    """
    duplication, transfer, loss = costs[0], costs[1], costs[2]
    species, clades = len(fork), len(children)
    # One array, as each allocation adds to the time spent compiling.
    scratch = np.full(clades + 2 * species + len(slice_of), -1, np.int32)
    last_request, queues = scratch[:clades], scratch[clades : clades + 2 * species]
    state_at = scratch[clades + 2 * species :]
    least = table[0, 0]
    for clade in range(clades - roots, clades):
        for t in range(species):
            least = min(least, lowest[rows[clade], t, 0])
    state_count, step_count = np.int64(ORIGIN + 1), np.int64(0)

    def add(step, state, kind, first, first_place, second, second_place, at_once):  # type: ignore[no-untyped-def]
        steps[step, STATE], steps[step, KIND], steps[step, AT_ONCE] = state, kind, at_once
        steps[step, FIRST], steps[step, SECOND] = first_place, second_place
        if first >= 0:
            requests[2 * step], last_request[first] = last_request[first], 2 * step
        if second >= 0:
            requests[2 * step + 1], last_request[second] = last_request[second], 2 * step + 1
        return step + 1

    for clade in range(clades - roots, clades):
        for t in range(species):
            if lowest[rows[clade], t, 0] == least:
                if step_count + species > len(steps):
                    return least, 0, -1
                for place in range(start[t], start[t + 1]):
                    if table[rows[clade], place] == least:
                        step_count = add(step_count, ORIGIN, BEGIN, clade, place, -1, NOTHING, 1)

    for clade in range(clades - 1, -1, -1):
        row, first_state, queue = rows[clade], state_count, -1
        while queue >= 0 or last_request[clade] >= 0:
            if last_request[clade] >= 0:
                request = last_request[clade]
                last_request[clade] = requests[request]
                place = steps[request >> 1, FIRST + (request & 1)]
                if state_at[place] < first_state:
                    if state_count == len(states):
                        return least, 0, -1
                    # Older slices go first, and in a slice the donors go before the receivers.
                    t = slice_of[place]
                    turn = 2 * t + (table[row, place] > lowest[row, t, 0] | 1)
                    states[state_count, CLADE], states[state_count, PLACE] = clade, place
                    states[state_count, NEXT_IN_QUEUE], queues[turn] = queues[turn], state_count
                    state_at[place] = state_count
                    state_count += 1
                    queue = max(queue, turn)
                steps[request >> 1, FIRST + (request & 1)] = state_at[place]
                continue
            state = queues[queue]
            if state < 0:
                queue -= 1
                continue
            if step_count + 3 * species + 5 > len(steps):
                return least, 0, -1
            queues[queue] = states[state, NEXT_IN_QUEUE]
            place, t = states[state, PLACE], queue >> 1
            cost, lane, is_leaf = table[row, place], place - start[t], children[clade, 0] < 0
            below, is_real = start[max(t, 1) - 1] + lane, t == 0 or lane == fork[t]
            if not is_real and table[row, below] | 1 == cost | 1:
                # Pass over the places where nothing else can happen.
                landing = t - 1
                while table[row, start[landing] + lane] & 1:
                    landing -= 1
                to = start[landing] + lane
                step_count = add(step_count, state, WAIT, clade, to, -1, NOTHING, 0)
            if cost & 1:
                continue
            if t == 0 and is_leaf and cost == 0:
                step_count = add(step_count, state, EXTANT, -1, NOTHING, -1, NOTHING, 0)
            forks, last = t > 0 and is_real, start[t] - 1
            for side in range(2):
                to = last if side else below
                if forks and (table[row, to] & EVEN) + loss == cost:
                    step_count = add(step_count, state, SPECIATION_LOSS, clade, to, -1, NOTHING, 0)
                if is_leaf:
                    continue
                one, other = children[clade, side], children[clade, 1 - side]
                ones, others = rows[one], rows[other]
                if forks and (table[ones, below] & EVEN) + (table[others, last] & EVEN) == cost:
                    step_count = add(step_count, state, SPECIATION, one, below, other, last, 0)
                staying = table[ones, place]
                if side and (staying + table[others, place] + duplication) & EVEN == cost:
                    step_count = add(step_count, state, DUPLICATION, other, place, one, place, 1)
                if (staying + lowest[others, t, 0] + transfer) & EVEN <= cost:
                    for to in range(start[t], start[t + 1]):
                        if (staying + table[others, to] + transfer) & EVEN == cost and to != place:
                            step_count = add(step_count, state, TRANSFER, one, place, other, to, 1)
            # After a transfer with loss, a gene may only wait if it left from a real place.
            if lowest[row, t, 0] + transfer + loss <= cost + is_real:
                for to in range(start[t], start[t + 1]):
                    if table[row, to] + transfer + loss <= cost + is_real:
                        step_count = add(
                            step_count, state, TRANSFER_LOSS, clade, to, -1, NOTHING, 1 - is_real
                        )
    return least, int(state_count), int(step_count)


@numba.njit(cache=True, nogil=True)
def count_histories(steps: np.ndarray, counts: np.ndarray, shares: np.ndarray) -> None:
    """Count the histories from each state, and the share of all histories that take each step.

    A row of `counts`, zero at first, gets those that begin at once, those that begin by waiting,
    and a power of two that scales both. Its last two are the share of all histories that pass
    through the state, for each one counted.
    """
    counts[NOTHING, 0] = 1.0
    for step in range(len(steps) - 1, -1, -1):
        state, a, b = steps[step, STATE], steps[step, FIRST], steps[step, SECOND]
        b_any = counts[b, 0] + counts[b, 1]
        with_a_waiting = counts[b, 0] * (b != NOTHING) if steps[step, AT_ONCE] else b_any
        ways = counts[a, 0] * b_any + counts[a, 1] * with_a_waiting
        power = counts[a, 2] + counts[b, 2]
        if ways > 2.0**_RESCALE_BITS:
            ways, power = ways * 2.0**-_RESCALE_BITS, power + _RESCALE_BITS
        if ways > 0 and power != counts[state, 2]:
            if power > counts[state, 2]:
                counts[state, 0] *= 2.0 ** (counts[state, 2] - power)
                counts[state, 1] *= 2.0 ** (counts[state, 2] - power)
                counts[state, 2] = power
            ways *= 2.0 ** (power - counts[state, 2])
        counts[state, 1 if steps[step, KIND] == WAIT else 0] += ways

    counts[ORIGIN, 3] = 1 / counts[ORIGIN, 0]
    for step in range(len(steps)):
        state, a, b = steps[step, STATE], steps[step, FIRST], steps[step, SECOND]
        each = counts[state, 4 if steps[step, KIND] == WAIT else 3]
        a_any, b_any = counts[a, 0] + counts[a, 1], counts[b, 0] + counts[b, 1]
        with_a_waiting, with_b_waiting = b_any, a_any
        if steps[step, AT_ONCE]:
            with_a_waiting, with_b_waiting = counts[b, 0] * (b != NOTHING), counts[a, 0]
        ways = counts[a, 0] * b_any + counts[a, 1] * with_a_waiting
        shares[step] = 0.0
        if ways > 0 and each > 0:
            power = counts[a, 2] + counts[b, 2] - counts[state, 2]
            if power:
                each *= 2.0**power
            shares[step] = each * ways
            counts[a, 3] += each * b_any
            counts[a, 4] += each * with_a_waiting
            counts[b, 3] += each * a_any
            counts[b, 4] += each * with_b_waiting


@numba.njit(cache=True, nogil=True)
def weigh_events(
    states: np.ndarray,
    steps: np.ndarray,
    shares: np.ndarray,
    branch: np.ndarray,
    sibling: np.ndarray,
    slot_of_bin: np.ndarray,
    events: np.ndarray,
) -> int:
    """Fill `events` with a clade, a bin and a weight in each row, and return how many there are."""
    count = first_of_clade = 0
    for step in range(len(steps)):
        kind = steps[step, KIND]
        if kind < SPECIATION_LOSS or shares[step] == 0:
            continue
        clade, place = states[steps[step, STATE], CLADE], states[steps[step, STATE], PLACE]
        if count and events[count - 1, 0] != clade:
            first_of_clade = count
        here = 4 * branch[place]
        after = branch[states[steps[step, SECOND if kind == TRANSFER else FIRST], PLACE]]
        # Bins run duplication, transfer, loss and arrival along each branch.
        if kind == SPECIATION_LOSS:
            bins = (4 * sibling[after] + 2, -1, -1)
        elif kind == DUPLICATION:
            bins = (here, -1, -1)
        else:
            bins = (here + 1, 4 * after + 3, here + 2 if kind == TRANSFER_LOSS else -1)
        for event_bin in bins:
            if event_bin < 0:
                break
            if slot_of_bin[event_bin] < first_of_clade:
                slot_of_bin[event_bin] = count
                events[count, 0], events[count, 1], events[count, 2] = clade, event_bin, 0
                count += 1
            events[slot_of_bin[event_bin], 2] += shares[step]
    return count

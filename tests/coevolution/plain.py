"""The reconciliation rules written out plainly: every cheapest history is listed."""

import math
from collections import Counter
from functools import cache

from genefate.formats.newick import parse_newick


def random_newick(leaves, random):
    parts = list(leaves)
    while len(parts) > 1:
        random.shuffle(parts)
        parts.append(f"({parts.pop()},{parts.pop()})")
    return parts[0] + ";"


def rootings(tree):
    """Each rooting of a binary tree, as nested `(node, left, right)` with names for leaves."""
    top = len(tree.children) - 1
    near = {node: set(tree.children[node]) for node in range(top)}
    for node, parent in enumerate(tree.parents[:-1]):
        near[node] |= set(tree.children[top]) - {node} if parent == top else {parent}

    def away(node, previous):
        rest = [away(other, node) for other in near[node] - {previous}]
        return (node, *rest) if rest else (node, tree.names[node])

    edges = [(a, b) for a in near for b in near[a] if a < b]
    return {frozenset(edge): (top, away(*edge), away(*edge[::-1])) for edge in edges}


def brute_force(species_tree, newick, costs, unrooted=False):
    """The least cost, the number of histories, and the mean of each (node, branch, type) record."""
    tree = parse_newick(newick)
    roots = rootings(tree)
    roots = list(roots.values()) if unrooted else [roots[frozenset(tree.children[-1])]]
    count = len(species_tree.species)
    duplication, transfer, loss = costs

    def slice_of(branch):
        return max(0, branch - count + 1)

    def places(t):
        ends = [slice_of(parent) for parent in species_tree.parents[:-1]] + [count]
        return [branch for branch, end in enumerate(ends) if slice_of(branch) <= t < end]

    def cheapest(histories):
        least = min((cost for cost, _, _ in histories), default=math.inf)
        return [history for history in histories if history[0] == least]

    @cache
    def histories(gene, x, t, may_jump=True):
        """Each is its cost, whether it begins by waiting, and its records."""
        u, *below = gene
        is_real, others = slice_of(x) == t, [y for y in places(t) if y != x]
        sides = [species_tree.children[x], species_tree.children[x][::-1]] if is_real and t else []
        found = []

        def split(cost, records, first, second, may_both_wait):
            for a, a_waits, a_records in histories(*first):
                for b, b_waits, b_records in histories(*second):
                    if may_both_wait or not (a_waits and b_waits):
                        found.append((cost + a + b, False, records + a_records + b_records))

        if len(below) == 2:
            v, w = below
            for one, other in sides:
                split(0, (), (v, one, t - 1), (w, other, t - 1), True)
            split(duplication, ((u, x, "D"),), (v, x, t), (w, x, t), False)
            for y in others:
                for stays, leaves in ((v, w), (w, v)):
                    split(
                        transfer, ((u, x, "T"), (u, y, "A")), (stays, x, t), (leaves, y, t), False
                    )
        elif t == 0 and species_tree.names[x] == below[0].split(".")[0]:
            found.append((0, False, ()))
        for kept, lost in sides:
            for cost, _, records in histories(gene, kept, t - 1):
                found.append((cost + loss, False, ((u, lost, "L"), *records)))
        if not is_real:
            found += [(cost, True, records) for cost, _, records in histories(gene, x, t - 1)]
        for y in others if may_jump else ():
            for cost, waits, records in histories(gene, y, t, False):
                if is_real or not waits:
                    jump = ((u, x, "T"), (u, x, "L"), (u, y, "A"))
                    found.append((cost + transfer + loss, False, jump + records))
        return cheapest(found)

    starts = [(root, x, t) for root in roots for t in range(count) for x in places(t)]
    best = cheapest([one for start in starts for one in histories(*start) if not one[1]])
    records = Counter(record for _, _, records in best for record in records)
    return best[0][0], len(best), {record: n / len(best) for record, n in records.items()}

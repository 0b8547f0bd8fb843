"""Chen's Weka learners: a pruned tree, a rule list, naive Bayes, one threshold, and their stack."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.special import betaincinv
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from genefate.learn.learners.margins import elastic_net, linear_svm
from genefate.learn.learners.sample import Sample
from genefate.learn.learners.stack import Member, Stack, stack
from genefate.learn.predictors import Rules, Steps, bins_of

_MOST_LEAVES = 256

# Column, threshold, whether the row is above it, and the change in value.
Condition = tuple[int, float, bool, float]


@dataclass(frozen=True)
class _Leaf:
    conditions: list[Condition]
    value: float
    rows: int


def decision_tree(sample: Sample, *, leaf_rows: int = 2, confidence: float = 0.25) -> Rules:
    """Splits by entropy, pruned as C4.5 does: a lower `confidence` prunes more."""
    return _rules(_leaves(sample, np.arange(len(sample)), leaf_rows, confidence, _MOST_LEAVES))


def rule_list(
    sample: Sample, *, leaf_rows: int = 2, confidence: float = 0.25, rules: int = 30
) -> Rules:
    """PART: a pruned tree's fullest leaf becomes a rule, and the next tree is of the other rows."""
    chosen, left = [], np.arange(len(sample))
    for number in range(rules, 0, -1):
        leaves = _leaves(sample, left, leaf_rows, confidence, 16)
        if len(leaves) == 1 or number == 1:
            break
        chosen.append(max(leaves, key=lambda leaf: leaf.rows))
        tests = [
            (sample.rows[left, at] > cut) == above for at, cut, above, _ in chosen[-1].conditions
        ]
        left = left[~np.all(tests, axis=0)]
    return _rules([*chosen, *leaves])


def single_threshold(sample: Sample) -> Rules:
    """The one cut of one feature that gains the most information."""
    return _rules(_leaves(sample, np.arange(len(sample)), 2, None, 2))


def naive_bayes(sample: Sample, *, bins: int = 4) -> Steps:
    """On equally full bins of each feature. For regression, the sum of the bins' mean labels."""
    edges = np.quantile(sample.rows, np.arange(1, bins) / bins, axis=0, method="lower")
    # An edge at a column's maximum would leave everything in one bin.
    highest = sample.rows.max(0)
    edges = np.minimum(edges, np.nextafter(highest, np.float32(-np.inf)))
    member, labels = bins_of(sample.rows, edges), sample.labels
    sizes = np.array([(member == number).sum(0) for number in range(bins)])
    totals = np.array([labels @ (member == number) for number in range(bins)])
    if sample.regression:
        return Steps(edges, totals / (sizes + 1))
    # One imagined row of each class a bin, split by the classes' shares: an empty bin says nothing.
    share = labels.mean()
    odds = (totals + 2 * share) / (sizes - totals + 2 * (1 - share))
    return Steps(edges, np.log(odds * (1 - share) / share))


def chen_stack(sample: Sample) -> Stack:
    """StackingC: non-negative weights over the five other learners."""
    members = [
        Member("decision tree", decision_tree),
        Member("rule list", rule_list),
        Member("naive Bayes", naive_bayes),
        Member("logistic regression", partial(elastic_net, penalty=0.02)),
        Member("linear SVM", linear_svm),
    ]
    return stack(sample, members, firmness=1)


def _leaves(
    sample: Sample, rows: np.ndarray, leaf_rows: int, confidence: float | None, most: int
) -> list[_Leaf]:
    kind = (
        DecisionTreeRegressor
        if sample.regression
        else partial(DecisionTreeClassifier, criterion="entropy")
    )
    # Regression has no error count to prune by, so its leaves stay larger.
    fewest = max(leaf_rows, len(rows) // 20) if sample.regression else leaf_rows
    solver = kind(min_samples_leaf=fewest, max_leaf_nodes=most, random_state=sample.seed)
    tree = solver.fit(sample.rows[rows], sample.labels[rows]).tree_
    sizes = tree.n_node_samples
    means = tree.value[:, 0, 0] if sample.regression else tree.value[:, 0] @ solver.classes_
    is_leaf = tree.children_left < 0
    if confidence is not None and not sample.regression:
        _prune(tree, is_leaf, np.minimum(means, 1 - means) * sizes, confidence)
    # Laplace's correction, so that a small pure leaf ranks below a large one.
    values = (means * sizes + 2 * sample.labels.mean()) / (sizes + 2)

    def walk(node: int, conditions: list[Condition]) -> Iterator[_Leaf]:
        if is_leaf[node]:
            yield _Leaf(conditions, values[node], sizes[node])
            return
        for above, child in enumerate([tree.children_left[node], tree.children_right[node]]):
            step = (
                tree.feature[node],
                tree.threshold[node],
                bool(above),
                values[child] - values[node],
            )
            yield from walk(child, [*conditions, step])

    return list(walk(0, []))


def _prune(tree: Any, is_leaf: np.ndarray, wrong: np.ndarray, confidence: float) -> None:
    """Make a leaf of each node whose pessimistic error count is no more than its subtree's."""
    sizes = tree.n_node_samples
    errors = sizes * betaincinv(wrong + 1, sizes - wrong, 1 - confidence)
    for node in np.flatnonzero(~is_leaf)[::-1]:
        below = errors[tree.children_left[node]] + errors[tree.children_right[node]]
        is_leaf[node] = errors[node] <= below
        errors[node] = min(errors[node], below)


def _rules(leaves: list[_Leaf]) -> Rules:
    conditions = [condition for leaf in leaves for condition in leaf.conditions]
    columns, thresholds, above, changes = np.array(conditions, np.float64).reshape(-1, 4).T
    starts = np.cumsum([0, *(len(leaf.conditions) for leaf in leaves)])
    values = np.array([leaf.value for leaf in leaves])
    return Rules(values, starts, columns.astype(np.int64), thresholds, above > 0, changes)

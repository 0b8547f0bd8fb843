"""Events drawn on the branches of the species tree."""

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from genefate.coevolution.events import TYPES
from genefate.report.charts import BLUE, GREEN, GREY, ORANGE, RED, chart
from genefate.report.page import Chart

_MARKS = {"D": ("s", BLUE), "T": (">", ORANGE), "L": ("X", RED), "A": ("o", GREEN)}
_MOST_NAMED = 150
_LARGEST_MARK = 70


def events_on_tree(
    title: str, caption: str, branches: pl.DataFrame, events: pl.DataFrame, width: float
) -> Chart:
    """`branches` has `branch, parent, age`, children first; `events` a branch, type and amount."""
    number = {name: at for at, name in enumerate(branches["branch"])}
    parents = np.array([number.get(name, len(number) - 1) for name in branches["parent"]])
    ages, heights = branches["age"].to_numpy(), _heights(parents)
    leaves = (len(number) + 1) // 2

    def draw(axes: Axes) -> None:
        corners = [[ages, heights], [ages[parents], heights], [ages[parents], heights[parents]]]
        axes.add_collection(
            LineCollection(list(np.transpose(corners, (2, 0, 1))), color=GREY, lw=0.6)
        )
        largest = max(1.0, events[:, 2].to_numpy().max(initial=0))
        key = []
        for place, (kind, (marker, colour)) in enumerate(_MARKS.items(), 1):
            names, _, amounts = events.filter(type=kind).get_columns()
            at = np.array([number[name] for name in names], int)
            along = ages[parents[at]] + (ages[at] - ages[parents[at]]) * place / (len(_MARKS) + 1)
            sizes = _LARGEST_MARK * amounts.to_numpy() / largest
            axes.scatter(along, heights[at], sizes, colour, marker=marker, lw=0, zorder=3)
            key.append(Line2D([], [], marker=marker, color=colour, lw=0, ms=5, label=TYPES[kind]))
        for leaf in range(leaves if leaves <= _MOST_NAMED else 0):
            name = branches["branch"][leaf][:30]
            axes.text(-ages[-1] * 0.015, heights[leaf], name, size=6, va="center", in_layout=False)
        longest = min(30, branches["branch"][:leaves].str.len_chars().to_numpy().max())
        room = min(0.5, (0.1 + 0.052 * longest) / width)
        axes.set(xlim=(ages[-1] * 1.03, -ages[-1] * room / (1 - room)), ylim=(leaves, -1))
        axes.set_axis_off()
        axes.legend(
            handles=key,
            loc="lower left",
            bbox_to_anchor=(0, 1),
            ncols=4,
            fontsize=7,
            handletextpad=0,
            columnspacing=0.6,
        )

    return chart(title, caption, draw, (width, max(2.2, 0.5 + 0.092 * min(leaves, _MOST_NAMED))))


def _heights(parents: np.ndarray) -> np.ndarray:
    """Leaves one under another, and each inner node midway between its children."""
    children: list[list[int]] = [[] for _ in parents]
    for node, parent in enumerate(parents[:-1]):
        children[parent].append(node)
    heights, waiting, row = np.zeros(len(parents)), [len(parents) - 1], 0
    while waiting:
        node = waiting.pop()
        waiting += children[node]
        heights[node], row = row, row + (not children[node])
    for node, below in enumerate(children):
        if below:
            heights[node] = heights[below].mean()
    return heights

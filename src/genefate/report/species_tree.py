"""Events drawn on the branches of the species tree.

Written as SVG directly: loading a plotting library takes as long as reconciling 5,000 families.
"""

from html import escape

import numpy as np
import polars as pl

from genefate.coevolution.events import TYPES
from genefate.report.page import Chart

# Outlines of about the same area, and colours from Okabe and Ito's palette.
_MARKS = {
    "D": ("M-.8-.8H.8V.8H-.8Z", "#0072B2"),
    "T": ("M-.9-1.2L1.2 0-.9 1.2Z", "#E69F00"),
    "L": ("M0-1.15L1.15 0 0 1.15-1.15 0Z", "#D55E00"),
    "A": ("M-.9 0a.9 .9 0 0 0 1.8 0a.9 .9 0 0 0-1.8 0", "#009E73"),
}
_ROW, _KEY_HEIGHT, _LETTER = 11, 30, 5.4
_LONGEST_NAME = 28
_LARGEST_MARK = 6.5


def events_on_tree(
    title: str, caption: str, branches: pl.DataFrame, events: pl.DataFrame, width: int
) -> Chart:
    """`branches` has `branch, parent, age`, children first; `events` a branch, type and amount."""
    number = {name: at for at, name in enumerate(branches["branch"])}
    parents = np.array([number.get(name, len(number) - 1) for name in branches["parent"]])
    species = [name[:_LONGEST_NAME] for name in branches["branch"][: (len(number) + 1) // 2]]
    tips, ages = width - 8 - _LETTER * max(map(len, species)), branches["age"].to_numpy()
    x, y = tips - (tips - 24) * ages / ages[-1], _KEY_HEIGHT + _ROW * _heights(parents)
    left = np.append(x[parents[:-1]], 0)
    lines = "".join(
        f"M{left[node]:.1f} {y[parent]:.1f}V{y[node]:.1f}H{x[node]:.1f}"
        for node, parent in enumerate(parents)
    )
    parts = [f'<path d="{lines}" fill="none" stroke="#999"/>']
    parts += [_label(name, tips + 5, y[leaf], 9) for leaf, name in enumerate(species)]
    largest = max(1.0, events[:, 2].to_numpy().max(initial=0))
    for branch, kind, amount in events.iter_rows():
        size, at = _LARGEST_MARK * np.sqrt(amount / largest), number[branch]
        along = left[at] + (x[at] - left[at]) * (list(TYPES).index(kind) + 1) / (len(TYPES) + 1)
        if size > 0.5:
            parts.append(
                _mark(kind, along, y[at], size, f"{TYPES[kind]} on {branch}: {amount:.2f}")
            )
    along = 6.0
    for kind, name in TYPES.items():
        parts += [_mark(kind, along, 10, 4, name), _label(name, along + 8, 10, 11)]
        along += 26 + 6 * len(name)
    height = _KEY_HEIGHT + _ROW * len(species)
    frame = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {frame} font-family="sans-serif">'
    return Chart(title, caption, svg + "".join(parts) + "</svg>")


def _mark(kind: str, x: float, y: float, size: float, hint: str) -> str:
    outline, colour = _MARKS[kind]
    place = f"translate({x:.1f} {y:.1f}) scale({size:.2f})"
    title = f"<title>{escape(hint)}</title>"
    return f'<path d="{outline}" fill="{colour}" transform="{place}">{title}</path>'


def _label(text: str, x: float, y: float, size: int) -> str:
    return f'<text x="{x:.1f}" y="{y + size / 3:.1f}" font-size="{size}">{escape(text)}</text>'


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

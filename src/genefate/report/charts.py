"""One look for every chart, readable without colour vision."""

import io
from collections.abc import Callable

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from genefate.report.page import Chart

# Okabe and Ito's palette.
BLUE, ORANGE, GREEN, RED, SKY, PURPLE, GREY = COLOURS = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#56B4E9",
    "#CC79A7",
    "#777777",
)

_STYLE = {
    "axes.prop_cycle": f"cycler('color', {list(COLOURS)})",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 9,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "genefate",  # the same run gives the same file
    "text.parse_math": False,  # a $ in a user's name is a $
}


def chart(
    title: str, caption: str, draw: Callable[[Axes], object], size: tuple[float, float] = (5, 3.4)
) -> Chart:
    """Call `draw` on fresh axes of `size` inches, and keep the result as SVG."""
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=size, layout="constrained")
        draw(figure.subplots())
        svg = io.StringIO()
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return Chart(title, caption, svg.getvalue()[svg.getvalue().index("<svg") :])

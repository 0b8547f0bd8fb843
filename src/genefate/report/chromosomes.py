"""Classes of genes, and variants, along the chromosomes."""

import polars as pl
from matplotlib.axes import Axes

from genefate.report.charts import BLUE, GREEN, GREY, ORANGE, chart
from genefate.report.page import Chart, Part, Rows, Section
from genefate.run.results import Results

_VARIANTS = "variants"
_LINES = [(BLUE, "-"), (ORANGE, "--"), (GREEN, ":")]
_GAP = 0.03


def chromosome_sections(results: Results) -> list[Section]:
    if "analyses/chromosome_tests" not in results.tables:
        return []
    bins, tests = (
        results.table(f"analyses/{name}") for name in ("along_chromosomes", "chromosome_tests")
    )
    found = {test: (rows["q"] < 0.05) for (test,), rows in tests.group_by("test")}
    meanings = {
        "Kolmogorov-Smirnov": "find two kinds spread differently along a chromosome",
        "dip": "find more than one peak",
    }
    text = " ".join(
        f"{found[test].sum()} of {len(found[test])} {test} tests {meaning}."
        for test, meaning in meanings.items()
        if test in found
    )
    genes, variants = bins.filter(pl.col("kind") != _VARIANTS), bins.filter(kind=_VARIANTS)
    parts: list[Part] = [f"{text} The false discovery rate is held at 5%."]
    if genes.height:
        caption = "Each class against its own mean over all these chromosomes, which is 1."
        parts.append(_along("Genes", caption, genes, "Relative density", relative=True))
    if variants.height:
        caption = "On the chromosomes that the VCF covers."
        parts.append(_along("Variants", caption, variants, "Variants per kb", relative=False))
    caption = "The dip test's p comes from 1,000 uniform samples, so it is never below 0.001."
    parts.append(Rows(tests, caption, "analyses/chromosome_tests.tsv"))
    return [Section("Along the chromosomes", parts)]


def _along(title: str, caption: str, bins: pl.DataFrame, unit: str, *, relative: bool) -> Chart:
    """The chromosomes end to end."""
    lengths = bins.group_by("chromosome", maintain_order=True).agg(length=pl.max("to"))
    spaced = pl.col("length") + _GAP * pl.col("length").max()
    lengths = lengths.with_columns(offset=spaced.cum_sum() - spaced)
    density = 1000 * pl.col("count") / (pl.col("to") - pl.col("from"))
    if relative:
        density /= (1000 * pl.col("count").sum() / lengths["length"].sum()).over("kind")
    points = bins.join(lengths, on="chromosome", maintain_order="left").with_columns(
        x=pl.col("offset") + (pl.col("from") + pl.col("to")) / 2, y=density
    )

    def draw(axes: Axes) -> None:
        kinds = points.partition_by("kind", as_dict=True).items()
        for ((kind,), rows), (colour, style) in zip(kinds, _LINES, strict=False):
            for at, own in enumerate(rows.partition_by("chromosome")):
                axes.plot(
                    own["x"], own["y"], style, color=colour, linewidth=1, label=None if at else kind
                )
        for start in lengths["offset"][1:]:
            axes.axvline(start, color=GREY, linewidth=0.4)
        names = [f"{name}\n{length / 1e6:.2g} Mb" for name, length, _ in lengths.iter_rows()]
        axes.set_xticks(
            lengths["offset"] + lengths["length"] / 2,
            names,
            fontsize=7,
            rotation=90 * (len(names) > 8),
        )
        axes.set(ylabel=unit, ylim=(0, None))
        axes.legend(ncols=3, loc="lower left", bbox_to_anchor=(0, 1))

    return chart(title, caption, draw, (10, 3))

"""The report of `genefate homology`."""

from functools import partial

import polars as pl
from matplotlib.axes import Axes

from genefate.report.charts import BLUE, COLOURS, GREY, chart
from genefate.report.page import Headline, Page, Part, Rows, Section
from genefate.run.results import Results

_MODE_ORDER = ["wgd", "tandem", "proximal", "transposed", "dispersed", "unknown"]
_CLUSTERINGS = {"markov": "Markov clustering", "single_linkage": "single linkage"}
_MOST_VECTOR_DOTS = 3000
_LABELLED_SHARE = 0.015
_SHOWN_PAIRS = 5000


def homology_page(results: Results) -> Page:
    summary = results.summary
    sections = [
        Section("Duplicates", _duplicates(results)),
        Section("Collinear blocks", _blocks(results)),
        Section("Ages", _ages(results)),
        Section("Other species", _species(results)),
        Section("Pairs", _pairs(results)),
        Section("How these were found", _methods(results)),
    ]
    simulated = ["This genome is simulated."] if summary["simulated"] else []
    return Page(
        f"Duplication history of {summary['genome']}",
        "Gene families, how and when their members were copied, and their rates of evolution.",
        [section for section in sections if section.parts],
        [*simulated, *summary["notes"]],
    )


def _duplicates(results: Results) -> list[Part]:
    counts, modes = results.summary["counts"], results.table("analyses/modes")
    figures = {
        "genes": f"{counts['genes']:,}",
        "in a family of two or more": f"{counts['genes_in_families'] / counts['genes']:.0%}",
        "such families": f"{counts['families']:,}",
        "pairs of paralogs": f"{counts['pairs']:,}",
        "collinear blocks": f"{counts['blocks']:,}",
    }
    for name in ("pseudogenes", "domains"):
        if name in results.tables:
            figures[f"genes with {name}"] = f"{results.table(name)['gene'].n_unique():,}"
    sizes = results.table("analyses/family_sizes")
    parts: list[Part] = [
        Headline(figures),
        chart(
            "Family sizes",
            "A gene without a close paralog is a family of one.",
            partial(_draw_sizes, sizes),
        ),
    ]
    if modes.height:
        caption = (
            "A gene counts once, under the first mode that one of its pairs has. wgd is "
            "whole-genome or segmental: the two genes lie in a collinear block."
        )
        parts.append(chart("Genes by mode of duplication", caption, partial(_draw_modes, modes)))
    return parts


def _blocks(results: Results) -> list[Part]:
    name = results.summary["genome"]
    dots = results.table("analyses/dot_plot", pl.col("species") == name).drop_nulls(["x", "y"])
    if dots.is_empty():
        return []
    mirrored = pl.concat([dots, dots.with_columns(x="y", y="x")])
    caption = "Each dot is a pair in a block. Genes are in their order along the chromosomes."
    draw = partial(_draw_dots, mirrored, results.table("analyses/chromosomes"), name, name)
    blocks = results.table("blocks", pl.col("species") == name).drop("species")
    return [
        chart("Dot plot", caption, draw, (7, 7)),
        Rows(_known(blocks), "Largest first.", "blocks.tsv"),
    ]


def _ages(results: Results) -> list[Part]:
    counts, events = results.table("analyses/ks_by_mode"), results.table("analyses/events")
    if counts.is_empty():
        return []
    notes = results.table("analyses/ks_notes").rows()
    blank = ", ".join(f"{pairs:,} ({note})" for note, pairs in notes) or "none"
    caption = (
        "Dispersed pairs are drawn only if one gene is the other's closest paralog. Lines mark the "
        f"peaks of the blocks' Ks. Above 2, most pairs are saturated and left out. "
        f"Pairs without a Ks: {blank}."
    )
    parts: list[Part] = [chart("Ks by mode", caption, partial(_draw_ks, counts, events), (8, 3.6))]
    if events.height:
        caption = (
            "Each peak of the blocks' median Ks is a whole-genome duplication, youngest first. "
            "Above a Ks of about 2 the estimates near saturation, and events there can merge."
        )
        parts.append(Rows(events, caption))
    return parts


def _species(results: Results) -> list[Part]:
    if "analyses/species" not in results.tables:
        return []
    species, chromosomes = results.table("analyses/species"), results.table("analyses/chromosomes")
    parts: list[Part] = [Rows(species, "The closest first. Each gene's are in orthologs.tsv.")]
    for other in species["species"]:
        dots = results.table("analyses/dot_plot", pl.col("species") == other)
        if dots.height:
            draw = partial(_draw_dots, dots, chromosomes, results.summary["genome"], other)
            parts.append(chart(other, "Each dot is a pair in a collinear block.", draw, (5, 5)))
    return parts


def _pairs(results: Results) -> list[Part]:
    pairs = results.table("pairs")
    if pairs.is_empty():
        return []
    shown = ["gene_a", "gene_b", "mode", "event", "identity", "evalue", "ka", "ks", "ka_ks", "note"]
    closest = pairs.sort(-pl.col("similarity"), "evalue", nulls_last=True, maintain_order=True)
    closest = closest.head(_SHOWN_PAIRS).select(shown)
    caption = f"The {closest.height:,} most similar of the {pairs.height:,} pairs in pairs.tsv."
    return [Rows(_known(closest), caption)]


def _methods(results: Results) -> list[Part]:
    settings, given = results.summary["settings"], results.summary["given"]
    search = (
        "DIAMOND --very-sensitive" if settings["search"] == "diamond" else "the built-in search"
    )
    steps = {
        "hits": (
            f"Hits are from your table, to an E-value of {settings['evalue']:g}.",
            f"Hits are from {search} of the proteins, to an E-value of {settings['evalue']:g}.",
        ),
        "families": (
            "Families are from your file.",
            f"Families are from {_CLUSTERINGS[settings['clustering']]} of the hits.",
        ),
        "collinearity": ("Collinear blocks are from your file.", ""),
        "duplicates": ("Modes and rates in your files go before computed ones.", ""),
    }
    given = [*given, "families"] if "orthogroups" in given else given
    if not {"proteins", "coding_sequences", "hits"} & set(given):
        del steps["hits"]
    lines = [own if role in given else computed for role, (own, computed) in steps.items()]
    if "coding_sequences" in given:
        method = "Yang and Nielsen" if settings["kaks"] == "yn00" else "Nei and Gojobori"
        lines.append(f"Ka and Ks are by {method}, on codons placed by a global protein alignment.")
    return [" ".join(filter(None, lines))]


def _known(table: pl.DataFrame) -> pl.DataFrame:
    return table.select(column for column in table if column.count())


def _draw_sizes(sizes: pl.DataFrame, axes: Axes) -> None:
    axes.loglog(sizes["size"], sizes["families"], "o", markersize=4)
    axes.set(xlabel="genes in the family", ylabel="families")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:,g}")
        axis.set_minor_formatter("")


def _draw_modes(modes: pl.DataFrame, axes: Axes) -> None:
    colours = [COLOURS[_MODE_ORDER.index(mode)] for mode in modes["mode"]]
    axes.bar_label(
        axes.barh(modes["mode"], modes["genes"], color=colours), fmt="{:,.0f}", padding=2
    )
    axes.invert_yaxis()
    axes.set_xlabel("genes")


def _draw_ks(counts: pl.DataFrame, events: pl.DataFrame, axes: Axes) -> None:
    heights: dict[float, int] = {}
    for mode, colour in zip(_MODE_ORDER, COLOURS, strict=False):
        bins = counts.filter(mode=mode)
        if bins.height:
            below = [heights.get(start, 0) for start in bins["ks_from"]]
            width = bins["ks_to"] - bins["ks_from"]
            axes.bar(
                bins["ks_from"], bins["pairs"], width, below, align="edge", color=colour, label=mode
            )
            heights |= dict(zip(bins["ks_from"], bins["pairs"] + pl.Series(below), strict=True))
    for event, ks in events.select("event", "median_ks").drop_nulls().iter_rows():
        axes.axvline(ks, color="black", linewidth=0.8, linestyle="--")
        axes.annotate(f" event {event}", (ks, 0.96), xycoords=("data", "axes fraction"))
    axes.set(xlabel="Ks", ylabel="pairs", xlim=(0, None))
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))


def _draw_dots(
    dots: pl.DataFrame, chromosomes: pl.DataFrame, across: str, up: str, axes: Axes
) -> None:
    has_events = dots["event"].count() > 0
    for (event,), rows in dots.sort("event", nulls_last=True).group_by(
        "event", maintain_order=True
    ):
        undated = GREY if has_events else BLUE
        axes.scatter(
            rows["x"],
            rows["y"],
            s=5,
            linewidths=0,
            color=COLOURS[(event - 1) % 6] if event else undated,
            label=f"event {event}" if event else "no event",
            rasterized=dots.height > _MOST_VECTOR_DOTS,
        )
    for axis, species, reach in ((axes.xaxis, across, dots["x"]), (axes.yaxis, up, dots["y"])):
        spans = chromosomes.filter(species=species)
        total = max([*spans["last"], *reach]) + 1
        named = spans.filter(pl.col("last") - pl.col("first") > _LABELLED_SHARE * total)
        labels = [name[:14] for name in named["chromosome"]]
        axis.set_ticks((named["first"] + named["last"]) / 2, labels, fontsize=7)
        axis.set_ticks(spans["last"] + 0.5, minor=True)
        axis.set_label_text(species)
        (axes.set_xlim if axis is axes.xaxis else axes.set_ylim)(0, total)
    axes.grid(which="minor", color="#dddddd", linewidth=0.6)
    axes.tick_params(which="both", length=0)
    axes.tick_params("x", labelrotation=90)
    axes.set_axisbelow(True)
    if has_events:
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=6, markerscale=3)

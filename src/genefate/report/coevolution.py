"""The report of `genefate coevolution`."""

import polars as pl
from matplotlib.axes import Axes

from genefate.report.charts import BLUE, GREY, chart
from genefate.report.page import Headline, Note, Page, Part, Rows, Section
from genefate.report.reconcile import family_parts, tree_notes
from genefate.report.species_tree import events_on_tree
from genefate.run.results import Results

_PAIRS_SHOWN = 5_000
_NULLS = {
    "background": "The p-value asks whether two families share more events than they would if each "
    "kept its own numbers of events, and these fell where all families' events fall, in the parts "
    "of the tree where it is active.",
    "branch-length": "The p-value is that of Chan and others (2013): events fall on branches in "
    "proportion to their length. On real trees some branches are busy in every family, and this "
    "test then calls too many pairs.",
}


def coevolution_page(results: Results) -> Page:
    metrics = results.summary["metrics"]
    sections = [
        Section("Strongest pairs", _pairs(results)),
        Section("Modules", _modules(results)),
        *([Section("Your groups", _groups(results))] if "groups" in results.tables else []),
        Section("How far to trust it", _calibration(results)),
        Section("Shared events", _shared_events(results)),
        Section("Families", family_parts(results)),
    ]
    subtitle = f"{metrics['families']:,} gene families on {metrics['species']:,} species"
    return Page("Co-evolving gene families", subtitle, sections, tree_notes(results))


def _pairs(results: Results) -> list[Part]:
    metrics = results.summary["metrics"]
    figures = {
        "pairs tested": f"{metrics['pairs']:,}",
        "co-evolve, at 5% false discoveries": f"{metrics['discoveries']:,}",
        "modules": f"{metrics['modules']:,}",
        "of all pairs reach p < 0.05": f"{metrics['share_below_0.05']:.1%}",
    }
    pairs = results.table("pairs").head(_PAIRS_SHOWN)
    return [
        Headline(figures),
        "The score ranks pairs by how alike their events and species are, marking down families "
        "that resemble many others. Shared events is the expected number of duplications, "
        "transfers and losses on the same branches. A pair with q below 0.05 shares more than "
        "chance explains, with all pairs accounted for.",
        Rows(pairs, f"The best {pairs.height:,} of the {metrics['pairs_kept']:,} in pairs.tsv."),
    ]


def _modules(results: Results) -> list[Part]:
    if not results.summary["metrics"]["modules"]:
        return ["No pair reaches q < 0.05, so there are no modules."]
    members = (
        results.table("modules").group_by("module").agg(members=pl.col("family").str.join(", "))
    )
    table = results.table("analyses/module_scores").join(members, "module", maintain_order="left")
    caption = (
        "Pairs with q below 0.05 join two modules if most pairs between them reach p < 0.01. The "
        "score and shared events are means over a module's pairs."
    )
    return [Rows(table, caption, "modules.tsv")]


def _groups(results: Results) -> list[Part]:
    caption = (
        "p is for the group as a whole, and one strong pair can carry it. p_every_member is that "
        "of the member that fits the rest least; each member's is in analyses/group_members.tsv."
    )
    return [Rows(results.table("groups"), caption, "groups.tsv")]


def _calibration(results: Results) -> list[Part]:
    table, metrics = results.table("analyses/calibration"), results.summary["metrics"]

    def draw(axes: Axes) -> None:
        axes.loglog(table["p"], table["by_chance"], "--", color=GREY, label="by chance")
        seen = table.filter(pl.col("pairs") > 0)
        axes.loglog(seen["p"], seen["pairs"], ".-", color=BLUE, label="these families")
        axes.set(xlabel="p-value", ylabel="pairs at or below it")
        axes.xaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_major_formatter("{x:,.10g}")
        axes.minorticks_off()
        axes.invert_xaxis()
        axes.legend()

    caption = (
        "Most pairs are unrelated, so the curve should start on or under the dashed line. Where "
        "it rises above, the gap is the pairs that chance does not explain."
    )
    parts: list[Part] = [
        _NULLS[results.summary["options"]["null"]],
        "Shared events suggest a shared function or neighbouring genes. They do not prove it: "
        "families confined to the same few species, or whose trees have the same errors, can "
        "share events too.",
        chart("Calibration", caption, draw, (7, 3.6)),
    ]
    if metrics["pairs"] >= 100 and metrics["share_below_0.05"] > 0.1:
        parts.insert(
            0,
            Note(
                "Over a tenth of all pairs reach p < 0.05. Unless these families were chosen for "
                "being related, the p-values are too small."
            ),
        )
    return parts


def _shared_events(results: Results) -> list[Part]:
    branches, shared = results.table("analyses/branches"), results.table("analyses/shared_events")
    charts = [
        events_on_tree(str(name), "", branches, events.drop("set"), width=345)
        for (name,), events in shared.group_by("set", maintain_order=True)
    ]
    return [
        "The events behind the best pairs and the best modules of four or more. A mark's area "
        "follows the expected number in common; in a module, between two members on average. A "
        "transfer is drawn where it leaves, and its arrival where it lands. For any family's "
        "partners, run genefate query FAMILY on this folder.",
        *charts,
    ]

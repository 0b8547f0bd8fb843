"""The report of `genefate reconcile`."""

import polars as pl

from genefate.report.page import Headline, Page, Part, Rows, Section
from genefate.report.species_tree import events_on_tree
from genefate.run.results import Results

_COLUMNS = {"duplications": "D", "transfers": "T", "losses": "L", "arrivals": "A"}


def reconcile_page(results: Results) -> Page:
    metrics, branches = results.summary["metrics"], results.table("analyses/branches")
    events = branches.rename(_COLUMNS).unpivot(
        list(_COLUMNS.values()), index="branch", variable_name="type"
    )
    names = ("families", "duplications", "transfers", "losses")
    costs = "{:g}, {:g} and {:g}".format(*results.summary["options"]["costs"])
    tree = events_on_tree(
        "Events of all families",
        "A mark's area follows the expected number of events on its branch. A transfer is drawn "
        "where it leaves, and its arrival where it lands. Time runs from left to right.",
        branches,
        events,
        width=900,
    )
    return Page(
        "Duplications, transfers and losses",
        f"{metrics['families']:,} gene families on {metrics['species']:,} species",
        [
            Section(
                "Events",
                [
                    Headline({name: f"{metrics[name]:,.0f}" for name in names}),
                    f"A duplication, a transfer and a loss cost {costs}. Each figure is a mean "
                    "over all of a family's cheapest histories. An error in a gene tree looks like "
                    "an event, most often a transfer, so uncertain trees give too many.",
                    tree,
                ],
            ),
            Section("Families", family_parts(results)),
            Section(
                "Branches",
                [
                    Rows(
                        branches,
                        "An inner branch is named by a species from each side of its split.",
                    )
                ],
            ),
        ],
        tree_notes(results),
    )


def family_parts(results: Results) -> list[Part]:
    caption = "Each family's events by branch are in events.tsv."
    parts: list[Part] = [Rows(results.table("families"), caption, "families.tsv")]
    if results.summary["metrics"]["skipped"]:
        skipped = results.table("skipped").with_columns(pl.col("line").cast(pl.String))
        parts.append(Rows(skipped, "Families that could not be used.", "skipped.tsv"))
    return parts


def tree_notes(results: Results) -> list[str]:
    skipped = results.summary["metrics"]["skipped"]
    left_out = f"{skipped:,} of the families could not be used; the reasons are under Families."
    return [*results.summary["notes"], *([left_out] if skipped else [])]

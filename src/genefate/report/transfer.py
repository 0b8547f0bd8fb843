"""What a report says about borrowing from another species."""

import polars as pl
from matplotlib.axes import Axes

from genefate.report.charts import BLUE, GREY, chart
from genefate.report.learning import why_section, with_interval
from genefate.report.page import Chart, Page, Part, Rows, Section
from genefate.report.study import answer_section, inputs_section, score_chart, study_notes
from genefate.run.results import Results

_NUMBERED_FEATURES = 6
_WAYS = {
    "borrowed score": "its score as it is",
    "borrowed by pooling": "pooling both species' labels",
    "borrowed by filtering": "dropping the labels that it contradicts",
}


def transfer_summary(results: Results, rows: str, positive: str) -> list[str]:
    summary = results.summary
    lines = [_what_was_shared(results, rows)]
    if "metrics" not in summary:
        counts = summary["counts"]
        lines += [
            f"Scored {counts['scored']:,} {rows}: {counts['called']:,} called {positive}, and "
            f"{counts['without_call']:,} too unlike the labelled ones for a call.",
            *(
                f"Note: {note}"
                for note in [*_source_only_notes(results), *summary["genome"]["notes"]]
            ),
        ]
    return lines


def source_only_page(
    results: Results, title: str, rows: str, positive: str, *more: Section
) -> Page:
    """For a run with no labels in the genome that it scored."""
    summary = results.summary
    sections = [
        answer_section(results, rows, positive, score_chart(results, rows, positive)),
        *transfer_sections(results, rows),
        *more,
        why_section(results),
        inputs_section(results),
    ]
    subtitle = f"{summary['genome']['name']}, from the labels of {summary['transfer']['source']}"
    return Page(title, subtitle, sections, _source_only_notes(results))


def transfer_sections(results: Results, rows: str) -> list[Section]:
    """One section, or none if the run did not borrow."""
    if not (transfer := results.summary.get("transfer")):
        return []
    source, shared = transfer["source"], results.table("analyses/shared_features")
    parts: list[Part] = [_what_was_shared(results, rows)]
    parts += [f"In {source}: {note}" for note in transfer["notes"]]
    if relatives := transfer["relatives"]:
        listed = " and ".join(f"the {name} ({count:,} genes)" for name, count in relatives.items())
        parts.append(f"The borrowed score of a gene also draws on {listed} in {source}.")
    if "analyses/members" in results.tables:
        weights = dict(results.table("analyses/members").iter_rows())
        if ways := [f"{way} {weights[name]:.0%}" for name, way in _WAYS.items() if name in weights]:
            parts.append(
                f"Weight in the final model of each way to use {source}, chosen on training "
                f"{rows} alone: {'; '.join(ways)}. Its other members use these scores too."
            )
    if "metrics" in results.summary:
        parts.append(_importances_chart(results, shared, source))
    caption = (
        f"The shared features, with their importance in {source}. A normalised one is a "
        "percentile within each genome; the others are yes or no."
    )
    parts.append(Rows(shared, caption, "analyses/shared_features.tsv"))
    return [Section(f"Borrowed from {source}", parts)]


def _what_was_shared(results: Results, rows: str) -> str:
    transfer = results.summary["transfer"]
    metrics = transfer["source_metrics"]
    return (
        f"Borrowed from {metrics['rows']:,} labelled {rows} of {transfer['source']}, through the "
        f"{transfer['shared_features']:,} of its {transfer['source_features']:,} features that "
        f"both species have. Within {transfer['source']} those give a held-out AUROC of "
        f"{with_interval(metrics, 'auroc')}."
    )


def _source_only_notes(results: Results) -> list[str]:
    name, transfer = results.summary["genome"]["name"], results.summary["transfer"]
    unmeasured = (
        f"{name} has no labels here, so the accuracy of these scores was not measured. Expect it "
        f"to be lower than within {transfer['source']}, and use the scores as a ranking."
    )
    simulated = [f"{transfer['source']} is simulated."] if transfer["simulated"] else []
    return [*study_notes(results), *simulated, unmeasured]


def _importances_chart(results: Results, shared: pl.DataFrame, source: str) -> Chart:
    signed = 100 * pl.col("importance") * pl.col("sign")
    both = shared.select("feature", there=signed).join(
        results.table("importance").select("feature", here=signed), "feature", maintain_order="left"
    )

    def draw(axes: Axes) -> None:
        axes.axhline(0, color=GREY, linewidth=0.8)
        axes.axvline(0, color=GREY, linewidth=0.8)
        axes.plot(both["there"], both["here"], "o", color=BLUE, alpha=0.6, markersize=4)
        for number, (_, *point) in enumerate(both.head(_NUMBERED_FEATURES).iter_rows(), 1):
            axes.annotate(str(number), tuple(point), (3, 3), textcoords="offset points", size=8)
        here = results.summary["genome"]["name"]
        axes.set(xlabel=f"Importance in {source} (%)", ylabel=f"Importance in {here} (%)")

    caption = (
        "Each shared feature, signed by the effect of a high value. Those at the upper right and "
        "lower left act alike in both species. Numbers mark the first rows of the table below."
    )
    return chart("The two species compared", caption, draw, (6, 4))

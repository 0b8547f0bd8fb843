"""The report of `genefate simulate`."""

from genefate.report.page import Headline, Page, Part, Rows, Section
from genefate.run.results import Results


def simulate_page(results: Results) -> Page:
    truth, options = results.table("truth"), results.summary["options"]
    names = ("genes", "duplications", "transfers", "losses")
    parts: list[Part] = [
        Headline({f"{name} in a family": f"{truth[name].to_numpy().mean():.1f}" for name in names}),
        f"An event in one family also hit each other one of its group with chance "
        f"{options['coupling']:g}. The species tree was scaled to {options['height']:g} million "
        "years. Each group drew its own rates, and was drawn again if a family died out.",
        Rows(
            truth,
            "Rates are per gene and million years. Events include those of lost genes.",
            "truth.tsv",
        ),
    ]
    subtitle = f"{options['groups']:,} groups of {options['group_size']:,}"
    sections = [Section("Families", parts)]
    return Page("Simulated gene families", subtitle, sections, results.summary["notes"])

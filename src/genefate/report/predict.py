"""The report of `genefate predict` on a table."""

from genefate.report.page import Headline, Page, Rows, Section
from genefate.run.results import Results


def predict_page(results: Results) -> Page:
    target, counts = results.summary["target"], results.summary["counts"]
    notes = []
    if counts["in_training"]:
        notes.append(
            f"The model was trained on {counts['in_training']:,} of these ids (see in_training), "
            "so their scores look better than they are. The training run has honest ones."
        )
    trust = (
        "Accuracy was measured when the model was trained, and is in that run's report. It holds "
        "for rows like the labelled ones, with features made in the same way and the same units."
    )
    source = f"By a model trained on {target['table']}" if target["table"] else "By a saved model"
    sections = [predictions_section(results), Section("How far to trust it", [trust])]
    return Page("Predictions", source, sections, notes)


def predictions_section(results: Results, caption: str = "") -> Section:
    target, counts = results.summary["target"], results.summary["counts"]
    figures = {"rows scored": f"{counts['scored']:,}"}
    if "called" in counts:
        positive = positive_name(results)
        figures[f"called {positive}"] = f"{counts['called']:,}"
        meaning = f"A score is the chance of being {positive}, among rows like the labelled ones."
    else:
        meaning = f"A score is the predicted {target['label']}."
    figures["too unlike the labelled rows to judge"] = f"{counts['without_call']:,}"
    rows = Rows(results.predictions, f"{meaning} {caption}".strip(), "predictions.tsv")
    return Section("Predictions", [Headline(figures), rows])


def positive_name(results: Results) -> str:
    name = results.summary["target"].get("positive")
    return (
        name if name and name[0].isalpha() and name.lower() not in ("true", "yes") else "positive"
    )


def counts_line(results: Results) -> str:
    counts = results.summary["counts"]
    called = f"{counts['called']:,} called {positive_name(results)}, " if "called" in counts else ""
    unlike = f"{counts['without_call']:,} too unlike the labelled rows to judge"
    return f"Scored {counts['scored']:,} rows: {called}{unlike}."

"""The report of `genefate train`."""

from genefate.report.learning import headline_figures, trust_section, why_section
from genefate.report.page import Page, Section
from genefate.report.predict import counts_line, positive_name, predictions_section
from genefate.report.protocols import analysis_tables
from genefate.run.results import Results

_FEATURE_TABLES = {
    "feature_tests": "Each feature alone against the label, with rows taken as independent. The "
    "effect is an odds ratio (Fisher), z over the root of the rows (Wilcoxon) or a correlation "
    "(Spearman); q and holm are corrected for the number of features.",
    "class_tests": "Each feature across all classes, then Dunn's test of each pair of classes.",
    "odd_columns": "Columns that need a look.",
}


def train_page(results: Results) -> Page:
    summary = results.summary
    target, recipe = summary["target"], summary["options"]["recipe"]
    aim = (
        f"{target['positive']} against {target['negative']}"
        if "positive" in target
        else "a quantity"
    )
    subtitle = f"{target['label']}: {aim}. Recipe {recipe['name']}, learner {recipe['learner']}."
    features = [*summary["column_notes"], *analysis_tables(results, _FEATURE_TABLES)]
    sections = [
        predictions_section(results, "A labelled row is scored by models that never saw it."),
        trust_section(results, positive=positive_name(results)),
        why_section(results),
        Section("The features", features),
    ]
    return Page(f"A model of {target['table']}", subtitle, sections)


def train_summary(results: Results) -> list[str]:
    """The lines that close the command."""
    summary = results.summary
    metrics = summary["metrics"]
    name = "auroc" if "auroc" in metrics else "spearman"
    figures = headline_figures(metrics)
    single = metrics["best_single_feature"]
    figures["Best single feature"] = f"{single[name] or 0:.2f} ({single['feature']})"
    if "test" in metrics:
        on_test = next(iter(headline_figures(metrics["test"]).values()))
        figures[f"On {metrics['test']['rows']:,} test rows"] = on_test
    return [
        f"Held out in {metrics['folds']} folds of {metrics['rows']:,} labelled rows:",
        *(f"  {what}: {figure}" for what, figure in figures.items()),
        counts_line(results),
        *(f"Note: {note}" for note in [*summary["training_notes"], *summary["column_notes"]]),
    ]

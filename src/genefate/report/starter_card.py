"""A starter model's card in words. Imports nothing heavy, as `query` must be quick."""

from typing import Any

Summary = dict[str, Any]


def source_sentences(summary: Summary) -> list[str]:
    card = summary["starter"]
    used = " and ".join(card["used"])
    sentences = [f"These scores come from the starter model, which learned from {used}."]
    if adapted := card.get("adapted"):
        sentences.append(f"It was adapted to your {adapted['rows']:,} labels.")
    sentences += [
        f"This genome looks like {one['species']}, so what the model learned there is left out."
        for one in card["training"]
        if one["species"] not in card["used"]
    ]
    return sentences


def claim_sentences(summary: Summary) -> list[str]:
    """The only accuracy that such a run may claim."""
    card = summary["starter"]
    tests = "; ".join(
        f"trained on {test['trained_on']} alone and tested on {test['tested_on']}, "
        f"{auroc_words(test)}"
        for test in card["tests"]
    )
    sentences = [
        f"With the kinds of evidence in this run ({', '.join(card['evidence'])}): {tests}."
    ]
    if metrics := summary.get("metrics"):
        sentences.append(
            f"On your labels, with their families held out: {auroc_words(metrics)}. Before "
            f"adapting it was {card['adapted']['auroc_before']:.2f}."
        )
    elif "adapted" in card:
        sentences.append("Your labels are too few, in one class or both, to measure an accuracy.")
    else:
        sentences.append("No labels were given, so this run measured no accuracy.")
    return [*sentences, "Use the scores as a ranking; they are not chances in your species."]


def distance_sentences(summary: Summary) -> list[str]:
    card, name = summary["starter"], summary["genome"]["name"]
    used = " and ".join(card["used"])
    if card["far"] is None:
        return [
            f"How far {name} is from {used} could not be judged from these files. Beyond the "
            "species' own kingdom, the card's accuracy is untested."
        ]
    if not card["far"]:
        return []
    nearest, share = max(card["close_proteins"].items(), key=lambda item: item[1])
    tested = [
        test["close_proteins"] for test in card["tests"] if test["close_proteins"] is not None
    ]
    beside = (
        f"In the card's tests that share was {' and '.join(f'{one:.0%}' for one in tested)}."
        if tested
        else "The card's tests were between two flowering plants, so expect a lower accuracy."
    )
    return [
        f"{name} is far from {used}: only {share:.0%} of its proteins have a close relative in "
        f"{nearest}. {beside}"
    ]


def auroc_words(metrics: dict[str, Any]) -> str:
    low, high = metrics["auroc_interval"]
    return f"AUROC {metrics['auroc']:.2f} ({low:.2f} to {high:.2f})"

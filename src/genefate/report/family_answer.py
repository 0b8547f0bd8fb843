"""One family's partners, and the events that it shares with them."""

import difflib

import numpy as np
import polars as pl

from genefate.coevolution.events import CHANCES_FILE, TYPES, Events
from genefate.report.answer import Answer
from genefate.run.errors import InputError, some
from genefate.run.results import Results

_PARTNERS_EXPLAINED = 10
_EVENTS_NAMED = 5


def family_answer(results: Results, name: str) -> Answer:
    families = results.table("families")
    names = families["family"].to_list()
    numbers = {family.casefold(): at for at, family in enumerate(names)}
    numbers |= {family: at for at, family in enumerate(names)}
    number = numbers.get(name.strip(), numbers.get(name.strip().casefold()))
    if number is None:
        return _unknown(results, name, names)
    name, own = names[number], families.row(number, named=True)
    a, b = pl.col("family_a"), pl.col("family_b")
    partners = results.table("pairs", (a == name) | (b == name)).select(
        pl.when(a == name).then(b).otherwise(a).alias("partner"), "score", "shared_events", "p", "q"
    )
    events = _events(results, names)
    shared = [
        events.shared([number, numbers[partner]]).select(pl.lit(partner).alias("partner"), "*")
        for partner in partners["partner"][:_PARTNERS_EXPLAINED]
    ]
    reasons = [*map(_in_words, shared), *[None] * (partners.height - len(shared))]
    found = partners.filter(pl.col("q") < 0.05)["partner"]
    paragraphs = [
        f"It co-evolves with {some(found, 10)} (q < 0.05)."
        if len(found)
        else "No partner reaches q < 0.05.",
        f"It has {own['duplications']:.1f} duplications, {own['transfers']:.1f} transfers and "
        f"{own['losses']:.1f} losses.",
    ]
    modules = results.table("modules")
    for module in modules.filter(family=name)["module"]:
        others = modules.filter(pl.col("family") != name, module=module)["family"]
        paragraphs.append(f"It is in module {module}, with {some(others, 20)}.")
    tables = {}
    if shared:
        tables["Partners"] = partners.with_columns(reasons=pl.Series(reasons, dtype=pl.String))
        tables["Shared events"] = pl.concat(shared)
    return Answer(f"Family {name}", paragraphs, tables)


def _unknown(results: Results, name: str, names: list[str]) -> Answer:
    skipped = results.table("skipped", pl.col("family").str.to_lowercase() == name.lower())
    if skipped.height:
        why = f"It could not be used: {skipped['problem'][0]}. {skipped['remedy'][0]}."
    else:
        # Sorting brings similar names together, which spares comparing with them all.
        ordered = sorted(names, key=str.casefold)
        at = int(np.searchsorted([family.casefold() for family in ordered], name.casefold()))
        near = difflib.get_close_matches(name, ordered[max(0, at - 500) : at + 500])
        why = f"There is no such family in these results. They have {some(near or names[:3])}."
    return Answer(f"Family {name}", [why])


def _events(results: Results, families: list[str]) -> Events:
    path = results.folder / CHANCES_FILE
    try:
        records = np.load(path, mmap_mode="r", allow_pickle=False)
    except (OSError, ValueError, EOFError) as error:
        remedy = "Run the command that wrote it again"
        raise InputError("the file is missing or was changed", remedy, path=path) from error
    return Events(families, results.table("analyses/branches")["branch"].to_list(), records)


def _in_words(shared: pl.DataFrame) -> str:
    rows = shared.head(_EVENTS_NAMED).rows()
    return ", ".join(f"{TYPES[kind]} on {branch} ({n:.2g})" for _, branch, kind, n in rows)

"""The parts that every report is built from. All text is escaped when the page is written."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import jinja2
import polars as pl
from markupsafe import Markup

from genefate.run.results import REPORT, Draft

MOST_ROWS = 20_000


@dataclass(frozen=True)
class Note:
    """Something that changes how the results should be read."""

    text: str


@dataclass(frozen=True)
class Link:
    """To another file, by its path from the results folder."""

    text: str
    path: str


@dataclass(frozen=True)
class Headline:
    """A few key figures: each value under what it measures."""

    figures: Mapping[str, str]


@dataclass(frozen=True)
class Chart:
    """A drawing made by `report.charts.chart`."""

    title: str
    caption: str
    svg: str


@dataclass(frozen=True)
class Rows:
    """A table that can be searched and sorted. Past `MOST_ROWS` it points to its `file`."""

    table: pl.DataFrame
    caption: str = ""
    file: str = ""

    @property
    def data(self) -> Markup:
        rows = [[_cell(value) for value in row] for row in self.table.head(MOST_ROWS).iter_rows()]
        content = {"columns": self.table.columns, "rows": rows}
        return jinja2.utils.htmlsafe_json_dumps(content, json.dumps, separators=(",", ":"))


Part = str | Note | Link | Headline | Chart | Rows


@dataclass(frozen=True)
class Section:
    """A heading over paragraphs (plain strings) and other parts."""

    title: str
    parts: Sequence[Part]


@dataclass(frozen=True)
class Page:
    """The answer first, then how far to trust it, then why."""

    title: str
    subtitle: str
    sections: Sequence[Section]
    notes: Sequence[str] = field(default_factory=list)


def write_report(results: Draft, page: Page) -> None:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("genefate.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters["kind"] = lambda part: type(part).__name__
    html = templates.get_template("page.html").render(
        page=page, summary=results.summary, most_rows=MOST_ROWS
    )
    results.path(REPORT).write_text(html, encoding="utf-8")


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return float(f"{value:.4g}") if math.isfinite(value) else None
    return value

import shutil

import polars as pl
import pytest
from playwright.sync_api import sync_playwright

from genefate.report.charts import chart
from genefate.report.page import Page, Rows, Section, write_report
from genefate.run.results import results_folder

HOSTILE = "</script><img src=x onerror=alert(1)> $x$ & <b>"


@pytest.fixture(scope="module")
def visit():
    """Open a report in Chromium, and fail on any console error, dialog or network request."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    faults = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)

        def open_report(path):
            page = browser.new_page()
            page.on("pageerror", faults.append)
            page.on("dialog", faults.append)
            page.on("console", lambda message: message.type == "error" and faults.append(message))
            page.on(
                "request", lambda request: request.url == path.as_uri() or faults.append(request)
            )
            page.goto(path.as_uri())
            assert faults == []
            return page

        yield open_report
    assert faults == []


def test_genes_can_be_searched_and_sorted(visit, example_redundancy):
    page = visit(example_redundancy.report)
    assert "simulated" in page.locator(".note").first.inner_text()
    table, called = page.locator(".rows").first, example_redundancy.predictions.drop_nulls("call")
    gene = called["gene_a"][-1]
    table.get_by_role("searchbox").fill(gene.lower())
    scores = (
        called.filter((pl.col("gene_a") == gene) | (pl.col("gene_b") == gene))["score"]
        .round(3)
        .to_list()
    )
    assert list(map(float, table.locator("tbody td:nth-child(3)").all_inner_texts())) == scores
    table.get_by_role("searchbox").fill("")
    table.get_by_role("button", name="gene_a").click()
    assert table.locator("tbody td").first.inner_text().startswith(called["gene_a"].min())


def test_a_figure_saves_as_svg(visit, example_redundancy):
    page = visit(example_redundancy.report)
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as SVG").first.click()
    assert download.value.path().read_text().startswith("<svg")


def test_users_text_stays_text(visit, tmp_path):
    parts = [
        HOSTILE,
        Rows(pl.DataFrame({HOSTILE: [HOSTILE]})),
        chart("t", "c", lambda axes: axes.set_xlabel(HOSTILE)),
    ]
    with results_folder(tmp_path / "out", command="test", options={}) as draft:
        write_report(draft, Page(HOSTILE, "", [Section("s", parts)]))
    page = visit(draft.report)
    assert page.locator("img, b").count() == 0
    assert page.locator("body").text_content().count(HOSTILE) == 5

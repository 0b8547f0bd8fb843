"""The closing summary of a study."""

from typing import TYPE_CHECKING

from genefate.cli.common import say

if TYPE_CHECKING:
    from genefate import Results


def say_study(results: "Results", rows: str, positive: str) -> None:
    from genefate.report.study import study_summary

    say(*study_summary(results, rows, positive))
    say(f"Report: {results.report}", f"Next: genefate query GENE {results.folder}")

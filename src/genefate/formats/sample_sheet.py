"""Sample sheets: the condition of each column of an expression table."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from genefate.formats.table import MISSING, Table, first_true, name_key
from genefate.formats.tabular import read_table
from genefate.run.errors import some

_SAMPLE_HEADINGS = ["sample", "sample_id", "sample_name", "run"]
_CONDITION_HEADINGS = ["condition", "treatment", "group", "stage", "tissue", "genotype"]
_CONTROL_WORDS = ["control", "ctrl", "mock", "untreated", "wildtype", "wt"]


@dataclass(frozen=True)
class Design:
    """Each sample's condition, and the control of each condition that has one."""

    conditions: list[str]
    controls: dict[str, str]
    control_is_assumed: bool = False


def read_sample_sheet(
    path: Path, samples: Sequence[str], condition: str | None = None, control: str | None = None
) -> Design:
    """For `samples` in their order. `condition` names the column, and `control` one of its values.

    Without `control`, a column of that name gives each row's; or else it is the condition with a
    name such as mock, or the first.
    """
    expected = [*_SAMPLE_HEADINGS, *_CONDITION_HEADINGS, *([condition] if condition else [])]
    table = read_table(path, expected=expected)
    sample_column, rows = _sample_rows(table, samples)
    cells = table.text(_condition_column(table, sample_column, condition))
    if (row := first_true(cells.str.to_lowercase().is_in(set(MISSING) - {"none"}))) is not None:
        raise table.error("the sample has no condition", "Give it one", row)
    spellings = {cell.casefold(): cell for cell in reversed(cells.to_list())}
    listed = [spellings[cell.casefold()] for cell in cells]
    if len(spellings) < 2:
        raise table.error(f"every sample is {listed[0]!r}", "Give two conditions or more")

    def spelled(name: str, row: int | None = None) -> str:
        if name.casefold() not in spellings:
            remedy = f"Choose from {some(dict.fromkeys(listed), 12)}"
            raise table.error(f"the control {name!r} is not a condition", remedy, row)
        return spellings[name.casefold()]

    named = [name for name in dict.fromkeys(listed) if name_key(name) in _CONTROL_WORDS]
    if control is None and (column := table.find("control")) is not None:
        given = enumerate(table.text(column))
        controls = {listed[at]: spelled(c, at) for at, c in given if c.lower() not in MISSING}
        is_assumed = False
    else:
        controls = dict.fromkeys(listed, spelled(control or [*named, *listed][0]))
        is_assumed = control is None and len(named) != 1
    controls = {name: other for name, other in controls.items() if name != other}
    if not controls:
        raise table.error("no condition has a control", "Name each one's in the control column")
    return Design([listed[row] for row in rows], controls, is_assumed)


def _sample_rows(table: Table, samples: Sequence[str]) -> tuple[int, list[int]]:
    """The column that names the samples, and each sample's row."""
    wanted = {sample.casefold(): sample for sample in samples}
    columns = [[cell.casefold() for cell in table.text(at)] for at in range(len(table.names))]
    column = max(range(len(columns)), key=lambda at: len(wanted.keys() & columns[at]))
    rows: dict[str, int] = {}
    for row, name in enumerate(columns[column]):
        if name in wanted and rows.setdefault(name, row) != row:
            raise table.error(f"sample {wanted[name]!r} is listed twice", "Keep one row", row)
    absent = [sample for key, sample in wanted.items() if key not in rows]
    extra = [row for row, name in enumerate(columns[column]) if name not in wanted]
    if absent or extra:
        strangers = some(table.text(column).gather(extra))
        faults = [f"it lacks the table's {some(absent)}"] * bool(absent)
        faults += [f"it lists {strangers}, which the table lacks"] * bool(extra)
        raise table.error(
            f"the sample sheet does not fit its expression table: {', and '.join(faults)}",
            "Give one row for each column of the table, under the same name",
            extra[0] if extra else None,
        )
    return column, [rows[sample.casefold()] for sample in samples]


def _condition_column(table: Table, samples: int, heading: str | None) -> int:
    if heading is not None:
        return table.require(heading)
    if (named := table.find(*_CONDITION_HEADINGS)) is not None:
        return named
    if table.has_header or len(table.names) != 2:
        remedy = 'Head one column condition, or name it in the manifest: condition = "heading"'
        raise table.error(f"no column of {some(table.names)} is known as the condition", remedy)
    return 1 - samples

"""Tables with one edge a row: CSV files and DataFrames."""

import csv
import io
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from edgemark.errors import InputError, listed
from edgemark.graph.edges import Edge, as_edge
from edgemark.io.documents import text_of
from edgemark.results.tables import name_in_cell

MATRIX_REFUSAL = (
    "A matrix is not accepted, since programs disagree on whether its rows or its columns are the causes."
)

# An edge and where it was found, for messages.
Located = tuple[str, Edge]


def edges_in_file(path: Path) -> list[Located]:
    """The edges under the header, which may follow a title and use commas, tabs or semicolons."""
    text = text_of(path)
    for delimiter in ",\t;":
        if not any(_places(cells, where) for where, cells in _rows(text, delimiter, path, strict=False)):
            continue
        # Strictly now, since an unclosed quote would otherwise swallow the edges after it.
        rows = _rows(text, delimiter, path, strict=True)
        for where, header in rows:
            if places := _places(header, where):
                return [_edge(cells, places, len(header), where) for where, cells in rows]
    raise _no_header(str(path), text.strip().split("\n")[0][:60].split(","))


def edges_in_frame(table: pd.DataFrame) -> list[Located]:
    header = [str(column) for column in table.columns]
    if not (places := _places(header, "The edge table")):
        raise _no_header("The edge table", header)
    found = []
    for label, *cells in table.iloc[:, places].itertuples(name=None):
        where = f"The edge table, row {label}"
        if any(pd.isna(cell) or cell == "" for cell in cells):
            raise InputError(
                f'{where}: a source, mark or target is missing. If a variable is called "NA", pass the '
                "file's path, or read it with keep_default_na=False."
            )
        found.append((where, as_edge(cells, where)))
    return found


def _rows(text: str, delimiter: str, path: Path, *, strict: bool) -> Iterator[tuple[str, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield f"{path}, line {reader.line_num}", cells
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: not CSV ({error}). Check the quotes.") from None


def _places(header: Sequence[str], where: str) -> list[int] | None:
    """The positions of source, mark (if there is one) and target; None if this is no header."""
    titles = [title.strip().casefold() for title in header]
    if "source" not in titles or "target" not in titles:
        return None
    wanted = [title for title in ("source", "mark", "target") if title in titles]
    if repeated := [title for title in wanted if titles.count(title) > 1]:
        raise InputError(f"{where}: the header repeats {listed(repeated)}. Keep one such column.")
    return [titles.index(title) for title in wanted]


def _edge(cells: list[str], places: list[int], width: int, where: str) -> Located:
    if any(cell.strip() for cell in cells[width:]):
        raise InputError(
            f"{where}: expected {width} cells, found {len(cells)}. Quote any name that holds the separator."
        )
    parts = [name_in_cell(cells[place]) if place < len(cells) else "" for place in places]
    if not all(parts):
        raise InputError(f"{where}: a source, mark or target is missing from {listed(cells)}. Fill it in.")
    return where, as_edge(parts, where)


def _no_header(where: str, found: Sequence[str]) -> InputError:
    return InputError(
        f'{where}: expected the columns "source", "target" and optionally "mark", found {listed(found)}. '
        f"Give one edge a row under that header. {MATRIX_REFUSAL}"
    )

"""Reads a table that a course system exported or a spreadsheet saved."""

from __future__ import annotations

import csv
import io
import math
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from nimatron._core import InvalidArgument

from ._text import read

_MOST_TITLE_ROWS = 20
_INVISIBLE = re.compile("[\u200b\u2060\ufeff]")


def heading_key(text: str) -> str:
    """A heading without its case and spacing."""
    return re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFKC", text).casefold()).strip()


@dataclass(frozen=True)
class Row:
    """One line of a table."""

    place: str
    """`FILE, line N`, for messages."""
    cells: list[str]
    keys: list[str]

    def get(self, *headings: str) -> str:
        """The cell under the first of these headings that the table has, or nothing."""
        return next((self.cells[self.keys.index(each)] for each in headings if each in self.keys), "")

    def check_width(self) -> None:
        """Refuse a line whose cells may stand under the wrong headings."""
        if any(self.cells[len(self.keys) :]):
            raise InvalidArgument(
                f"{self.place} has more cells than headings: put text with a comma in quotes"
            )


@dataclass(frozen=True)
class Spreadsheet:
    """The headings, and the rows below them that are not blank."""

    path: Path
    headings: list[str]
    keys: list[str]
    rows: list[Row]


def read_text(path: Path, what: str) -> str:
    """The text of a table, which a workbook is not."""
    text = read(path, what)
    if text.startswith(("PK\x03\x04", "ÐÏ\x11à")):
        raise InvalidArgument(f"the {what} {path} is a workbook: save it as CSV")
    return _INVISIBLE.sub("", text)


def read_spreadsheet(path: Path, what: str, is_header: Callable[[list[str]], bool]) -> Spreadsheet | None:
    """The table under the first line whose heading keys pass the test, with any common separator."""
    text = read_text(path, what)
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # a cell may hold a whole typed essay
    found = []
    for separator in ",;\t|":
        lines = _lines(text, separator)
        for _, (line, headings) in zip(range(_MOST_TITLE_ROWS), lines, strict=False):
            if is_header(keys := [heading_key(each) for each in headings]):
                found.append((-len(keys), line, headings, keys, lines))
                break
    if not found:
        return None
    _, _, headings, keys, lines = min(found, key=lambda each: each[:2])
    rows = [
        Row(f"{path}, line {line}", cells + [""] * (len(keys) - len(cells)), keys)
        for line, cells in lines
        if cells != headings
    ]
    return Spreadsheet(path, headings, keys, rows)


def _lines(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text.replace("\0", "")), delimiter=separator, skipinitialspace=True)
    for fields in reader:
        # The apostrophe is how `cell` keeps text from being a formula.
        cells = [re.sub(r"^'(?=[-=+@])", "", field.strip()) for field in fields]
        if any(map(str.isalnum, "".join(cells))):  # not a blank line, nor a rule drawn under the headings
            yield reader.line_num, cells


def figure(text: str) -> float:
    """A number with a decimal point or comma, or else NaN."""
    text = unicodedata.normalize("NFKC", text).strip()
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+\.\d+", text):
        text = text.replace(",", "")
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan

"""`overrides.csv`: the teacher's own scores, comments, extensions and times, which no run changes."""

from __future__ import annotations

import csv
import dataclasses
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from nimatron._core import InvalidArgument

from .._names import name_key, near_miss, spellings
from .._spreadsheet import Row, Spreadsheet, figure, read_spreadsheet, read_text
from .._submissions.naming import read_upload
from .._table import nearest
from .._text import cell, clean, listed, number, replacing
from .._times import read_time
from .marks import Marks

_COLUMNS = ("name", "score", "comment", "deadline", "handed_in")
_SYNONYMS = {
    "student": "name",
    **dict.fromkeys(("mark", "grade", "points"), "score"),
    **dict.fromkeys(("comments", "feedback"), "comment"),
    "extension": "deadline",
    "handed in": "handed_in",
}


@dataclass(frozen=True)
class Override:
    """What the teacher says of one student."""

    name: str = ""
    score: float | None = None
    comment: str = ""
    deadline: datetime | None = None
    handed_in: datetime | None = None


_Key = tuple[str, str | None]


def _meanings(name: str) -> set[_Key]:
    """What a teacher's name may be: a submission's or a login, an upload since replaced, or a person's."""
    upload = read_upload(name)
    keys: set[_Key] = {("name", name.casefold()), ("person", name_key(name))}
    return keys | {("upload", upload.student)} if upload else keys


def _keys(marks: Marks) -> set[_Key]:
    """The `_meanings` that name a submission."""
    own = [("name", each.casefold()) for each in (marks.name, marks.login) if each]
    return {*own, ("upload", marks.student), *(("person", each) for each in spellings(marks.person))}


class Overrides:
    """The file in a results folder."""

    def __init__(self, out: Path, points: float) -> None:
        self._path, self._points = out / "overrides.csv", points
        self._load()
        self._inherited: dict[tuple[str, float | None], str] = {}
        """The lines that were written for another assignment, and the work that each score was for."""

    def _load(self) -> None:
        self._table = self._read()
        self._rows = [self._override(row) for row in self._table.rows]
        self._lines_by_key = defaultdict[_Key, list[int]](list)
        for line, row in enumerate(self._rows):
            for key in _meanings(row.name):
                self._lines_by_key[key].append(line)

    def _lines(self, marks: Marks) -> list[int]:
        """Those that name a submission."""
        return sorted({line for key in _keys(marks) for line in self._lines_by_key.get(key, ())})

    def inherit(self, foreign: Iterable[Marks]) -> None:
        """Note the lines that apply to another assignment's results, before those are replaced."""
        for marks in foreign if self._rows else ():
            if (said := self.of(marks)).name:
                self._inherited[said.name, marks.override] = marks.overridden_work

    def recall(self, marks: Marks) -> Marks:
        """The marks, knowing which work of another assignment their score was set on."""
        said = self.of(marks)
        work = "" if marks.overridden_work else self._inherited.get((said.name, said.score))
        return dataclasses.replace(marks, override=said.score, overridden_work=work) if work else marks

    def of(self, marks: Marks) -> Override:
        """All that is said of a submission. A later line overrules an earlier one."""
        said = {
            key: value
            for line in self._lines(marks)
            for key, value in vars(self._rows[line]).items()
            if value not in (None, "")
        }
        return Override(**said)

    def warnings(self, everyone: Iterable[Marks]) -> list[str]:
        """About each line that names nobody or more than one, or may be another assignment's."""
        named: list[list[str]] = [[] for _ in self._rows]
        for marks in everyone if self._rows else ():
            for line in self._lines(marks):
                named[line].append(marks.name)
        inherited = [
            f"{self._path} has lines for {listed([name for name, _ in self._inherited])} from before the "
            "title, parts or points changed. If this is another assignment, give it its own --out."
        ]
        return inherited * bool(self._inherited) + [
            f"{line.place}: {row.name} names {' and '.join(names) or 'no submission'}."
            + " Use a submission's own name." * bool(names)
            for line, row, names in zip(self._table.rows, self._rows, named, strict=True)
            if len(names) != 1
        ]

    def set(self, changes: list[tuple[str, str, str]], everyone: list[Marks]) -> None:
        """Put each text under a column for a name, and save the file. Empty text takes an entry back."""
        table = self._table
        for name, column, text in changes:
            marks = named(name, everyone)
            if column == "score":
                self._score(text, "--override")
            if column not in table.keys:
                table.keys.append(column)
                table.headings.append(column)
            keys = _keys(marks)
            own = [line for line in table.rows if keys & _meanings(line.get("name"))]
            if not own:
                own = [Row("", [marks.name * (key == "name") for key in table.keys], table.keys)]
                table.rows.extend(own)
            for line in table.rows:
                line.cells.extend([""] * (len(table.keys) - len(line.cells)))
            for line in own:
                line.cells[table.keys.index(column)] = text * (line is own[-1])
        self._write()
        self._load()

    def start(self) -> None:
        """Leave a file with the headings, for the teacher to fill in."""
        if not self._path.exists():
            self._write()

    def _write(self) -> None:
        with replacing(self._path, "utf-8-sig") as file:
            lines = [self._table.headings, *(row.cells for row in self._table.rows)]
            csv.writer(file).writerows([cell(text) for text in line] for line in lines)

    def _read(self) -> Spreadsheet:
        path = self._path
        if not path.exists() or not read_text(path, "overrides").strip():
            return Spreadsheet(path, list(_COLUMNS), list(_COLUMNS), [])
        table = read_spreadsheet(path, "overrides", lambda keys: bool({"name", "student"} & set(keys)))
        if not table:
            raise InvalidArgument(f"{path} needs a line of headings: {','.join(_COLUMNS)}")
        # A synonym counts only where the column itself is missing.
        table.keys[:] = [
            key if _SYNONYMS.get(key) in table.keys else _SYNONYMS.get(key, key) for key in table.keys
        ]
        # Other columns are the teacher's own, so a slip in a heading would drop its scores unseen.
        for column in _COLUMNS:
            if slip := near_miss(column, table.keys):
                raise InvalidArgument(f"{path} has a column {slip}, which is not read: name it {column}")
        if not set(table.keys) & set(_COLUMNS[1:]):
            raise InvalidArgument(f"{path} needs one of the columns {', '.join(_COLUMNS[1:])}")
        return table

    def _override(self, row: Row) -> Override:
        if not row.get("name"):
            raise InvalidArgument(f"{row.place} has no name")
        row.check_width()
        try:
            times = [read_time(text) if (text := row.get(key)) else None for key in _COLUMNS[3:]]
        except ValueError as error:
            raise InvalidArgument(f"{row.place}: {error}") from None
        score = self._score(row.get("score"), row.place)
        return Override(row.get("name"), score, clean(row.get("comment")), *times)

    def _score(self, text: str, place: str) -> float | None:
        if not text.strip():
            return None
        given, _, out_of = re.sub(r"\s*%$", "/100", text.strip()).partition("/")
        score = figure(given) * (self._points / (figure(out_of) or float("nan")) if out_of else 1)
        if not 0 <= score <= self._points:
            raise InvalidArgument(
                f"{place}: a score is a number from 0 to {number(self._points)}, not {text}"
            )
        return round(score, 2)


def with_override(marks: Marks, said: Override) -> Marks:
    """The marks with the teacher's score and comment. A score is for the work that it was set on."""
    newest = marks.attempts[-1].work
    work = marks.overridden_work if said.score == marks.override and marks.overridden_work else newest
    doubts = []
    if said.score is not None and newest not in ("", work):
        doubts = [
            "Other work has come in since you set this score. Change the score, remove it or confirm it."
        ]
    return dataclasses.replace(
        marks,
        override=said.score,
        overridden_work=work * (said.score is not None),
        comment=said.comment,
        term_doubts=marks.term_doubts if said.score is None else doubts,
    )


def named(name: str, everyone: list[Marks]) -> Marks:
    """The one submission that the teacher means by a name."""
    meanings = _meanings(name)
    surest = meanings - {("person", name_key(name))}
    found = [marks for marks in everyone if meanings & _keys(marks)]
    found = [marks for marks in found if surest & _keys(marks)] or found
    if not found:
        known = [each for marks in everyone for each in (marks.name, marks.person, marks.login) if each]
        raise InvalidArgument(f"no submission is named {name}; the nearest is {nearest(name, known)}")
    if len(found) > 1:
        raise InvalidArgument(f"{name} could be {' or '.join(marks.name for marks in found)}")
    return found[0]

"""Fills a column of a Canvas gradebook export, for importing back."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from nimatron import InvalidArgument

from ._assignment import Assignment
from ._marks import Marks
from ._submissions import CANVAS_NAME
from ._text import cell, clean, number, read, replacing

_IDENTITY = ("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID", "Integration ID")
_HEADINGS = {name.casefold(): name for name in (*_IDENTITY, "Root Account", "Section")}


def _key(text: str) -> str:
    """Letters and digits alone, without case or accents."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text).casefold())


class Roster:
    """The students of an export (Grades, then Export)."""

    def __init__(self, path: Path) -> None:
        self._header, rows = self._read(path)
        self._width = self._header.index("Section") + 1
        self._possible = next((row for row in rows if "points possible" in row[0].casefold()), None)
        self._id = self._header.index("ID")
        self._students = [row for row in rows if row[self._id] and row is not self._possible]
        if not self._students:
            raise InvalidArgument(f"{path} lists no students")
        self._by_key: dict[str, set[int]] = defaultdict(set)
        for index, row in enumerate(self._students):
            fields = dict(zip(self._header, row, strict=False))
            last, _, first = fields.get("Student", "").partition(",")
            last, first = fields.get("LastName", last), fields.get("FirstName", first)
            login = fields.get("SIS Login ID", "")
            names = [
                last + first,
                first + last,
                login,
                login.partition("@")[0],
                fields.get("SIS User ID", ""),
            ]
            for key in filter(None, map(_key, [*names, fields["ID"]])):
                self._by_key[key].add(index)

    @staticmethod
    def _read(path: Path) -> tuple[list[str], list[list[str]]]:
        text = read(path, "roster")
        for delimiter in ",;\t":
            try:
                reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
                rows = [[field.strip() for field in row] for row in reader]
            except csv.Error:
                continue
            for place, row in enumerate(rows):
                header = [_HEADINGS.get(" ".join(field.casefold().split()), field) for field in row]
                start = next((index for index, field in enumerate(header) if field), 0)
                header = header[start:]
                if header[:1] in (["Student"], ["LastName"]) and "ID" in header[:3] and "Section" in header:
                    return header, [
                        (each[start:] + [""] * len(header))[: len(header)] for each in rows[place + 1 :]
                    ]
        raise InvalidArgument(
            f"{path} is not a Canvas gradebook export: no line starts with Student and ID and has Section"
        )

    def _find(self, name: str) -> set[int]:
        if canvas := CANVAS_NAME.fullmatch(name):
            return {
                i for i in self._by_key.get(canvas["id"], ()) if self._students[i][self._id] == canvas["id"]
            }
        return self._by_key.get(_key(name), set())

    def write(self, assignment: Assignment, everyone: Iterable[Marks], path: Path) -> list[str]:
        """Write the file to import, and return warnings about whoever is not in it."""
        heading, points, warnings = self._column(assignment)
        scores: dict[int, list[tuple[str, float | None]]] = defaultdict(list)
        for marks in everyone:
            if len(found := self._find(marks.name)) == 1:
                scores[min(found)].append((marks.name, marks.score))
            else:
                warnings.append(f"{marks.name} matches {len(found) or 'no'} students of the roster.")
        with replacing(path, "utf-8-sig") as file:
            rows = csv.writer(file)
            rows.writerow([*map(cell, self._header[: self._width]), cell(heading)])
            rows.writerow(["    Points Possible", *[""] * (self._width - 1), number(points)])
            # An empty cell would erase a grade that Canvas already has, so such rows are left out.
            for index, student in enumerate(self._students):
                match scores[index]:
                    case [(_, int() | float() as score)]:
                        scaled = score * points / assignment.points if assignment.points else 0
                        rows.writerow([*map(cell, student[: self._width]), number(scaled)])
                    case [_, _, *_] as several:
                        names = " and ".join(name for name, _ in several)
                        warnings.append(f"{names} are the same student: enter that grade yourself.")
                    case _:
                        warnings.append(f"{clean(student[0])} has no mark, and is left out.")
        return [f"{path.name}: {warning}" for warning in warnings]

    def _column(self, assignment: Assignment) -> tuple[str, float, list[str]]:
        """The heading and points of the Canvas assignment with this title, or of a new one."""
        title, points = clean(assignment.title), assignment.points
        for place, heading in enumerate(self._header):
            if place >= self._width and _key(re.sub(r"\(\d+\)$", "", heading)) == _key(title):
                written = self._possible[place].replace(",", ".") if self._possible else ""
                theirs = float(written) if re.fullmatch(r"\d+(\.\d{1,2})?", written) else 0
                if theirs in (0, points):
                    return heading, points, []
                return heading, theirs, [f"Scores are scaled to Canvas's {number(theirs)} points."]
        return title, points, [f"The roster has no column for {title}, so importing creates that assignment."]

"""Fills Moodle's offline grading worksheet, and packs the feedback files to upload beside it.

The columns follow Moodle's `mod/assign/gradingtable.php`. What an upload needs follows
`feedback/offline/importgradeslib.php` and `feedback/file/importziplib.php` in the same folder.
"""

from __future__ import annotations

import csv
import html
import math
import re
from pathlib import Path

from nimatron._core import InvalidArgument

from .._names import name_key
from .._reports.coursework import Coursework
from .._spreadsheet import Row, Spreadsheet, figure
from .._submissions.naming import MOODLE, moodle_folder, read_upload
from .._text import cell, clean, number, replacing, write_zip
from .._times import read_time, show_time
from .gradebook import Grade, Gradebook, spaced
from .roster import Roster, Student

_IDENTIFIER = re.compile(r"(?i)participant ?(\d+)")
_EXTENSION = re.compile(r"(?i)extension granted until:? (.*?\d:\d\d(?: ?[ap]m)?)")
_NO_GROUP = ("default group", "default team")


def is_header(keys: list[str]) -> bool:
    """Whether these are a worksheet's headings."""
    return {"identifier", "grade", "last modified (grade)"} <= set(keys)


def read_roster(table: Spreadsheet) -> Roster:
    """The students of a worksheet, with when each handed in."""
    # Once anybody has a due date of their own, Moodle gives everybody's. The earliest is the class's.
    dates = [_time(row, row.get("due date")) for row in table.rows]
    usual = min(filter(None, dates), key=lambda date: read_time(date).timestamp(), default="")
    students = []
    for row, due in zip(table.rows, dates, strict=True):
        if found := _IDENTIFIER.fullmatch(spaced(row.get("identifier"))):
            status = spaced(row.get("status"))
            extension = _EXTENSION.search(status)
            student = Student(
                row.get("full name") or f"Participant {found[1]}",
                found[1],
                [row.get("username"), row.get("email address")],
                [row.get("id number")],
                group=row.get("group") * (row.get("group").casefold() not in _NO_GROUP),
                cells=row.cells,
                handed_in=_time(row, row.get("last modified (submission)")),
                extension=_time(row, extension[1]) if extension else due * (due != usual),
                said_late=bool(re.search(r"(?i)\blate\b", status)),
            )
            students.append(student)
    return Roster(MOODLE, students)


def _time(row: Row, text: str) -> str:
    try:
        return show_time(read_time(text)) if any(map(str.isdigit, text)) else ""
    except ValueError as error:
        raise InvalidArgument(f"{row.place}: {error}, or download the worksheet again") from None


class Worksheet(Gradebook):
    """The worksheet of one assignment."""

    files = ("moodle.csv", "moodle-feedback.zip")

    def __init__(self, table: Spreadsheet, roster: Roster, coursework: Coursework) -> None:
        self._keys = table.keys
        points = figure(self._cell(roster.students[0], "maximum grade"))
        if not 0 < points < math.inf:
            raise InvalidArgument(
                f"{table.path} has no maximum grade: in Moodle, give the assignment the grade type Point"
            )
        super().__init__(roster, coursework, points, [])

    def _cell(self, student: Student, heading: str) -> str:
        return Row("", student.cells, self._keys).get(heading)

    def _present(self, student: Student) -> str:
        return self._cell(student, "grade")

    def _why_no_grade(self, student: Student) -> str:
        return "has a locked grade" * (self._cell(student, "grade can be changed").casefold() == "no")

    def _write(self, grades: list[Grade], out: Path) -> None:
        has_comments = "feedback comments" in self._keys
        with replacing(out / self.files[0], "utf-8-sig") as file:
            rows = csv.writer(file)
            headings = ["Identifier", "Full name", "Grade", "Maximum Grade", "Last modified (grade)"]
            rows.writerow(headings + ["Feedback comments"] * has_comments)
            for grade in grades:
                student = grade.student
                # By this time Moodle knows to skip a grade that somebody has changed since the download.
                modified = self._cell(student, "last modified (grade)")
                modified = "-" if modified in ("", "-") else cell(modified)
                row = [f"Participant {student.id}", cell(student.name), grade.score, number(self._points)]
                rows.writerow([*row, modified] + [self._comment(grade)] * has_comments)
        paths = {
            f"{self._prefix(grade)}_assignsubmission_file_feedback.txt": out
            / grade.submission
            / "feedback.txt"
            for grade in grades
        }
        write_zip(out / self.files[1], {name: path.read_bytes() for name, path in paths.items()})

    def _prefix(self, grade: Grade) -> str:
        """Whose feedback it is. Where Moodle names a download after a group, it wants the group's number."""
        name, id_ = grade.student.name, grade.student.id
        if grade.student.group and (upload := read_upload(grade.submission)) and upload.system == MOODLE:
            folder = moodle_folder(upload)
            name, id_ = folder if name_key(folder[0]) == name_key(grade.student.group) else (name, id_)
        # Moodle splits the name at underscores, and skips one that starts with a dot or a tilde.
        name = spaced(re.sub(r"[^\w'-]|_", " ", clean(name)))[:60] or "Participant"
        return f"{name}_{id_}"

    def _comment(self, grade: Grade) -> str:
        """HTML. Moodle takes an empty cell as an order to erase the comment that it has, so that is kept."""
        if grade.comment:
            return "<p>" + html.escape(grade.comment).replace("\n", "<br>") + "</p>"
        kept = self._cell(grade.student, "feedback comments")
        return kept if cell(kept) == kept else f"<p>{kept}</p>"

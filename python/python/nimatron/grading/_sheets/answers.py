"""Finds the typed answers: in a table with a row for each student, or in a text file from each."""

from __future__ import annotations

import contextlib
import html
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from nimatron._core import InvalidArgument

from .._rosters import plain
from .._spreadsheet import read_spreadsheet
from .._submissions.archives import is_archive, is_clutter, stem, tidy, unpack_class
from .._text import decode
from .._times import read_time, show_time

_PROBLEM = r"(?:(?:problem|question|answer|q|p|#)\.? ?)"
_HEADING = re.compile(rf"{_PROBLEM}?(\d{{1,3}})(?:\.0|[.):].*)?|{_PROBLEM}(\d{{1,3}}) .*")
_LINE = re.compile(rf"(?i)\s*(?:{_PROBLEM}(\d{{1,3}})\b\s*[-.):=]?|\(?(\d{{1,3}})\s*(?:[.):=\t]|- ))\s*(.*)")
_TIMES = ("timestamp", "completion time", "handed in")
_NO_ORDER = (
    "The table's times could not be read, so this student's last row was taken for the latest. "
    "Write them as 2026-03-01 23:59, or confirm the score."
)
_TEXT_FILES, _MOST_BYTES = ("", ".txt", ".text", ".md", ".html", ".htm"), 1 << 20


@dataclass(frozen=True)
class Answers:
    """What one row or file holds."""

    place: str
    names: list[str]
    """What it calls the student, the surest first."""
    typed: dict[int, str]
    handed_in: str = ""
    order: tuple[int, ...] = ()
    """When the row came in, as in `Upload.order`."""
    doubts: list[str] = field(default_factory=list)


def read_answers(path: Path, problems: int, scratch: Path, *, with_times: bool) -> list[Answers]:
    """Those of each row or file."""
    if is_archive(path):
        path = unpack_class(path, scratch / "class")
    if path.is_dir():
        return [_of_entry(each, problems) for each in sorted(path.iterdir()) if not is_clutter(each.name)]
    table = read_spreadsheet(path, "answers", lambda keys: plain.is_header(keys) and any(map(_number, keys)))
    if not table:
        raise InvalidArgument(
            f"{path} needs a column of names or logins and a column for each problem, as in: name,1,2,3"
        )
    numbers = [_number(key) for key in table.keys]
    if sorted(filter(None, numbers)) != list(range(1, problems + 1)):
        found = ", ".join(str(each) for each in numbers if each)
        raise InvalidArgument(
            f"{path} needs one column for each of problems 1 to {problems}, and has {found}"
        )
    everyone, orders = [], [tuple[int, ...]()] * len(table.rows)
    with contextlib.suppress(ValueError):  # a spreadsheet may have been sorted by another column
        orders = [tuple(read_time(row.get(*_TIMES)).utctimetuple()[:6]) for row in table.rows]
    rows_of = Counter(plain.student_of(row).name for row in table.rows)
    unordered = not any(orders) and any(row.get(*_TIMES) for row in table.rows)
    for row, order in zip(table.rows, orders, strict=True):
        row.check_width()
        student, time = plain.student_of(row), row.get(*_TIMES) * with_times
        typed = {number: text for number, text in zip(numbers, row.cells, strict=False) if number and text}
        try:
            time = time and show_time(read_time(time))
        except ValueError as error:
            raise InvalidArgument(f"{row.place}: {error}") from None
        if typed:
            doubts = [_NO_ORDER] * (unordered and rows_of[student.name] > 1)
            everyone.append(Answers(row.place, [*student.logins, student.name], typed, time, order, doubts))
    return everyone


def _number(heading: str) -> int:
    return int(found[1] or found[2]) if (found := _HEADING.fullmatch(heading)) else 0


def _of_entry(entry: Path, problems: int) -> Answers:
    files = sorted(entry.rglob("*")) if entry.is_dir() else [entry]
    files = [each for each in files if each.is_file() and not (each.is_symlink() or is_clutter(each.name))]
    readable = [each for each in files if each.suffix.lower() in _TEXT_FILES]
    lines = [line.strip() for each in readable for line in _text(each).split("\n") if line.strip()]
    typed, doubts, number = dict[int, str](), [], 0
    for line in lines:
        if (found := _LINE.fullmatch(line)) and 1 <= int(found[1] or found[2]) <= problems:
            number = int(found[1] or found[2])
            doubts += [f"Problem {number} is answered twice, and the last was marked."] * (number in typed)
            typed[number] = found[3]
        elif number:
            typed[number] = f"{typed[number]}\n{line}".strip()
    if not typed and len(lines) == problems:
        typed = dict(enumerate(lines, 1))
    if not typed:
        doubts.append(f'{tidy(entry.name)} has no text with a line for each answer, as in "1. lose".')
    name = tidy(entry.name if entry.is_dir() else stem(entry))
    return Answers(tidy(entry.name), [name], typed, doubts=doubts)


def _text(path: Path) -> str:
    with open(path, "rb") as file:
        text = decode(file.read(_MOST_BYTES))
    if path.suffix.lower().startswith(".htm"):  # typed into a course system's page
        text = re.sub(r"(?is)<(head|h1)\b.*?</\1>", "", text)
        text = re.sub(r"(?i)<(?:br|/?(?:p|div|li|tr))\b[^<>]*>", "\n", text)
        return html.unescape(re.sub(r"<[^<>]*>", "", text))
    return text

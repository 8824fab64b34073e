"""Turns marked attempts into a student's mark: lateness, the attempt that counts, and the teacher's word."""

from __future__ import annotations

import dataclasses
from datetime import datetime

from .._text import number
from .._times import read_time, show_time
from .attempts import choose
from .coursework import Coursework
from .lateness import charge, doubt_time
from .marks import Marks
from .overrides import Override, with_override


def rule_on(marks: Marks, coursework: Coursework, said: Override) -> Marks:
    """The marks under the term's rules. It can be done again whenever those change, with nothing run."""
    attempts, term = marks.attempts, coursework.term
    extension = said.deadline or _later(_time(marks.extension), term.deadline)
    charged = []
    for each in attempts:
        given = said.handed_in if each is attempts[-1] else None
        time = given or _time(each.recorded or each.handed_in)
        is_stale = each is attempts[-1] and not given and each.recorded == marks.replaced_time != ""
        each = charge(each, term, coursework.points, time, extension)
        if is_stale:
            each = doubt_time(each, term)
        charged.append(dataclasses.replace(each, time=show_time(time) if time else ""))
    return with_override(_doubt_order(choose(marks, charged, term.attempts)), said)


def _doubt_order(marks: Marks) -> Marks:
    """Work that lowers a score must be known to be the newer, as it is once a roster's time has moved on."""
    is_newer = marks.replaced_time not in ("", marks.recorded)
    if is_newer or sum(part.score for part in marks.parts) > marks.replaced_score - 0.005:
        return marks
    doubt = (
        f"It replaced work from another folder that scored {number(marks.replaced_score)}, and nothing says "
        "which is newer. If the other is, delete this student's results and run again on that folder."
    )
    return dataclasses.replace(marks, term_doubts=[*marks.term_doubts, doubt])


def _later(extension: datetime | None, deadline: datetime | None) -> datetime | None:
    """A roster's extension, unless the whole class has since been given longer."""
    if extension and deadline and extension.replace(tzinfo=None) < deadline.replace(tzinfo=None):
        return deadline
    return extension


def _time(text: str) -> datetime | None:
    return read_time(text) if text else None

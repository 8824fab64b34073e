"""Marks one student's typed answers against that student's own problems."""

from __future__ import annotations

import hashlib
import math
import textwrap

from nimatron._core import Position
from nimatron._shared.words import clip, plural

from .._questions.answers import Illegal, Unreadable
from .._questions.feedback import why
from .._questions.part_marks import PartMarks
from .._reports.marks import Marks
from .._text import clean
from .asks import ASKS
from .sheet import Handout, Problem, Sheet, SheetPart

_LONGEST_ANSWER = 2000


def judge(sheet: Sheet, handout: Handout, typed: dict[int, str], doubts: list[str]) -> Marks:
    """An answer that cannot be read scores nothing, and holds the total back for review."""
    parts = [_part(part, problems, typed) for part, problems in zip(sheet.parts, handout.parts, strict=True)]
    doubts = [*doubts, *(doubt for part in parts for doubt in part.doubts)]
    return Marks(
        handout.key,
        "marked",
        parts=parts,
        doubts=doubts * (not all(part.passed for part in parts)),
        student="",
        work=hashlib.sha256(ascii([sheet.fingerprint, sorted(typed.items())]).encode()).hexdigest(),
        title=sheet.title,
        assignment=sheet.fingerprint,
        no_code=not typed,
        person=handout.name,
        login="".join(handout.logins[:1]),
    )


def _part(part: SheetPart, problems: list[Problem], typed: dict[int, str]) -> PartMarks:
    ask, blocks, doubts = ASKS[part.ask], [], []
    missed: dict[Position, str] = {}
    for problem in problems:
        position, text = problem.position, clean(typed.get(problem.number, "")).strip()
        lines = [f"You wrote: {clip(text, _LONGEST_ANSWER)}" if text else "You gave no answer."]
        try:
            if len(text) > _LONGEST_ANSWER:
                raise Unreadable(f"it has more than {_LONGEST_ANSWER:,} characters")
            mistake = ask.mistake(position, text) if text.strip("-?") else "Leaving it blank"
        except Illegal as error:
            mistake = "Illegal moves"
            lines.append(f"That is not legal: {error}.")
        except Unreadable as error:
            mistake = "Answers in the wrong form"
            lines.append(f"That could not be read: {error}.")
            doubts.append(
                f'Problem {problem.number}: "{clip(text, 80)}" could not be read. '
                f"In {position}, the right answer is: {ask.answer(position)}."
            )
        if mistake:
            missed[position] = mistake
            lines += [f"Right answer: {ask.answer(position)}", *why(position)]
        heading = f"{problem.number}. {position}: {'not right' if mistake else 'right'}"
        blocks.append(heading + "\n" + textwrap.indent("\n".join(lines), "  "))
    right = len(problems) - len(missed)
    return PartMarks(
        name=clean(part.name),
        score=math.floor(100 * part.points * right / len(problems) + 1e-6) / 100,
        points=part.points,
        passed=not missed,
        hidden=False,
        summary=f"Right in {right} of {plural(len(problems), 'problem')}.",
        details=clean("\n\n".join(blocks)),
        mistakes=list(dict.fromkeys(missed.values())),
        doubts=doubts,
        missed=list(map(str, missed)),
    )

"""Gives each student a position of each level, in an order of their own."""

from __future__ import annotations

import itertools
import re
from collections import defaultdict

from nimatron._core import InvalidArgument, Position, _simplified

from .._names import sorted_words
from .._rosters.roster import Student
from .._text import clean, listed
from .pools import Pool, chance
from .sheet import Handout, Problem, Sheet


def student_key(student: Student) -> str:
    """The login, or else the name in any spelling, in a form that can name a file."""
    if student.logins:
        return re.sub(r"[^\w.+-]", "-", student.logins[0].casefold()).strip(".")[:80] or "-"
    return sorted_words(student.name)[:80] or "-"


def deal(sheet: Sheet, pools: list[Pool], students: list[Student]) -> list[Handout]:
    """A sheet for each student."""
    handouts: dict[str, Handout] = {}
    for student in students:
        if (key := student_key(student)) in handouts:
            raise InvalidArgument(
                f"{handouts[key].name} and {student.name} would get one sheet: "
                "list each student once, and tell namesakes apart by a column of logins"
            )
        numbers, taken = itertools.count(1), set[Position]()
        parts = [_part(pool, (sheet.seed, key, index), taken) for index, pool in enumerate(pools)]
        problems = [[Problem(next(numbers), position) for position in part] for part in parts]
        handouts[key] = Handout(key, clean(student.name), student.logins, student.id, problems)
    return list(handouts.values())


def _part(pool: Pool, context: tuple[object, ...], taken: set[Position]) -> list[Position]:
    chosen: list[Position] = []
    for slot, sides in enumerate(pool.slots):
        positions = sides[chance(*context, slot, "side") % len(sides)]
        start = chance(*context, slot) % len(positions)
        # An earlier part may have used them all, but this one has not.
        own = set(map(_simplified, chosen))
        free = (each for each in positions[start:] + positions[:start] if _simplified(each) not in own)
        first = next(free)
        unused = (each for each in itertools.chain([first], free) if _simplified(each) not in taken)
        chosen.append(next(unused, first))
    taken.update(map(_simplified, chosen))
    # Otherwise the lost position would be at the same number on every sheet.
    return sorted(chosen, key=lambda position: chance(*context, position))


def twins(handouts: list[Handout]) -> list[str]:
    """A warning about the students who have the same problems."""
    alike = defaultdict(list)
    for handout in handouts:
        alike[frozenset(handout.positions)].append(handout.name)
    groups = [" and ".join(names) for names in alike.values() if len(names) > 1]
    advice = "Ask for more problems or larger positions, or try another seed."
    return [f"Some students have the same problems: {listed(groups, 3)}. {advice}"] * bool(groups)

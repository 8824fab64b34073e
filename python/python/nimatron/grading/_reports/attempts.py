"""Keeps a student's attempts through later runs, and chooses the one that counts."""

from __future__ import annotations

import dataclasses
from typing import Any

from .marks import Marks

# What belongs to the student's row, whichever attempt counts.
_OF_THE_ROW = (
    *("name", "student", "replaced", "person", "login", "extension", "replaced_time"),
    *("override", "overridden_work", "comment"),
)
# What belongs to one handing in, and not to the marking of its files.
_OF_THE_UPLOAD = ("origin", "order", "source", "handed_in", "recorded", "said_late")


def _fields(marks: Marks, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(marks, name) for name in names}


def succeed(new: list[Marks], earlier: Marks | None, *, keep: bool) -> Marks:
    """One record of the attempts just marked. With `keep`, the earlier record's other attempts stay in it."""
    row, old = _fields(new[-1], _OF_THE_ROW), earlier.attempts if earlier else []
    if earlier:
        row |= _fields(earlier, _OF_THE_ROW[3:])
        if old[-1].recorded and all(each.work != new[-1].work for each in old) and not new[-1].order:
            row["replaced_time"] = old[-1].recorded
    pool = []
    for attempt in old if keep else []:
        # The same files may have come twice, once in time. Both then have the newer marking.
        marking = next((each for each in new if each.work == attempt.work), attempt)
        pool.append(dataclasses.replace(marking, **_fields(attempt, _OF_THE_UPLOAD)))
    for attempt in new:
        if again := next((each for each in old if _is_same(each, attempt)), None):
            late = again.said_late if again.recorded else attempt.said_late
            # A later commit that changes none of the files does not make the best attempt late.
            time = (keep and again.handed_in) or attempt.handed_in
            attempt = dataclasses.replace(attempt, recorded=again.recorded, said_late=late, handed_in=time)
        place = next((i for i, each in enumerate(pool) if _is_same(each, attempt)), len(pool))
        pool[place : place + 1] = [attempt]
    pool = [each for each in pool if each.parts or any(_is_same(each, other) for other in new)]
    if all(each.order for each in pool):
        pool.sort(key=lambda each: each.order)
    numbered = [dataclasses.replace(each, attempt=number) for number, each in enumerate(pool, 1)]
    return dataclasses.replace(numbered[-1], **row, others=numbered[:-1])


def _is_same(one: Marks, other: Marks) -> bool:
    """Whether two markings are of one handing in: by the course system's name, or else by the files."""
    return one.order == other.order and (bool(one.order) or one.work == other.work)


def choose(row: Marks, attempts: list[Marks], policy: str) -> Marks:
    """The row, with the attempt that counts. Of equal scores, the best is the latest."""
    best = max(reversed(attempts), key=lambda each: each.earned if each.parts else -1)
    chosen = best if policy == "best" else attempts[-1]
    others = [each for each in attempts if each is not chosen]
    doubts = []
    for each in others if policy == "best" else []:
        if sum(part.points for part in each.parts or chosen.parts) - each.penalty > chosen.earned:
            reasons = each.doubts + each.term_doubts if each.parts else each.notes
            doubts += [
                f"Attempt {each.attempt} may deserve more than the one that counts. {r}" for r in reasons
            ]
    return dataclasses.replace(
        chosen, **_fields(row, _OF_THE_ROW), others=others, term_doubts=chosen.term_doubts + doubts
    )

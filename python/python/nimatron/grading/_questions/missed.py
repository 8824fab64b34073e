"""The positions that a submission got wrong, for the report to count over a class."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from nimatron._core import NimatronError, Position, _has_notation, _states

from .question import Tally
from .space import size

_MOST_KEPT, _MOST_NUMBERS, _LONGEST = 2000, 100, 200


def short_text(position: Position) -> str:
    """The position's text, or nothing if it is too large to draw for a class."""
    text = str(position) if len(_states(position)[0]) <= _MOST_NUMBERS else ""
    return text * (len(text) <= _LONGEST)


def missed(tally: Tally) -> list[str]:
    """Smallest first. Code that never gave an answer that could be read says nothing about any position."""
    if not any(case.problem in ("", "wrong") for case in tally.cases):
        return []
    positions = {case.position for case in tally.failed if case.reply.asked and short_text(case.position)}
    return [str(each) for each in sorted(positions, key=size)[:_MOST_KEPT]]


def finder(asked: Iterable[Position]) -> Callable[[str], Position | None]:
    """Leads from a kept text to its position. Those met in play were not drawn, so notation reads them."""
    known = {text: position for position in asked if (text := short_text(position))}
    # A teacher's own game has no notation, and may have the name of one that has.
    readable = all(map(_has_notation, known.values()))
    return lambda text: known.get(text) or (_read(text) if readable else None)


def _read(text: str) -> Position | None:
    try:
        return Position(text)
    except NimatronError:
        return None

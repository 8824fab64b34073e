"""Gives each problem of a part its level of difficulty, and so the positions that it is drawn from.

Nothing here depends on who is in the class, and chance comes from a hash, so a sheet never changes.
"""

from __future__ import annotations

import contextlib
import dataclasses
import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from nimatron._core import BudgetExceeded, InvalidPosition, Position, _bounds, _move_count, _simplified

from .._questions.space import PositionSpace
from .difficulty import Level, level

_MOST_POSITIONS, _LONGEST_GAME, _MOST_ADDED = 2000, 200, 3
_SMALL_HEAP = 30
_REUSE = 0.6  # a level that is already on the sheet counts for this much, so that problems vary
_ENOUGH_SHEETS = 500_000  # with so many, 99 classes of 100 students in 100 have no two alike

_Levels = dict[Level, list[list[Position]]]


class TooFew(Exception):
    """The part's positions cannot fill a sheet."""


@dataclass(frozen=True)
class Pool:
    """A part's positions."""

    example: Position
    slots: list[list[list[Position]]]
    """For each problem, the positions of its level. In a part of verdicts, the lost and the won apart."""
    sheets: int
    """How many different sets of problems they give."""

    @property
    def positions(self) -> dict[str, Position]:
        """All of them, by their text."""
        return {str(each): each for sides in self.slots for side in sides for each in side}


def chance(*context: object) -> int:
    """A large number that is as good as random, and is the same on every machine."""
    return int.from_bytes(hashlib.sha256("\0".join(map(str, context)).encode()).digest(), "big")


def find_pool(space: PositionSpace, ask: str, problems: int, *, may_grow: bool) -> Pool:
    """The first pool that gives enough different sheets, or else the one that gives most.

    `may_grow` says that the teacher chose no positions, so those of the game's example need not be all.
    """
    pools, error = [], None
    for each in [space, *_grown(space)] if may_grow else [space]:
        try:
            levels = _levels(each, ask)
            for varied in (True, False):
                pools.append(_pool(space.example, levels, problems, varied=varied))
                if pools[-1].sheets >= _ENOUGH_SHEETS:
                    return pools[-1]
        except TooFew as too_few:
            error = error or too_few
    if error and not pools:
        raise error
    return max(pools, key=lambda pool: pool.sheets)


def _grown(space: PositionSpace) -> Iterator[PositionSpace]:
    """Heaps of twice the size. On other boards, positions that play need not reach, and then longer ones."""
    bounds = space.bounds[0] if space.bounds else tuple(_bounds(space.example))
    if space.example.heaps:
        yield dataclasses.replace(space, bounds=(tuple(2 * n for n in bounds),))
        return
    for more in range(_MOST_ADDED + 1):
        yield dataclasses.replace(space, bounds=(bounds + bounds[-1:] * more,))


def _levels(space: PositionSpace, ask: str) -> _Levels:
    levels: _Levels = defaultdict(lambda: [[], []] if ask == "verdict" else [[]])
    try:
        for position in sorted(set(_positions(space)), key=str):
            if _keeps_width(space, position) and (found := level(position, ask)):
                levels[found][ask == "verdict" and position.is_win()].append(position)
    except BudgetExceeded as error:
        raise TooFew(f"these positions are too large: {error.detail}") from None
    return levels


def _keeps_width(space: PositionSpace, position: Position) -> bool:
    """The first number that chooses a grid is its width, and a single column is hardly the same game."""
    is_grid = space.example.components[0].board_kind in ("grid", "coin-grid")
    return not (is_grid and space.bounds) or _bounds(position)[0] == space.bounds[0][0]


def _pool(example: Position, levels: _Levels, problems: int, *, varied: bool) -> Pool:
    """The fullest levels. A third of the moves asked are lost, and a misère part has an endgame."""
    # The same heaps in another order are not another problem.
    room = {key: min(len(set(map(_simplified, each))) for each in sides) for key, sides in levels.items()}
    used, slots = Counter[Level](), []

    def merit(key: Level, lost: bool, endgame: bool) -> tuple[bool, bool, float]:
        # Dividing gives the factor by which the number of different sheets grows.
        fullness = (room[key] - used[key]) * (_REUSE ** used[key] if varied else 1 / (used[key] + 1))
        return (key.won is False) == lost, key.endgame == endgame, fullness

    for slot in range(problems):
        if not (free := [key for key in levels if used[key] < room[key]]):
            raise TooFew(
                f"only {slot} of these positions make fair problems, not {problems}: "
                "ask for fewer problems or larger positions"
            )
        best = max(free, key=lambda key: merit(key, slot % 3 == 2, slot == 1 and problems > 2))
        used[best] += 1
        slots.append(levels[best])
    sheets = math.prod(math.comb(sum(map(len, levels[key])), count) for key, count in used.items())
    return Pool(example, slots, sheets)


def _positions(space: PositionSpace) -> Iterator[Position]:
    """All of a small space. Of a large one, a fixed sample with the lost positions that it leads to."""
    with contextlib.suppress(InvalidPosition):
        if known := space.listed or space.every(_MOST_POSITIONS):
            yield from known
            return
    for index in range(_MOST_POSITIONS // 2 if space.bounds else _MOST_POSITIONS // 10):
        for position in _drawn(space, index):
            yield position
            if position.is_win() and (move := position.best_move()) and position.play(move) in space:
                yield position.play(move)


def _drawn(space: PositionSpace, index: int) -> Iterator[Position]:
    if space.bounds:
        bounds, least = space.bounds[index % len(space.bounds)], space.least
        if bounds[1:] and chance(index) % 3 == 0:  # three large heaps of Kayles, for one, are never lost
            bounds = (*bounds[:-1], min(bounds[-1], least + _SMALL_HEAP))
        chosen = [least + chance(index, i) % (top - least + 1) for i, top in enumerate(bounds)]
        with contextlib.suppress(InvalidPosition):  # such as edges that do not reach the ground
            yield space.position(chosen)
        return
    position = space.example
    for ply in range(_LONGEST_GAME):
        if position.is_over():
            return
        position = position.play(position.legal_moves()[chance(index, ply) % _move_count(position)])
        yield position

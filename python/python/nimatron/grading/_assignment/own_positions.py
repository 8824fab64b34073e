"""The positions that a teacher's function yields, each perhaps with its own rules and further values."""

from __future__ import annotations

import contextlib
import itertools
import keyword
import random
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from nimatron._core import NimatronError, Position, _states
from nimatron._shared.words import clip

from .._questions.own_states import single_states
from .._questions.space import MOST_NUMBERS, USUAL_CASES, PositionSpace
from .._teacher.hooks import Hook, blaming_teacher

_TRIES = 20  # for each position that is wanted
_TAKEN = ("position", "student", "console", "program", "answer")


def own_positions(hook: Hook, game: Position | None, cases: int | None, seed: str) -> PositionSpace:
    """The first distinct ones. An item may be a position, its notation, or a state of the `game`."""
    wanted, numbers = cases or USUAL_CASES, 0
    drawn: dict[Position, dict[str, Any]] = {}
    with blaming_teacher():
        for position, values in itertools.islice(_items(hook, game, seed), _TRIES * wanted):
            if position not in drawn:
                _check(hook, position, values, next(iter(drawn.items()), (position, values)))
                drawn[position] = values
                numbers += len(_states(position)[0])
            if numbers > MOST_NUMBERS:
                raise hook.error(f"its positions have over {MOST_NUMBERS:,} heaps in all: lower cases")
            if len(drawn) == wanted:
                break
    if not drawn:
        raise hook.error("it gave no position")
    return PositionSpace(next(iter(drawn)), drawn=drawn)


def _items(hook: Hook, game: Position | None, seed: str) -> Iterator[tuple[Position, dict[str, Any]]]:
    items = hook.call({"rng": random.Random(seed)})
    if not isinstance(items, Iterable) or isinstance(items, str):
        raise hook.error(f"it must yield positions or return a list of them, not {items!r:.80}")
    for item in items:
        has_values = type(item) is tuple and len(item) == 2 and type(item[1]) is dict
        state, values = item if has_values else (item, {})
        try:
            state = _position(state, game)
        except (NimatronError, TypeError) as error:
            raise hook.error(f"{state!r:.80} is not a position: {error}") from None
        # The function may go on to change a list that it has yielded.
        yield state, {name: each[:] if type(each) is list else each for name, each in values.items()}


def _position(item: Any, game: Position | None) -> Position:
    if isinstance(item, Position) or game is None:
        return Position(item)
    if isinstance(item, str):
        with contextlib.suppress(NimatronError):
            return game.with_state(item)
        return Position(item)
    return game.with_state(item)


def _check(
    hook: Hook, position: Position, values: dict[str, Any], first: tuple[Position, dict[str, Any]]
) -> None:
    def refusal(problem: str) -> Exception:
        return hook.error(f"{clip(str(position), 80)} {problem}")

    if len(position.components) != 1 or not _states(position)[0]:
        raise refusal("is a sum of games, or is empty")
    board = position.components[0].board_kind
    if board != first[0].components[0].board_kind:
        raise refusal(f"is not on the same kind of board as {clip(str(first[0]), 80)}")
    if board == "states" and single_states(position) != [position]:
        raise refusal("splits into several states")
    if values.keys() != first[1].keys():
        raise refusal("has other names for its values than the first position")


def check_names(hook: Hook, space: PositionSpace, variables: Collection[str]) -> None:
    """Further values need names that Python allows, and that mean nothing else."""
    for name in space.values(space.example):
        if not str(name).isidentifier() or keyword.iskeyword(name) or name in (*variables, *_TAKEN):
            raise hook.error(f"a position cannot have a value named {name!r}")

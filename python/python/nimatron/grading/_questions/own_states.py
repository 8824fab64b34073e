"""A `state_game`. A submission gets a state, and returns the next."""

from __future__ import annotations

import functools
import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from nimatron._core import Move, Position, _own_options, _own_states

from .answers import NO_SUCH_MOVE, Convention, Illegal, as_line
from .space import PositionSpace, size

_ITEM = re.compile(r"""[^\s,()\[\]'"]+""")


class OwnStates(Convention):
    forms: ClassVar = {"position": "the state after the move"}
    usual_form = "position"
    names = ("state",)
    input_format = "{state}"
    size_keys = ()
    end_of_move = ";"
    takes_any_value = True

    @classmethod
    def variables(cls, position: Position) -> dict[str, Any]:
        [state] = _own_states(position)
        return {"state": state}

    @classmethod
    def program_fields(cls, position: Position) -> dict[str, Any]:
        return {"state": as_line(cls.variables(position)["state"])}

    def key(self, position: Position, move: Move) -> Hashable:
        return move

    def write_move(self, position: Position, move: Move) -> Any:
        return dict(zip(position.legal_moves(), _own_options(position), strict=True))[move]

    def _moves(self, position: Position, value: Any) -> Iterator[Move]:
        options = dict(zip(position.legal_moves(), _own_options(position), strict=True))
        wanted = with_tuples(value)
        moves = [move for move, option in options.items() if _stands_for(wanted, option)]
        if not moves and not any(_stands_for(wanted, state) for state in (-1, *_own_states(position))):
            raise Illegal(NO_SUCH_MOVE)
        yield from moves


def _stands_for(answer: Any, state: Any) -> bool:
    """A program prints a state's items, with any brackets and commas."""
    if isinstance(answer, str) and not isinstance(state, str):
        return _ITEM.findall(answer) == _ITEM.findall(as_line(state))
    return bool(state == answer)


def with_tuples(value: Any, depth: int = 0) -> Any:
    """No state holds a list or an array, so one in an answer stands for a tuple."""
    if hasattr(value, "tolist") and not isinstance(value, type):
        value = value.tolist()
    if type(value) in (list, tuple) and depth < 20:
        return tuple(with_tuples(item, depth + 1) for item in value)
    return value


def single_states(position: Position) -> list[Position]:
    """A position for each state that this one is the sum of."""
    states = _own_states(position)
    return [position] if len(states) == 1 else [position.with_state(state) for state in states]


@dataclass(frozen=True)
class StateSpace(PositionSpace):
    """The single states that play can reach. One number chooses among them, from the smallest."""

    reached: tuple[Position, ...] = ()
    splits: bool = False
    """Whether play can reach a sum of states."""

    @classmethod
    def reached_from(cls, starts: Sequence[Position], cases: int | None = None) -> StateSpace:
        waiting, seen, splits = list(starts), set(starts), False
        reached = set()
        while waiting:
            position = waiting.pop()
            singles = single_states(position)
            splits |= len(singles) > 1
            if singles == [position]:
                reached.add(position)
                singles = [position.play(move) for move in position.legal_moves()]
            waiting += (new := set(singles) - seen)
            seen |= new
        ordered = tuple(sorted(reached, key=size))
        return cls(ordered[-1], (), ((len(ordered) - 1,),), 0, cases, ordered, splits)

    @functools.cached_property
    def _members(self) -> frozenset[Position]:
        return frozenset(self.reached)

    def position(self, chosen: Sequence[int]) -> Position:
        return self.reached[chosen[0]]

    def __contains__(self, position: Position) -> bool:
        return position in self._members

"""Holds one answer against the engine."""

from __future__ import annotations

import functools
from dataclasses import dataclass

from nimatron import BudgetExceeded, Move, Position

from ._answers import Convention, Illegal, Unreadable
from ._replies import Reply

MOST_MOVES = 1000
# A class gives much the same answers, and some games are solved by search.
_REMEMBERED = 1 << 14


@dataclass(frozen=True, slots=True)
class Case:
    """A position, what the submission made of it, and the ruling."""

    position: Position
    reply: Reply
    problem: str = ""
    """Empty when right; else wrong, illegal, unreadable, nothing, needless, or the reply's failure."""
    detail: str = ""
    move: Move | None = None


@functools.lru_cache(_REMEMBERED)
def is_win(position: Position) -> bool:
    """Whether the player to move wins."""
    return position.is_win()


@functools.lru_cache(_REMEMBERED)
def grundy(position: Position) -> int:
    """The Grundy value."""
    return position.grundy()


@functools.lru_cache(_REMEMBERED // 4)
def winning_moves(position: Position) -> tuple[tuple[Move, ...], bool]:
    """The winning moves, and whether there may be more."""
    analysis = position.analyse(MOST_MOVES)
    return analysis.winning_moves, analysis.more_moves


@functools.lru_cache(_REMEMBERED)
def other_ending(position: Position) -> Position | None:
    """The position under the other ending, or None if the engine cannot afford to solve that."""
    other = position.with_ending(misere=not position.misere)
    try:
        is_win(other)
    except BudgetExceeded:
        return None
    return other


def judge(ask: str, convention: Convention, position: Position, reply: Reply) -> Case:
    """Rule on one reply."""
    if reply.failure:
        return Case(position, reply, reply.failure, reply.detail)
    try:
        if ask in ("move", "games"):
            return _judge_move(convention, position, reply)
        if reply.value is None and ask != "winning-moves":
            return Case(position, reply, "nothing")
        if ask == "verdict":
            right = convention.read_verdict(reply.value) == is_win(position)
        elif ask == "grundy":
            right = convention.read_number(reply.value) == grundy(position)
        else:
            expected = {convention.key(position, move) for move in winning_moves(position)[0]}
            right = convention.read_moves(position, reply.value).keys() == expected
    except Unreadable as error:
        return Case(position, reply, "unreadable", str(error))
    except Illegal as error:
        return Case(position, reply, "illegal", str(error))
    return Case(position, reply, "" if right else "wrong")


def _judge_move(convention: Convention, position: Position, reply: Reply) -> Case:
    found, won = convention.read_move(position, reply.value), is_win(position)
    if found is None:
        return Case(position, reply, "nothing" if won or convention.when_lost == "move" else "")
    move, after = found
    if won:
        return Case(position, reply, "wrong" if is_win(after) else "", move=move)
    return Case(position, reply, "needless" if convention.when_lost == "nothing" else "", move=move)

"""Reads games that a program plays against itself."""

from __future__ import annotations

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from nimatron._core import Position

from .._sandbox.replies import FAILURES
from .console import Console
from .faults import END, ILLEGAL_REPLY, TURN, ComputerMove, Fault, Played
from .figures import Sight
from .moves import Take, is_decided, options, position_of
from .reading import look
from .script import Script

_MOST_KEYS = 24
_MOST_FIGURES = 5000  # lines and numbers in one game
_GAMES_TO_LEARN_FROM = 8


class _Run(NamedTuple):
    console: Console
    start: Position | None
    sight: Sight


class _Course(NamedTuple):
    """A game as some keys tell it."""

    moves: list[ComputerMove]
    breaks: list[tuple[Position, int]]
    """Each position from which no legal move leads to the next, and the line of that."""
    last: Position | None

    @property
    def score(self) -> int:
        return len(self.moves) - len(self.breaks) + 2 * bool(self.last and _may_end(self.last))


_Teller = Callable[[Script, _Run, frozenset[str]], _Course]


def _may_end(position: Position) -> bool:
    """Whether at most one move, whose result is seldom printed, is left."""
    return is_decided(position) or any(map(is_decided, options(position).values()))


def _by_boards(script: Script, run: _Run, keys: frozenset[str]) -> _Course:
    moves, breaks, position = [], [], run.start
    for board in (board for board in run.sight.boards if board.key in keys):
        if position and board.shows(position.heaps):
            continue
        after = (
            next((each for each in options(position).values() if board.shows(each.heaps)), None)
            if position
            else None
        )
        if position and after:
            moves.append(ComputerMove(position, after, board.line))
        elif position:
            breaks.append((position, board.line))
        position = after or position_of(script.example, board.heaps) or position
    return _Course(moves, breaks, position)


def _by_amounts(script: Script, run: _Run, keys: frozenset[str]) -> _Course:
    moves, breaks, position = [], [], run.start
    for key, line, value in run.sight.figures:
        if key in keys and position:
            if after := options(position).get(Take(0, value)):
                moves.append(ComputerMove(position, after, line))
            else:
                breaks.append((position, line))
            position = after or position_of(script.example, (position.heaps[0] - value,)) or position
    # Any small numbers are legal moves for a while, so only a game that they finish counts for them.
    return (
        _Course(moves, breaks, position) if position and is_decided(position) else _Course([], breaks, None)
    )


def _best_keys(
    script: Script, runs: Sequence[_Run], tell: _Teller, keys: list[str]
) -> tuple[int, frozenset[str]]:
    """Each side may have words of its own, so this starts from the best one or two, and adds what helps."""

    def scored(chosen: frozenset[str]) -> tuple[int, frozenset[str]]:
        return sum(tell(script, run, chosen).score for run in runs), chosen

    starts = (frozenset(each) for size in (1, 2) for each in itertools.combinations(keys, size))
    best = max(map(scored, starts), key=lambda each: each[0], default=(0, frozenset[str]()))
    for key in keys:
        best = max(best, scored(best[1] | {key}), key=lambda each: each[0])
    return best


def read_games(script: Script, games: Sequence[tuple[Console, Position | None]]) -> tuple[list[Played], bool]:
    """What each game shows, and whether the reading is sure."""
    printed = ("\n".join(console.screen.lines) for console, _ in games)
    if any(len(re.findall(r"\d+|\n", text)) > _MOST_FIGURES for text in printed):
        return [], False
    runs = [_Run(console, start, look(script, console.screen.lines, start)) for console, start in games]
    sample, values, counts = runs[:_GAMES_TO_LEARN_FROM], defaultdict(set), Counter[str]()
    for run in sample:
        for board in run.sight.boards:
            values[board.key].add(board.heaps)
        counts.update(figure.key for figure in run.sight.figures)
    changing = sorted((key for key in values if len(values[key]) > 2), key=lambda key: -len(values[key]))
    tell: _Teller = _by_boards
    score, keys = _best_keys(script, sample, tell, changing[:_MOST_KEYS])
    # Enough of any constant, such as the 1 of "Player 1", finishes a game. So boards that tell it all stand.
    told = (_by_boards(script, run, keys) for run in sample)
    is_whole = keys and all(not each.breaks and each.last and _may_end(each.last) for each in told)
    if script.one_heap and not is_whole:
        amounts = [key for key, _ in counts.most_common(_MOST_KEYS // 2) if not key.startswith("letter")]
        other_score, other_keys = _best_keys(script, sample, _by_amounts, amounts)
        if other_score > 1.5 * score:
            tell, keys = _by_amounts, other_keys
    courses = [tell(script, run, keys) for run in runs]
    moves, breaks = sum(len(each.moves) for each in courses), sum(len(each.breaks) for each in courses)
    return [_played(*each) for each in zip(runs, courses, strict=True)], moves > max(
        2 * breaks, len(runs) / 2
    )


def _played(run: _Run, course: _Course) -> Played:
    screen, last = run.console.screen, course.last
    played = Played(run.console.transcript, "", moves=list(course.moves), last_line=screen.last)
    for position, line in course.breaks[:1]:
        explanation = f"No legal move leads to this from {', '.join(map(str, position.heaps))}."
        played.faults.append(Fault(TURN, ILLEGAL_REPLY, explanation, line, line))
        played.stopped_at = position
    if last and not is_decided(last):
        # The last move shows only as its amount, if at all.
        since = max((move.line for move in course.moves), default=0)
        endings = {take: after for take, after in options(last).items() if is_decided(after)}
        named = [
            f for f in run.sight.figures if f.line >= since and any(t.amount == f.value for t in endings)
        ]
        if len({figure.value for figure in named}) == 1 and len(last.heaps) == 1:
            played.moves.append(ComputerMove(last, endings[Take(0, named[0].value)], named[0].line))
        elif not endings and not screen.failure:
            explanation = (
                "The game is not over." if screen.ended else "It waits for a line, and none is typed."
            )
            played.faults.append(
                Fault(END, "Stopping early", explanation, screen.last, screen.last, screen.ended)
            )
            played.stopped_at = last
    if screen.failure:
        played.faults.append(
            Fault(END, FAILURES[screen.failure], screen.detail, screen.last_printed, screen.last)
        )
        played.stopped_at = last
    return played

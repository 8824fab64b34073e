"""Moves as a person types them: legal ones, which the engine lists, and illegal ones."""

from __future__ import annotations

import functools
import itertools
import random
import re
import string
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from nimatron._core import BudgetExceeded, NimatronError, Position

MOST_OBJECTS = 1000
"""In a position. Each has about as many moves, and every move of every likely position is tried."""
_FORMATS = (
    ("{heap}", "{count}"),
    ("{heap} {count}",),
    ("{count}", "{heap}"),
    ("{heap},{count}",),
    ("{count} {heap}",),
    ("{heap}{count}",),
)
_FROM_ONE, _FROM_ZERO = (tuple(map(str, range(first, 101))) for first in (1, 0))
_CAPITALS, _SMALL_LETTERS = tuple(string.ascii_uppercase), tuple(string.ascii_lowercase)
_HEAP_ZERO = re.compile(r"(?im)^\W*0\s*[:)]|\b(?:pile|heap|row|stack)\W*0|\(0 ?(?:-|to)")


class Take(NamedTuple):
    """An amount from a heap. In an illegal move the heap may not exist, and the amount may be a word."""

    heap: int
    amount: int | str


@functools.lru_cache(1 << 10)  # up to a million positions
def options(position: Position) -> dict[Take, Position]:
    """Where each legal move leads."""
    moves = list(itertools.islice(position.legal_moves(), MOST_OBJECTS + 1))
    if len(moves) > MOST_OBJECTS:
        raise BudgetExceeded(f"{position} has more than {MOST_OBJECTS:,} moves, too many for a dialogue")
    return {Take(take.heap, take.count): position.play(move) for move in moves for take in move.takes[:1]}


@functools.lru_cache(1 << 13)
def position_of(example: Position, heaps: tuple[int, ...]) -> Position | None:
    """The position with these heaps, if a person could play it."""
    try:
        return example.with_heaps(heaps) if min(heaps) >= 0 and sum(heaps) <= MOST_OBJECTS else None
    except NimatronError:
        return None


def is_decided(position: Position) -> bool:
    """Whether the game is over, or has only its last move left, which many programs do not ask for."""
    after = options(position)
    return len(after) <= 1 and not any(map(options, after.values()))


def common_moves(positions: Iterable[Position]) -> list[Take]:
    """The moves that are legal in all of them."""
    first, *rest = map(options, positions)
    return [take for take in first if all(take in other for other in rest)]


def illegal_moves(kind: str, position: Position, example: Position, rng: random.Random) -> list[Take]:
    """The illegal moves of one kind, which may be none."""
    legal, heaps = options(position), position.heaps
    open_heaps = sorted({take.heap for take in legal})
    heap = rng.choice(open_heaps)
    least = min(int(take.amount) for take in legal)
    match kind:
        case "zero" | "text":
            return [Take(heap, 0 if kind == "zero" else "some")]
        case "negative":  # a silent computer may take back just what one of these adds
            return [Take(heap, -1), Take(heap, -4)]
        case "too-many":
            amounts = (n for n in range(1, heaps[heap] + 1) if (heap, n) not in legal)
            return [Take(heap, n) for n in itertools.islice(amounts, 1)]
        case "overdraw":  # only where it is the heap's size alone that limits the move
            whole = (each for each in open_heaps if (each, heaps[each]) in legal)
            return [Take(each, n) for each in whole if (n := _overdraft(example, heaps[each]))]
        case "empty-heap":
            return [Take(each, least) for each, size in enumerate(heaps) if not size]
    return [Take(each, least) for each in (len(heaps), -1) if len(heaps) > 1]


def _overdraft(example: Position, size: int) -> int:
    """An amount just above a heap's size that a larger heap would allow, or else 0."""
    for amount in range(size + 1, size + 4):
        if (larger := position_of(example, (amount + 1,))) and (0, amount) in options(larger):
            return amount
    return 0


@dataclass(frozen=True)
class Typing:
    """How a program wants a move typed."""

    lines: tuple[str, ...] = ("{count}",)
    names: tuple[str, ...] = _FROM_ONE

    def name(self, heap: int) -> str:
        """A heap's name, or for one that does not exist a name like it."""
        if 0 <= heap < len(self.names):
            return self.names[heap]
        if self.names[0].isdecimal():
            return str(int(self.names[0]) + heap)
        return "Z" if len(self.names[0]) == 1 else "nowhere"

    def is_split_of(self, other: Typing) -> bool:
        """Whether it types on two lines what the other types on one."""
        joined = [re.sub("[ ,]", "", line) for line in other.lines]
        return len(self.lines) == 2 and self.names == other.names and joined == ["".join(self.lines)]

    def write(self, take: Take, heaps: Sequence[int]) -> list[str]:
        """The lines to type."""
        size = heaps[take.heap] if 0 <= take.heap < len(heaps) else 1
        left = size - take.amount if isinstance(take.amount, int) else take.amount
        fields = {"heap": self.name(take.heap), "count": take.amount, "left": left}
        return [re.sub(r"\{(\w+)\}", lambda field: str(fields[field[1]]), line) for line in self.lines]

    def describe(self, take: Take, heaps: Sequence[int]) -> str:
        """A move in words, with the program's own name for the heap."""
        return f"{take.amount}" + f" from heap {self.name(take.heap)}" * (len(heaps) > 1)


def typings(
    lines: tuple[str, ...], names: tuple[str, ...], screen: str, *, one_heap: bool
) -> Iterator[Typing]:
    """The ways to try, given what the teacher has fixed. The likeliest for a first screen come first."""
    if one_heap:
        yield Typing(lines or ("{count}",), names or _FROM_ONE)
        return
    numbers = [_FROM_ZERO, _FROM_ONE] if _HEAP_ZERO.search(screen) else [_FROM_ONE, _FROM_ZERO]
    letters = [_SMALL_LETTERS, _CAPITALS] if re.search(r"\bb\b", screen) else [_CAPITALS, _SMALL_LETTERS]
    usual = letters + numbers if re.search(r"(?i)\bb\b", screen) else numbers + letters
    for likely in ([names],) if names else (usual[:2], usual[2:]):
        for each, named in itertools.product([lines] if lines else _FORMATS, likely):
            yield Typing(each, named)

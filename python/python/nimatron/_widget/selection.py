"""Turns clicks into a move. It knows no game: what a click means is found by asking which moves are legal."""

from dataclasses import dataclass, field

from nimatron._core import Move, Position, Take
from nimatron._layout import NOTHING, Run

# As long as the longest octal code, the only games that take from the middle of a row.
LONGEST_RUN = 64


@dataclass(frozen=True)
class Handling:
    """What a heap offers to the mouse."""

    cuts: bool  # It can be split without taking anything.
    runs: bool  # Objects can be taken from the middle, so it matters which are picked.
    objects: bool

    @classmethod
    def of(cls, position: Position, part: int, heap: int, size: int) -> "Handling":
        legal = position.legal_moves()

        def allows(start: int, count: int) -> bool:
            return Move(takes=[Run(start, start + count).take(heap, size)], component=part) in legal

        counts = range(1, min(size, LONGEST_RUN) + 1)
        cuts = size > 1 and allows(1, 0)
        runs = any(allows(1, count) for count in counts if count <= size - 2)
        return cls(cuts, runs, not cuts or runs or any(allows(0, count) for count in counts))


@dataclass
class Selection:
    """The objects or coins picked so far, all in one part of a position."""

    position: Position
    part: int = 0
    runs: dict[int, Run] = field(default_factory=dict)
    flips: set[int] = field(default_factory=set)

    @classmethod
    def of(cls, position: Position, move: Move) -> "Selection":
        heaps = position.components[move.component].heaps
        runs = {take.heap: Run.of(take, heaps[take.heap]) for take in move.takes}
        return cls(position, move.component, runs, set(move.flips))

    def move(self) -> Move | None:
        """The move that the selection spells, legal or not."""
        if self.flips:
            return Move(flips=sorted(self.flips), component=self.part)
        return self._move_of(self.runs) if self.runs else None

    def click(self, key: str) -> None:
        """Act on a button of the board, by the key that `board_html` gave it."""
        kind, *numbers = key.split(":")
        part, heap, index = map(int, numbers)
        if part != self.part:
            self.part, self.runs, self.flips = part, {}, set()
        if kind == "coin":
            self.flips ^= {index}
            return
        old = self.runs.pop(heap, NOTHING)
        new = Run(index, index) if kind == "cut" else self._pick(heap, index, old)
        if new in (old, NOTHING):
            return
        together = Move(takes=[Take(other, 1) for other in sorted({heap, *self.runs})], component=part)
        if together not in self.position.legal_moves():
            self.runs = {}
        self.runs[heap] = new

    def _pick(self, heap: int, index: int, old: Run) -> Run:
        size = self.position.components[self.part].heaps[heap]
        if not Handling.of(self.position, self.part, heap, size).runs:
            return Run(index, size)
        alone = Run(index, index + 1)
        if old.start == old.stop or old == alone:
            return alone
        if index == old.start:
            return Run(index + 1, old.stop)
        if index == old.stop - 1:
            return Run(old.start, index)
        longer = Run(min(index, old.start), max(index + 1, old.stop))
        adjacent = index in (old.start - 1, old.stop)
        if adjacent or (longer != old and self._move_of({heap: longer}) in self.position.legal_moves()):
            return longer
        return alone

    def _move_of(self, runs: dict[int, Run]) -> Move:
        heaps = self.position.components[self.part].heaps
        return Move(takes=[runs[heap].take(heap, heaps[heap]) for heap in sorted(runs)], component=self.part)

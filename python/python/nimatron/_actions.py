"""Numbers every move that can arise in a game, as a learner with a fixed action space needs."""

from dataclasses import dataclass
from typing import Any

from nimatron._core import Component, InvalidArgument, Move, Position, Take, sequence
from nimatron._walk import too_many, walk


@dataclass(frozen=True)
class Survey:
    """One part of a position: its possible moves, and the length and top entry of its `numbers`."""

    moves: set[Move]
    width: int
    top: int


def numbers(component: Component) -> list[int]:
    """A component's state, as an agent observes it."""
    limit = [] if component.limit is None else [component.limit]
    return [*component.heaps, *(int(face == "H") for face in component.coins), *limit]


def survey(component: Component, max_moves: int) -> Survey:
    if _has_separate_heaps(component):
        return _survey_heaps(component, max_moves)
    state = component.coins or str(list(component.heaps)).replace(",", "")
    limit = "" if component.limit is None else f" limit {component.limit}"
    moves: set[Move] = set()
    width = top = 0
    for position, options in walk(Position(f"{component.rules} {state}{limit}"), max_moves):
        moves.update(move for move, _ in options)
        observed = numbers(position.components[0])
        width, top = max(width, len(observed)), max([top, *observed])
    return Survey(moves, width, top)


def actions(surveys: list[Survey]) -> tuple[Move, ...]:
    """The moves of all the parts. Ordering by count and then by heap gives Nim its OpenSpiel numbers."""

    def order(move: Move) -> Any:
        return len(move.takes), [(take.count, take.heap, take.into) for take in move.takes], move.flips

    return tuple(
        Move(flips=move.flips, component=part) if move.flips else Move(takes=move.takes, component=part)
        for part, found in enumerate(surveys)
        for move in sorted(found.moves, key=order)
    )


def _has_separate_heaps(component: Component) -> bool:
    """Whether each heap is a game of its own, which is when the engine has a sequence for the rules."""
    try:
        sequence(component.rules, 0)
    except InvalidArgument:
        return False
    return bool(component.heaps)


def _survey_heaps(component: Component, max_moves: int) -> Survey:
    """Looks at one heap of each size, since the positions of a game that splits are far too many."""
    top = max(component.heaps)
    if top > max_moves:
        raise too_many(max_moves)
    if component.ruleset == "nim":
        # Listing the moves of every size would cost the square of this.
        takes = {Take(0, count) for count in range(1, top + 1)}
        width = len(component.heaps)
    else:
        takes, most_parts, spent = set(), [1] * (top + 1), 0
        rules = Position(f"{component.rules} 0")
        for size in range(top + 1):
            heap = rules.with_heaps(size)
            spent += heap.legal_moves().count()
            if spent > max_moves:
                raise too_many(max_moves)
            for move in heap.legal_moves():
                takes.update(move.takes)
                most_parts[size] = max(
                    most_parts[size], sum(most_parts[left] for left in heap.play(move).heaps)
                )
        width = sum(most_parts[size] for size in component.heaps)
    if len(takes) * width > max_moves:
        raise too_many(max_moves)
    return Survey({Move(heap, take.count, take.into) for take in takes for heap in range(width)}, width, top)

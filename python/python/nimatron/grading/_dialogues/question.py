"""A console game as a part of an assignment."""

from __future__ import annotations

import itertools
import random
from collections.abc import Sequence
from dataclasses import dataclass

from nimatron._core import BudgetExceeded, Position
from nimatron._shared.words import plural

from .._questions.moves import MoveQuestion
from .._questions.question import Groups
from .moves import MOST_OBJECTS
from .script import Script


@dataclass(frozen=True)
class Dialogue(MoveQuestion):
    """Its positions are the starts that the program is told, and it has a seed for each game."""

    script: Script

    ask = "dialogue"
    own_keys = ("games",)
    unit = "game"

    def choose(
        self, positions: list[Position], groups: Groups, rng: random.Random
    ) -> tuple[list[Position], list[int]]:
        script = self.script
        if script.tells_start:
            # A game from a tiny position shows little, but a teacher's own list has no groups and is kept.
            starts = positions[len(positions) // 2 :] if groups else list(positions)
            rng.shuffle(starts)
        else:
            starts = [script.example] * script.has_start
        if any(sum(start.heaps) > MOST_OBJECTS for start in starts):
            raise BudgetExceeded(f"a console game may start with up to {MOST_OBJECTS:,} objects")
        games = list(itertools.islice(itertools.cycle(starts), script.games))
        return games, [rng.getrandbits(32) for _ in range(script.games)]

    @property
    def asked(self) -> str:
        return self.script.ask

    def describe(self, positions: Sequence[Position]) -> str:
        return plural(self.script.games, self.unit)

    def guess(self, positions: list[Position], rng: random.Random) -> float:
        """Nothing yet: what guessing gets depends on the positions that come up."""
        return 0

"""What all kinds of question have in common. Each value of `ask` is one subclass of `Question`."""

from __future__ import annotations

import random
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Protocol

from nimatron._core import Move, Position
from nimatron._shared.words import plural

from .._sandbox.replies import Reply
from .._table import Table
from .._teacher.hooks import Rejected
from .answers import Convention, Illegal, Unreadable
from .solved import is_win

Groups = dict[str, frozenset[Position]]
"""The positions of each group, under its name for students."""


class Asker(Protocol):
    """A submission, as one part's question sees it."""

    def ask_all(self, positions: Sequence[Position]) -> list[Reply]:
        """A reply for each position."""

    def ask_next(self, position: Position) -> Reply:
        """The reply for a position that depends on earlier replies."""


@dataclass(frozen=True, slots=True)
class Case:
    """A position, the submission's reply, and what is wrong with that."""

    position: Position
    reply: Reply
    problem: str = ""
    """Empty when right; else wrong, illegal, unreadable, nothing, needless, or the reply's failure."""
    detail: str = ""
    move: Move | None = None


@dataclass(frozen=True)
class Tally:
    """How a submission did on one part."""

    cases: list[Case]
    failed: list[Case]
    """One for each position that it got wrong, or each game that it lost."""
    results: list[tuple[Position, bool]]
    """Whether it got each position right, or won the game from it."""
    share: float
    summary: str


@dataclass(frozen=True)
class Misreading:
    """A way to misunderstand the assignment."""

    name: str
    advice: str
    changes: dict[str, object] = field(default_factory=dict)
    """The fields of the `Convention`, as the student took them to be."""
    other_ending: bool = False
    other_player: bool = False


# Its name and advice depend on the game, so they are worded once it is found.
OTHER_ENDING = Misreading("", "", other_ending=True)


@dataclass(frozen=True)
class Question(ABC):
    """What a part asks of each position, and how an answer is judged and corrected."""

    convention: Convention

    ask: ClassVar[str]
    """Its name in an assignment file."""
    own_keys: ClassVar[tuple[str, ...]] = ()
    """Keys of a part that no other question takes."""
    unit: ClassVar[str] = "position"
    """What is counted as right or wrong."""
    asks_finished: ClassVar[bool] = True
    """Whether a position without a move can be asked."""
    answer_is_list: ClassVar[bool] = False
    """Whether an answer may fill any number of lines, or none."""
    outcome_is_secret: ClassVar[bool] = True
    """Whether it would give answers away to ask won and lost positions apart."""
    is_about_winning: ClassVar[bool] = True
    """Whether won and lost positions, and the engine's explanation, bear on the answer."""
    form_advice: ClassVar[str] = "set returns and first_heap to match it, or mark these answers yourself"
    """What a teacher can do about answers that could not be read."""

    @classmethod
    def read(cls, table: Table, convention: Convention, example: Position) -> Question:
        """The question as a part sets it, for the game of the example."""
        return cls(convention)

    @property
    def asked(self) -> str:
        """The value of the part's `ask`."""
        return self.ask

    @property
    def takes_any_value(self) -> bool:
        """Whether an answer must be judged as it is, and not as plain data."""
        return False

    def choose(
        self, positions: list[Position], groups: Groups, rng: random.Random
    ) -> tuple[list[Position], list[int]]:
        """Which of the drawn positions to ask, and a seed for each if it needs one."""
        return positions, []

    def describe(self, positions: Sequence[Position]) -> str:
        """How much is asked."""
        return f"{plural(len(positions), self.unit)}, {sum(map(is_win, positions)):,} won"

    @abstractmethod
    def guess(self, positions: list[Position], rng: random.Random) -> float:
        """The share that the best constant answer, or a random legal move, gets right."""

    def put(self, positions: Sequence[Position], seeds: Sequence[int], asker: Asker) -> Tally:
        """Ask the submission, and judge its replies."""
        replies = asker.ask_all(positions)
        cases = [self.judge(*pair) for pair in zip(positions, replies, strict=True)]
        return self._tally(cases)

    def _tally(self, cases: list[Case]) -> Tally:
        failed = [case for case in cases if case.problem]
        right = len(cases) - len(failed)
        summary = f"Right in {right:,} of {plural(len(cases), self.unit)}."
        return Tally(
            cases, failed, [(case.position, not case.problem) for case in cases], right / len(cases), summary
        )

    def judge(self, position: Position, reply: Reply) -> Case:
        """Hold one reply against the engine."""
        if reply.failure:
            return Case(position, reply, reply.failure, reply.detail)
        if isinstance(reply.value, Rejected):
            return Case(position, reply, "unreadable", reply.value.message)
        try:
            return self._judge(position, reply)
        except Unreadable as error:
            return Case(position, reply, "unreadable", str(error))
        except Illegal as error:
            return Case(position, reply, "illegal", str(error))

    @abstractmethod
    def _judge(self, position: Position, reply: Reply) -> Case:
        """The same for a reply that is an answer. May raise `Unreadable` or `Illegal`."""

    @abstractmethod
    def correction(self, case: Case, *, program: bool) -> list[str]:
        """Lines that give the right answer, as a function or a program would write it."""

    def misreadings(self) -> list[list[Misreading]]:
        """The ways to misunderstand this question. Those in one list exclude each other."""
        return []

    def ending_matters(self, position: Position, other: Position) -> bool:
        """Whether the right answer differs in `other`, the same position under the other ending."""
        return False

    def fails_other_ending(self, position: Position, other: Position) -> bool:
        """Whether the best answer for `other` is wrong for this position."""
        return self.ending_matters(position, other)

    def groups_of(self, position: Position) -> list[str]:
        """The names of this question's own groups that a won position is in."""
        return []

    def may_answer(self, line: str) -> bool:
        """Whether a program's line could be an answer, and not a prompt."""
        return any(map(str.isdigit, line))

    def is_answer(self, position: Position, text: str) -> bool:
        """Whether a program's text reads as an answer, right or wrong."""
        return self.judge(position, Reply(text)).problem in ("", "wrong", "needless")

    def could_be_right(self, cases: Sequence[Case]) -> bool:
        """Whether some other way of reading these answers might make them right."""
        return len(cases) == 1 or len({case.reply.shown for case in cases}) > 1

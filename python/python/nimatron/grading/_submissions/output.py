"""Finds a program's answers among its prompts.

A prompt cannot be told from an answer in one line: `Enter 2 heaps: 0 3` and `heap 2: 3` look alike. So one
way of reading is chosen for all of a part's output, the one under which most answers have the form asked for.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from nimatron._core import Position

from .._questions.question import Question
from .._text import TERMINAL_CODE

_PROMPT_END = re.compile(r"[:?>=]+")
_PROMPT_CUT = re.compile(r"\s+|(?<=\S)(?=\d)")  # an answer may follow its prompt without a space
_LETTER = re.compile(r"[^\W\d_]")
_MOST_CHARACTERS = 100_000
_MOST_COMPARED, _LONGEST_COMPARED = 200, 10_000
_MOST_PROMPT_CUTS = 40
_MOST_CLOSING_LINES = 2
_FEWEST_TO_VARY = 5
_KEPT_AT_EACH_END, _LONGEST_KEPT = 5, 200


def visible_lines(output: str) -> list[str]:
    """The lines that are not blank, as a terminal shows them."""
    return [line.strip() for line in TERMINAL_CODE.sub("", output).splitlines() if line.strip()]


def excerpt(lines: Sequence[str]) -> str:
    """The first and the last lines as they were printed."""
    if len(lines) > 2 * _KEPT_AT_EACH_END:
        lines = [*lines[:_KEPT_AT_EACH_END], "...", *lines[-_KEPT_AT_EACH_END:]]
    return "\n".join(line if len(line) <= _LONGEST_KEPT else "..." + line[-_LONGEST_KEPT:] for line in lines)


@dataclass(frozen=True)
class _Reading:
    """What to leave out of a run's output. By default, the answer is the whole of the last line."""

    closing_lines: int = 0
    """Lines of words after the answer, such as `Play again?`."""
    prompt_ends: int = 0
    """The answer follows the last colon or the like (1), the one before that (2), and so on."""
    prompt: str = ""
    """The answer follows this text."""
    words: bool = False
    """The answer follows the last word."""

    def answer(self, lines: Sequence[str], whole: bool) -> str:
        if self.closing_lines and all(map(_LETTER.search, lines[-self.closing_lines :])):
            lines = lines[: -self.closing_lines]
        text = "; ".join(lines if whole else lines[-1:])
        if self.prompt_ends and (ends := [found.end() for found in _PROMPT_END.finditer(text)]):
            text = text[ends[-self.prompt_ends :][0] :]
        if self.words and (rest := _LETTER.split(text)[-1].strip(" .)")):
            text = rest
        return text.removeprefix(self.prompt).lstrip("; ")


@dataclass
class _Trial:
    """How a reading has done so far."""

    misses: int = 0
    answers: set[str] = field(default_factory=set)


class OutputReader:
    """Reads one program's answers to one part."""

    def __init__(self, question: Question) -> None:
        self._question = question
        self._outputs: dict[Position, Sequence[str]] = {}
        self._trials = {_Reading(): _Trial()}
        self._compared = 0

    @property
    def misses(self) -> int:
        """How many of the outputs compared hold no answer, under the best reading."""
        return self._trials[self._best].misses

    @property
    def _best(self) -> _Reading:
        # An earlier line that always gives the same answer is a prompt with a number in it.
        def rank(reading: _Reading) -> tuple[bool, int]:
            trial = self._trials[reading]
            constant = len(trial.answers) == 1 and self._compared >= _FEWEST_TO_VARY
            return constant and reading.closing_lines > 0, trial.misses

        return min(self._trials, key=rank)

    def add(self, position: Position, lines: Sequence[str]) -> None:
        """Take in what the program printed for a position."""
        if self._question.answer_is_list:
            lines = "\n".join(lines)[:_MOST_CHARACTERS].splitlines()
        else:
            lines = [line[:_MOST_CHARACTERS] for line in lines[-1 - _MOST_CLOSING_LINES :]]
        known, self._outputs[position] = position in self._outputs, lines
        if known or self._compared >= _MOST_COMPARED or not _is_short(lines):
            return
        if len(self._trials) > 1:
            self._compare(position)
        elif not self._question.is_answer(position, self._read(_Reading(), position)):
            self._trials = {reading: _Trial() for reading in self._readings(lines)}
            for each in [each for each, said in self._outputs.items() if _is_short(said)][-_MOST_COMPARED:]:
                self._compare(each)

    def answer(self, position: Position) -> str:
        """The answer for a position, by all that has been taken in so far."""
        return self._read(self._best, position)

    def _compare(self, position: Position) -> None:
        self._compared += 1
        for reading, trial in self._trials.items():
            text = self._read(reading, position)
            trial.answers.add(text)
            trial.misses += not self._question.is_answer(position, text)

    def _read(self, reading: _Reading, position: Position) -> str:
        return reading.answer(self._outputs[position], self._question.answer_is_list)

    def _readings(self, lines: Sequence[str]) -> Iterator[_Reading]:
        """The plainest first, since the first wins a tie."""
        for closing in range(_MOST_CLOSING_LINES + 1):
            yield from (_Reading(closing, prompt_ends=count) for count in range(4))
            text = _Reading(closing).answer(lines, self._question.answer_is_list)
            for cut in itertools.islice(_PROMPT_CUT.finditer(text), _MOST_PROMPT_CUTS):
                if re.search(r"[^\d\s]", prompt := text[: cut.end()]):
                    yield _Reading(closing, prompt=prompt)
            yield _Reading(closing, words=True)


def _is_short(lines: Sequence[str]) -> bool:
    return sum(map(len, lines)) <= _LONGEST_COMPARED


def answer_lines(question: Question, positions: Sequence[Position], lines: list[str]) -> list[str]:
    """A batch's line for each position. A prompt left in would put every later answer in the wrong place."""
    count = len(positions)
    if len(lines) <= count:
        return lines

    def misses(chosen: list[str]) -> int:
        reader = OutputReader(question)
        for position, line in list(zip(positions, chosen, strict=False))[:: max(1, count // 30)]:
            reader.add(position, [line])
        return reader.misses

    likely = [line for line in lines if question.may_answer(line)]
    unprompted = [line for line in likely if not _PROMPT_END.match(line[-1])]
    choices = [likely, unprompted, [line for line in likely if not _LETTER.search(line)]]
    # Where the words do not tell, the answers still come at even steps after a heading.
    step = len(lines) // count
    choices += [lines[first::step] for first in range(min(10, len(lines) - step * (count - 1)))]
    enough = [chosen for chosen in choices if len(chosen) >= count]
    return min(enough, key=lambda chosen: (misses(chosen), len(chosen) > count))[:count]


def lines_around(answers: list[str], lines: list[str]) -> list[list[str]]:
    """All that a batch printed for each answer, if it printed as many lines for each."""
    step, spare = divmod(len(lines), max(1, len(answers)))
    for first in (spare, *range(min(spare, 10))):
        blocks = [lines[first + index * step : first + (index + 1) * step] for index in range(len(answers))]
        if all(answer in block for answer, block in zip(answers, blocks, strict=True)):
            return blocks
    return [[answer] for answer in answers]

"""Remembers the sheets that were handed out, so that answers are marked against those very problems."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path

from nimatron._core import InvalidArgument, NimatronError, Position

from .._text import replacing
from .pools import Pool
from .sheet import Handout, Problem, Sheet

_NAME, _FORMAT = ".sheets.json", 1


def save(out: Path, sheet: Sheet, handouts: list[Handout]) -> None:
    """Write the record."""
    students = [
        {"key": each.key, "name": each.name, "logins": each.logins, "id": each.id}
        | {"parts": [[[problem.number, str(problem.position)] for problem in part] for part in each.parts]}
        for each in handouts
    ]
    record = {"format": _FORMAT, "seed": sheet.seed, "fingerprint": sheet.fingerprint, "students": students}
    with replacing(out / _NAME) as file:
        json.dump(record, file)


class Record:
    """The sheets in a folder."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._reading():
            record = json.loads(path.read_bytes())
            known = record["format"] == _FORMAT
        if not known:
            raise InvalidArgument(f"a later release of Nimatron made the sheets in {path.parent}: use that")
        with self._reading():
            self.seed: int = record["seed"]
            self.fingerprint: str = record["fingerprint"]
            self._students = record["students"]
            self.keys: set[str] = {each["key"] for each in self._students}

    def handouts(self, pools: list[Pool]) -> list[Handout]:
        """Each student's. A game of the teacher's own has no notation, so it is found among the pools."""
        known = [pool.positions for pool in pools]
        with self._reading():
            return [
                Handout(**each | {"parts": list(map(_problems, each["parts"], known))})
                for each in self._students
            ]

    @contextlib.contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, TypeError, KeyError, NimatronError):
            raise InvalidArgument(
                f"{self._path} is damaged: delete it, and make the same sheets again"
            ) from None


def _problems(part: list[tuple[int, str]], known: dict[str, Position]) -> list[Problem]:
    return [Problem(number, known[text] if text in known else Position(text)) for number, text in part]


def load(out: Path) -> Record | None:
    """The record of a folder, if it has sheets."""
    return Record(out / _NAME) if (out / _NAME).exists() else None

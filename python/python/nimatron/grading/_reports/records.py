"""The class as a results folder remembers it: what a run resumes from, and the class files are made of."""

from __future__ import annotations

import contextlib
import dataclasses
import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Protocol

from .._names import name_order
from .._submissions.naming import read_name, read_upload
from .._text import clean, listed, replacing
from .._times import read_time
from .attempts import succeed
from .coursework import Coursework
from .formats import STUDENT_FILES, write_student_files
from .marks import Marks


class Work(Protocol):
    """What was found of one student in this run, with the fields of a `Submission`."""

    name: str
    student: str
    other_names: set[str]


class Records:
    """One file for each submission, read one at a time so that memory does not grow with the class."""

    def __init__(self, out: Path, assignment: Coursework, rule_on: Callable[[Marks], Marks]) -> None:
        self._rule_on = rule_on
        self._out, self._folder, self._assignment = out, out / ".marks", assignment
        self.names: list[str] = []
        """The rows of the class files."""
        self.current: set[str] = set()
        """The names whose record holds: the others are still waiting to be marked."""
        self._passed_over: dict[str, str] = {}
        """The submissions that leave an earlier mark standing, and the warning for each."""
        self.retitled = False
        """Whether a record of another title has been replaced."""
        self.earlier_names = {marks.name: _student(marks) for marks in self.stored()}
        """The records from before this run, and the student of each."""
        self._by_student = {student: name for name, student in self.earlier_names.items() if student}

    def load(self, name: str) -> Marks | None:
        """A record of this or an earlier run, if it is whole."""
        try:
            return Marks.read(json.loads((self._folder / f"{name}.json").read_bytes()))
        except (OSError, ValueError, TypeError, KeyError, AttributeError):
            return None

    def save(self, marks: Marks) -> None:
        """Write the student's files, and then the record that vouches for them."""
        write_student_files(self._assignment, marks, self._out / marks.name)
        with replacing(self._folder / f"{marks.name}.json") as file:
            json.dump(dataclasses.asdict(marks), file)

    def enter(self, attempts: list[Marks]) -> bool:
        """Record a submission's attempts, oldest first. False if the student's earlier record must stand."""
        marks = attempts[-1]
        stored = self.load(marks.name)
        earlier = stored or self.load(self._by_student.get(_student(marks), marks.name))
        self.retitled |= bool(stored and stored.title not in ("", self._assignment.title))
        if earlier and not (self._fits(earlier) and (self._out / earlier.name).is_dir()):
            earlier = None
        keep = self._assignment.term.attempts == "best"
        record = succeed(attempts, earlier, keep=keep)
        if earlier and not keep:
            if self._passes_over(marks, earlier):
                return False
            record = _in_place_of(record, earlier)
        record = self.settled(record)
        if record != stored or not self.has_files(record.name):
            self.save(record)
        self.current.add(record.name)
        return True

    def _passes_over(self, marks: Marks, earlier: Marks) -> bool:
        """Whether an attempt that was marked later may not take the earlier one's place."""
        if marks.work == earlier.work:
            return False
        if _is_older(marks, earlier) and not earlier.no_code:
            reason = "is older than the work that an earlier run marked"
        elif marks.no_code and earlier.score:
            reason = "has no code to run"
        else:
            return False
        self._passed_over[marks.name] = " ".join(
            [
                f"{marks.name} {reason}, so the mark of {earlier.name} stands.",
                f"To replace it, delete {self._out / earlier.name} and run again.",
                *marks.doubts * marks.no_code,
            ]
        )
        return True

    def settled(self, marks: Marks) -> Marks:
        """The marks under the term's rules, with the status that doubts and a confirmation give them."""
        if marks.status == "waiting":
            return marks
        marks = self._rule_on(marks)
        if not marks.parts and marks.override is None:
            return dataclasses.replace(marks, status="grader fault")
        in_doubt = marks.all_doubts and not self.is_confirmed(marks)
        return dataclasses.replace(marks, status="needs review" if in_doubt else "marked")

    def update(self, marks: Marks, class_doubts: list[str]) -> None:
        """Bring a record up to date with the rest of the class and with the teacher's files."""
        settled = self.settled(dataclasses.replace(marks, class_doubts=class_doubts))
        if settled != marks and marks.status != "waiting":
            self.save(settled)

    def renew_override(self, marks: Marks) -> None:
        """Take the teacher's score to be for the work that is there now."""
        self.save(dataclasses.replace(marks, overridden_work=marks.attempts[-1].work))

    def has_files(self, name: str) -> bool:
        """Whether the student's files are all there."""
        return all((self._out / name / file).exists() for file in STUDENT_FILES)

    def stored(self) -> Iterator[Marks]:
        """Every record in the folder."""
        for path in sorted(self._folder.glob("*.json")):
            if marks := self.load(path.stem):
                yield marks

    def foreign(self) -> Iterator[Marks]:
        """The records in the folder that have another title, parts or points."""
        return (marks for marks in self.stored() if not self._fits(marks))

    def confirm(self, marks: Marks) -> None:
        """Remember that the teacher accepts this score for this work, through any later marking."""
        with replacing(self._folder / f"{marks.name}.confirmed") as file:
            file.write(_confirmation(marks))

    def is_confirmed(self, marks: Marks) -> bool:
        """Whether the teacher has accepted this very score for this very work."""
        try:
            return (self._folder / f"{marks.name}.confirmed").read_text("utf-8") == _confirmation(marks)
        except (OSError, ValueError):
            return False

    def gather(self, submissions: Sequence[Work]) -> tuple[int, list[str]]:
        """Make the class: these submissions, and whoever else an earlier run marked.

        Returns how many others there are, and warnings.
        """
        submissions = [each for each in submissions if each.name not in self._passed_over]
        names = {submission.name for submission in submissions}
        by_name = {other: each.name for each in submissions for other in each.other_names}
        by_student = {each.student: each.name for each in submissions if each.student}
        others, unfit = [], []
        for marks in self.stored():
            if marks.name in names or not (self._out / marks.name).is_dir():
                continue
            if not self._fits(marks):
                unfit.append(marks.name)
            elif successor := by_name.get(marks.name) or by_student.get(_student(marks)):
                if successor in self.current:
                    self._forget(marks.name)
            else:
                others.append(marks.name)
        self.names = sorted([*names, *others], key=name_order)
        self.current.update(others)
        warnings = [warning for _, warning in sorted(self._passed_over.items())]
        versions = {"", self._assignment.fingerprint}
        if outdated := [m.name for m in self if {each.assignment for each in m.attempts} - versions]:
            warnings.append(
                f"The assignment or Nimatron has changed since it marked {listed(outdated)}. "
                "To mark everyone alike, run again on that folder too."
            )
        if unfit:
            warnings.append(
                f"The class files leave out {listed(unfit)}, marked with another title, parts or points. "
                "Run again on that folder, or give each assignment its own --out."
            )
        return len(others), warnings

    def _fits(self, marks: Marks) -> bool:
        """Whether the record is of this assignment."""
        assignment = self._assignment
        parts = [(clean(part.name), part.points) for part in assignment.parts]
        same_parts = not marks.parts or [(part.name, part.points) for part in marks.parts] == parts
        return same_parts and marks.title in ("", assignment.title)

    def _forget(self, name: str) -> None:
        """Delete a result that another has replaced, so that nobody hands it out."""
        (self._folder / f"{name}.json").unlink()
        for file in STUDENT_FILES:
            (self._out / name / file).unlink(missing_ok=True)
        with contextlib.suppress(OSError):  # the teacher keeps something there
            (self._out / name).rmdir()

    def row(self, name: str) -> Marks:
        """The marks that the class files show."""
        return (self.load(name) if name in self.current else None) or Marks(name, "waiting")

    def __iter__(self) -> Iterator[Marks]:
        return map(self.row, self.names)


def _confirmation(marks: Marks) -> str:
    scores = [marks.work, [[float(p.score), float(p.points)] for p in marks.parts]]
    # The doubts are only counted, since a later release may word them otherwise.
    term = [len(marks.term_doubts), marks.penalty, marks.override, marks.attempts[-1].work]
    return json.dumps(scores + term * bool(marks.term_doubts))


def _is_older(marks: Marks, earlier: Marks) -> bool:
    """By its name or time, or else because the record has replaced this very work before."""
    if marks.origin == earlier.origin:  # the teacher has chosen what that folder holds
        return False
    came_first = _came_first(marks, earlier)
    return [marks.origin, marks.work] in earlier.replaced if came_first is None else came_first


def _came_first(marks: Marks, earlier: Marks) -> bool | None:
    """Whether it was handed in before the work of an earlier run, if that can be told."""
    upload = read_name(earlier.name) if earlier.student is None else None  # release 0.1 kept no order
    order = list(upload.order) if upload else earlier.order
    if len(marks.order) == len(order) and marks.order != order and marks.student == _student(earlier):
        return marks.order < order
    if marks.handed_in and earlier.handed_in and marks.handed_in != earlier.handed_in:
        return read_time(marks.handed_in).timestamp() < read_time(earlier.handed_in).timestamp()
    return None


def _in_place_of(record: Marks, earlier: Marks) -> Marks:
    """The record, with what it must remember of the work that it replaces."""
    replaced, score = earlier.replaced, earlier.replaced_score
    if record.work != earlier.work and record.origin != earlier.origin:
        gone = [earlier.origin, earlier.work]
        replaced = replaced + [gone] * (gone not in replaced)
        # Release 0.1 kept no `work`, so its record may well be of these very files.
        in_order = not earlier.work or _came_first(record, earlier) is not None
        score = 0 if in_order else earlier.earned
    return dataclasses.replace(record, replaced=replaced, replaced_score=score)


def _student(marks: Marks) -> str:
    if marks.student is not None:
        return marks.student
    upload = read_upload(marks.name)
    return upload.student if upload else ""

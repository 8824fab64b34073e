"""Marks a class: in parallel, each result on disk as soon as it is known, resuming an earlier run."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import hashlib
import threading
from concurrent import futures
from pathlib import Path

from nimatron._shared.progress import SECONDS_BETWEEN_DRAWS, Report

from ._assignment.assignment import Assignment
from ._dialogues.marking import mark_session
from ._dialogues.playing import play
from ._dialogues.question import Dialogue
from ._questions.marking import mark
from ._questions.part import PreparedPart
from ._questions.part_marks import PartMarks
from ._reports.marks import Marks
from ._reports.records import Records
from ._reports.review import machine_doubts
from ._sandbox.isolation import Isolation
from ._sandbox.process import Stopped
from ._sandbox.replies import FAILURES
from ._submissions.archives import tidy
from ._submissions.copying import Copy
from ._submissions.listing import listing
from ._submissions.program_player import ProgramPlayer
from ._submissions.python_player import PythonPlayer
from ._submissions.sources import Source, prepare
from ._submissions.submission import Refused, Submission
from ._teacher.hooks import TeacherError, blaming_teacher
from ._text import clean
from ._times import show_time

_CLEAR_GAIN = 0.2  # of a part's points: code that moves at random gains less by luck


class Runner:
    """One run of the grader."""

    def __init__(
        self,
        assignment: Assignment,
        prepared: list[PreparedPart],
        isolation: Isolation,
        records: Records,
    ) -> None:
        self._assignment, self._prepared, self._isolation = assignment, prepared, isolation
        self._records = records
        self._stop = threading.Event()

    def run(self, submissions: list[Submission], jobs: int, regrade: bool, progress: Report) -> int:
        """Mark them all, and return how many were kept from an earlier run."""
        kept = done = 0
        waiting = iter(submissions)
        running: set[futures.Future[bool]] = set()
        # Threads are enough: the work is in the submissions' own processes.
        with futures.ThreadPoolExecutor(jobs) as pool:
            try:
                while done < len(submissions):
                    while len(running) < 2 * jobs and (submission := next(waiting, None)):
                        running.add(pool.submit(self._settle, submission, regrade))
                    finished, running = futures.wait(running, SECONDS_BETWEEN_DRAWS, futures.FIRST_COMPLETED)
                    kept += sum(future.result() for future in finished)
                    done += len(finished)
                    progress(done, len(submissions))
            finally:
                self._stop.set()
        return kept

    def _settle(self, submission: Submission, regrade: bool) -> bool:
        """Leave a submission's results on disk. True if an earlier run's were still good."""
        if self._stop.is_set():
            return False
        record = None if regrade else self._records.load(submission.name)
        earlier = {each.fingerprint: each for each in record.attempts if each.fingerprint} if record else {}
        try:
            attempts = [self._attempt(each, earlier) for each in (*submission.earlier, submission)]
        except Stopped:
            return False
        return self._records.enter(attempts) and all(each.fingerprint in earlier for each in attempts)

    def _attempt(self, submission: Submission, earlier: dict[str, Marks]) -> Marks:
        """The marks of one attempt, which are an earlier run's if that has its fingerprint."""
        try:
            with blaming_teacher(Stopped):
                marks = self._mark(submission, earlier)
        except Stopped:
            raise
        except Exception as error:  # whatever it is, it is not the student's and must not cost a grade
            marks = _fault(submission.name, self._isolation.name, error)
        return dataclasses.replace(
            marks,
            name=submission.name,
            student=submission.student,
            title=self._assignment.title,
            assignment=self._assignment.fingerprint,
            origin=submission.origin,
            order=list(submission.order),
            source=tidy(submission.entries[0].name),
            handed_in=show_time(submission.handed_in) if submission.handed_in else "",
            said_late=submission.said_late,
        )

    def _mark(self, submission: Submission, earlier: dict[str, Marks]) -> Marks:
        assignment, isolation, fingerprint = self._assignment, self._isolation, ""
        no_code, solutions, code = False, list[str](), list[list[str]]()
        with isolation.home() as (home, user):
            copy = Copy(submission, home / "work")
            try:
                copy.make()
                inputs = "".join(
                    [
                        assignment.fingerprint,
                        copy.fingerprint,
                        isolation.name,
                        *submission.notes,
                        *copy.doubts,
                    ]
                )
                fingerprint = hashlib.sha256(inputs.encode(errors="replace")).hexdigest()
                if fingerprint in earlier:
                    return dataclasses.replace(earlier[fingerprint], work=copy.fingerprint)
                source = prepare(assignment, home / "work")
                no_code, solutions = source.is_blank, [clean(name) for name in source.solutions]
                code = listing(
                    home / "work", source.folder / source.file, source.cells, assignment.support_files
                )
                parts, notes, doubts = self._play(source, home, user)
            except Refused as refusal:
                parts, notes, doubts = [_not_run(each) for each in self._prepared], [str(refusal)], []
                no_code = True
        notes = [clean(note) for note in submission.notes + notes]
        marks = Marks(
            submission.name,
            "marked",
            isolation.name,
            parts,
            notes,
            fingerprint,
            work=copy.fingerprint,
            no_code=no_code,
            solutions=solutions,
            code=code,
        )
        if all(part.passed for part in parts):  # full marks cannot be too low, whatever had to be guessed
            return marks
        doubts += [*copy.doubts, *(doubt for part in parts for doubt in part.doubts), *machine_doubts(marks)]
        return dataclasses.replace(marks, doubts=list(dict.fromkeys(map(clean, doubts))))

    def _play(
        self, source: Source, home: Path, user: int | None
    ) -> tuple[list[PartMarks], list[str], list[str]]:
        """Run the copy in the home. Returns each part's marks, the notes and the doubts."""
        assignment = self._assignment
        plan = self._isolation.plan(home, source.folder, user)
        player: PythonPlayer | ProgramPlayer = (
            PythonPlayer(assignment, plan, self._stop, source)
            if not assignment.parts[0].run
            else ProgramPlayer(assignment, plan, self._stop)
        )
        # Hidden parts go last, so that nothing remembered from them can show in visible feedback.
        order = sorted(self._prepared, key=lambda each: each.part.hidden)
        with contextlib.closing(player):
            results = {each.part.name: _mark_part(each, player) for each in order}
        parts = [results[part.name] for part in assignment.parts]
        failed = [each for each in order if each.part.points and not results[each.part.name].passed]
        if failed and isinstance(player, PythonPlayer):
            player.doubt_later_changes(
                lambda trial: any(_is_better(mark(each, trial), results[each.part.name]) for each in failed)
            )
        return parts, source.notes + player.notes, source.doubts + player.doubts


def _mark_part(prepared: PreparedPart, player: PythonPlayer | ProgramPlayer) -> PartMarks:
    part = prepared.part
    if isinstance(part.question, Dialogue) and isinstance(player, ProgramPlayer):
        script, talk = part.question.script, functools.partial(player.talk, seconds=part.seconds_per_call)
        with contextlib.closing(player):  # the next part gets a sandbox that skips no pauses
            session = play(script, talk, part.run, prepared.positions, prepared.seeds)
        return mark_session(part, script, session)
    return mark(prepared, player)


def _fault(name: str, isolation: str, error: Exception) -> Marks:
    """No mark. Only the teacher is told what went wrong in the teacher's file."""
    heading = "The grader failed, so this submission has no mark yet"
    whole = clean(f"{heading}: {str(error) or type(error).__name__}")
    if isinstance(error, TeacherError):
        return Marks(name, "grader fault", isolation, notes=[f"{heading}: {error.public}."], doubts=[whole])
    return Marks(name, "grader fault", isolation, notes=[whole])


def _is_better(trial: PartMarks, marks: PartMarks) -> bool:
    return trial.passed or trial.score - marks.score >= _CLEAR_GAIN * marks.points


def _not_run(prepared: PreparedPart) -> PartMarks:
    part = prepared.part
    return PartMarks(
        clean(part.name),
        0,
        part.points,
        False,
        part.hidden,
        "Nothing could be run.",
        "",
        [FAILURES["missing"]],
    )

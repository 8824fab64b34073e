"""`nimatron sheet --answers`: marks typed answers, into a results folder like that of `nimatron grade`."""

from __future__ import annotations

import argparse
import dataclasses
import tempfile
from collections import defaultdict
from pathlib import Path

from nimatron._core import InvalidArgument

from .._reports.marks import Marks
from .._reports.summary import Summary
from .._results import Results
from .._rosters.roster import Roster, Student
from .._submissions.naming import read_upload
from .._text import clean, listed
from .._times import show_time
from . import record
from .answers import read_answers
from .file import read_sheet
from .judging import judge
from .sheet import Handout, Sheet


def mark(args: argparse.Namespace) -> int:
    """Mark the answers, or only act on the teacher's word. The exit code is 1 if some are nobody's."""
    if not (recorded := record.load(args.out)):
        raise InvalidArgument(f"{args.out} holds no sheets: make them first, and give the same --out")
    sheet, pools = read_sheet(args.sheet, recorded.seed if args.seed is None else args.seed)
    if sheet.fingerprint != recorded.fingerprint:
        raise InvalidArgument(
            f"the sheets in {args.out} were made from another file, game or seed: name that one"
        )
    handouts = recorded.handouts(pools)
    results = Results(args, sheet, args.out / "results")
    records = results.records
    results.take_teachers_word()
    attempts, strays = _attempts(args.answers, sheet, handouts) if args.answers else ({}, [])
    for each in attempts.values():
        records.enter(each)
    _, warnings = records.gather([])
    if not records.names:
        raise InvalidArgument(strays[0] if strays else f"{args.answers} holds no answers")
    for marks in records:
        records.update(marks, [])
    missing = [each.name for each in handouts if each.key not in records.current]
    results.warnings = (
        strays + warnings + [f"No answers were found for {listed(missing, 20)}."] * bool(missing)
    )
    summary = Summary.of(records)
    positions = {str(position): position for each in handouts for position in each.positions}
    results.write(summary, [f"Seed {sheet.seed}."], positions.get)
    if args.json:
        results.print_json()
    else:
        results.print_text(summary, [])
    return 1 if strays else 0


def _attempts(path: Path, sheet: Sheet, handouts: list[Handout]) -> tuple[dict[str, list[Marks]], list[str]]:
    """Each student's attempts, oldest first, and a warning for each set of answers that is nobody's."""
    sheets = {Student(each.name, each.id, each.logins, [each.key]): each for each in handouts}
    with tempfile.TemporaryDirectory() as scratch:
        everyone = read_answers(path, sheet.problems, Path(scratch), with_times=bool(sheet.term.deadline))
    uploads = [read_upload(each.names[0]) for each in everyone]
    roster = Roster(next((upload.system for upload in uploads if upload), ""), list(sheets))
    roster.learn(each.names[0] for each in everyone)
    attempts, strays, origin = defaultdict(list), [], str(path.resolve())
    for answers, upload in zip(everyone, uploads, strict=True):
        found = (roster.owners(name, upload.student if upload else None) for name in answers.names)
        # A slip in a login may make it a classmate's, whose answers must not be replaced.
        if len(students := {owners[0][0] for owners in found if len(owners) == 1}) != 1:
            both = " and ".join(sorted(student.name for student in students))
            problem = f"it names {both}" if both else f'"{answers.names[-1]}" names no single student'
            strays.append(clean(f"{answers.place} is not marked: {problem}."))
            continue
        marks = judge(sheet, sheets[students.pop()], answers.typed, answers.doubts)
        marks = dataclasses.replace(
            marks, source=answers.place, handed_in=answers.handed_in, origin=origin, order=[*answers.order]
        )
        if upload:
            time = show_time(upload.time) if upload.time else ""
            marks = dataclasses.replace(marks, handed_in=time, said_late=upload.late, order=[*upload.order])
        attempts[marks.name].append(marks)
    return {key: _in_order(each) for key, each in attempts.items()}, strays


def _in_order(attempts: list[Marks]) -> list[Marks]:
    """One student's, oldest first. Of those that cannot be told apart, the last stands for the rest."""
    # A second file with no answers in it, such as a photograph, is not a later attempt.
    attempts = sorted(
        [each for each in attempts if not each.no_code] or attempts, key=lambda each: each.order
    )
    distinct: dict[object, Marks] = {}
    for each in attempts:
        ties = sum(other.order[:-1] == each.order for other in distinct.values())
        order = [*each.order, ties] * bool(each.order)  # two may come in one minute
        distinct.pop(key := tuple(order) or each.work, None)
        distinct[key] = dataclasses.replace(each, order=order)
    return list(distinct.values())

"""`nimatron sheet` without answers: makes the sheets, the key and a table to type answers into."""

from __future__ import annotations

import argparse
import csv
import json
import sys
from pathlib import Path

from nimatron._core import InvalidArgument
from nimatron._shared.words import plural

from .._names import name_order
from .._rosters.roster import Student
from .._rosters.rosters import read_roster
from .._text import cell, clean, replacing
from . import record
from .dealing import deal, twins
from .file import read_sheet
from .pages import write_key, write_sheets
from .sheet import Handout, Sheet

_MOST_STUDENTS = 5000


def make(args: argparse.Namespace) -> int:
    """Write the folder. Students whom an earlier run gave these sheets keep them."""
    out: Path = args.out
    students = _students(args)
    sheet, pools = read_sheet(args.sheet, args.seed)
    handouts = {each.key: each for each in deal(sheet, pools, students)}
    if earlier := record.load(out):
        if earlier.fingerprint == sheet.fingerprint:
            handouts |= {each.key: each for each in earlier.handouts(pools)}
        elif not args.replace:
            raise InvalidArgument(
                f"{out} holds other sheets, and answers to those are marked from there. "
                "Choose another --out, or pass --replace if they were not handed out"
            )
        for gone in earlier.keys - handouts.keys():
            (out / "students" / f"{Path(gone).name}.html").unlink(missing_ok=True)
    everyone = sorted(handouts.values(), key=lambda each: name_order(each.name))

    examples = [pool.example for pool in pools]
    record.save(out, sheet, everyone)
    write_sheets(out / "sheets.html", sheet, examples, everyone)
    for handout in everyone:
        write_sheets(out / "students" / f"{handout.key}.html", sheet, examples, [handout])
    write_key(out / "key.html", sheet, everyone)
    _write_blank(out / "blank-answers.csv", sheet, everyone)
    _say(args, sheet, everyone)
    return 0


def _students(args: argparse.Namespace) -> list[Student]:
    if args.copies is not None and not 1 <= args.copies <= _MOST_STUDENTS:
        raise InvalidArgument(f"--copies must be from 1 to {_MOST_STUDENTS:,}, not {args.copies:,}")
    students = [student for path in args.roster or [] for student in read_roster(path)[0].students]
    students += [Student(name.strip()) for name in args.student or [] if name.strip()]
    students += [Student(f"Sheet {number + 1}") for number in range(args.copies or 0)]
    if not students:
        raise InvalidArgument("say who the sheets are for, with --roster CSV, --student NAME or --copies N")
    return students


def _write_blank(path: Path, sheet: Sheet, handouts: list[Handout]) -> None:
    logins = any(each.logins for each in handouts)
    with replacing(path, "utf-8-sig") as file:
        rows = csv.writer(file)
        rows.writerow(["name", *["login"] * logins, *range(1, sheet.problems + 1)])
        for each in handouts:
            rows.writerow(
                [cell(each.name), *[cell("".join(each.logins[:1]))] * logins, *[""] * sheet.problems]
            )


def _say(args: argparse.Namespace, sheet: Sheet, handouts: list[Handout]) -> None:
    out, warnings = args.out, twins(handouts)
    if args.json:
        sheets = [
            {"name": each.key, "student": each.name, "file": str(out / "students" / f"{each.key}.html")}
            | {"positions": list(map(str, each.positions))}
            for each in handouts
        ]
        result = {"title": sheet.title, "seed": sheet.seed, "points": sheet.points}
        print(json.dumps(result | {"sheets": sheets, "warnings": warnings}, indent=2))
        return
    made = f"{plural(len(handouts), 'sheet')} of {plural(sheet.problems, 'problem')}"
    print(f"Made {made}, with seed {sheet.seed}.")
    print(f"To print: {out / 'sheets.html'}\nTo send: {out / 'students'}\nKey: {out / 'key.html'}")
    print(f"For typed answers, a copy of: {out / 'blank-answers.csv'}", flush=True)
    for warning in warnings:
        print(clean(f"Warning: {warning}"), file=sys.stderr)

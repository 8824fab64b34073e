"""The forms of `nimatron grade` that mark nothing: what each does and prints."""

from __future__ import annotations

import argparse
import json
import shlex
from pathlib import Path

from nimatron._core import InvalidArgument

from ._assignment.assignment import Assignment
from ._assignment.file import read_assignment
from ._assignment.starter import write_starter
from ._kit.archive import write_kit
from ._kit.practice import practice
from ._questions.part import PreparedPart
from ._questions.prepared import prepare_part
from ._reports.bundle import write_bundle
from ._text import clean, number


def read(path: Path) -> tuple[Assignment, list[PreparedPart]]:
    """An assignment, and its parts made ready to mark."""
    assignment, parts = read_assignment(path)
    return assignment, [prepare_part(part, assignment.seed) for part in parts]


def _say(args: argparse.Namespace, result: object, lines: list[str]) -> None:
    print(json.dumps(result, indent=2) if args.json else clean("\n".join(lines)))


def start(args: argparse.Namespace) -> int:
    """`--init`."""
    path = args.assignment or Path()
    path = path if path.suffix == ".toml" else path / "assignment.toml"
    written = [str(each) for each in write_starter(path)]
    command = shlex.join(["nimatron", "grade", str(path), str(path.parent / "submissions")])
    _say(args, {"written": written}, [*(f"Wrote {each}" for each in written), f"Try it: {command}"])
    return 0


def bundle(args: argparse.Namespace) -> int:
    """`--bundle`."""
    if args.bundle.suffix != ".zip":
        raise InvalidArgument(f"--bundle names the zip to write, such as autograder.zip, not {args.bundle}")
    assignment, _ = read(args.assignment)
    write_bundle(assignment, args.bundle)
    advice = f"Upload it to Gradescope, and set the autograder's points to {number(assignment.points)}."
    _say(args, {"written": [str(args.bundle)]}, [f"Wrote {args.bundle}. {advice}"])
    return 0


def kit(args: argparse.Namespace) -> int:
    """`--kit`."""
    if args.kit.suffix != ".zip":
        raise InvalidArgument(f"--kit names the zip to write, such as kit.zip, not {args.kit}")
    assignment, _ = read_assignment(args.assignment)
    made = practice(assignment, read)
    systems = write_kit(assignment, made.files, made.points, args.kit)
    points = f"{number(made.points)} of the {number(assignment.points)} points"
    lines = [f"Wrote {args.kit}, which checks {points} and runs on {', '.join(systems)}."]
    lines += [
        f"Students can read these names of {file}: {', '.join(own)}." for file, own in made.shown.items()
    ]
    if not assignment.seed:
        lines.append("The assignment has no seed, so the kit asks the very positions of its visible parts.")
    _say(args, {"written": [str(args.kit)], "systems": systems, "shown": made.shown}, lines)
    return 0


def describe(args: argparse.Namespace) -> int:
    """An assignment alone."""
    assignment, prepared = read(args.assignment)
    lines, parts = [f"{assignment.title}: {number(assignment.points)} points"], []
    for each in prepared:
        part, cases = each.part, each.part.question.describe(each.positions)
        lines.append(f"  {part.name}{' (hidden)' * part.hidden}: {number(part.points)} points")
        hooks = part.hooks
        ask = "check" if hooks.check else hooks.ask.reference if hooks.ask else part.question.asked
        called = hooks.function.reference if hooks.function else part.function or part.run
        # In a console game, what guessing gets depends on the positions that come up.
        asked = f"{called}: {ask}, {cases}" + f"; guessing gets {each.guess:.0%}" * (part.input != "dialogue")
        lines.append(f"    {hooks.check.reference}: a check" if hooks.check else f"    {asked}")
        parts.append(
            {"name": part.name, "points": part.points, "ask": ask, "hidden": part.hidden}
            | {"guess": each.guess, "positions": [str(position) for position in each.positions]}
        )
    _say(args, {"title": assignment.title, "points": assignment.points, "parts": parts}, lines)
    return 0

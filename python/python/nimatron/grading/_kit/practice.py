"""The assignment as students may have it: no seed, no hidden part, and little of the teacher's code."""

from __future__ import annotations

import ast
import contextlib
import json
import tempfile
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nimatron._core import InvalidArgument, NimatronError, Position, _has_notation

from .._assignment.assignment import Assignment
from .._assignment.toml import load
from .._questions.own_question import OwnQuestion
from .._questions.part import PreparedPart
from .._teacher.file import reference, source
from .excerpt import excerpt

_RECORDED = "recorded-cases.py"
_Keys = dict[str, Any]
_Reader = Callable[[Path], tuple[Assignment, list[PreparedPart]]]


@dataclass(frozen=True)
class Practice:
    """What the kit holds of an assignment."""

    files: dict[str, bytes]
    points: float
    shown: dict[str, list[str]]
    """For each of the teacher's files, the names in it that students can read."""


def practice(assignment: Assignment, read: _Reader) -> Practice:
    """The files, tried in a folder of their own.

    A function that draws positions or gives right answers may hold the solution, so the kit has its
    results in its place. They are drawn without the seed, and so say nothing of the hidden ones.
    """
    top, submission, parts = _visible(assignment)
    support = {f"support/{path.name}": path.read_bytes() for path in assignment.support_files}
    if support:
        submission["support_files"] = list(support)
    whole = {path.name: path.read_bytes() for path in assignment.teacher_files}
    prepared = _tried(read, support | whole | {"assignment.toml": _toml(top, submission, parts)})

    files, shown = support, {}
    if recorded := [
        line for n, pair in enumerate(zip(parts, prepared, strict=True)) for line in _record(n, *pair)
    ]:
        files[_RECORDED] = "\n\n".join(["from nimatron import Position", *recorded]).encode()
    wanted, checks = _named([top, submission, *parts])
    for path in assignment.teacher_files:
        if path.name in wanted:
            code, shown[path.name] = excerpt(source(path), wanted[path.name], checks)
            files[path.name] = code.encode()
    files["assignment.toml"] = _toml(top, submission, parts)
    try:
        same = list(map(_asked, _tried(read, files))) == list(map(_asked, prepared))
    except NimatronError as error:
        raise InvalidArgument(f"the kit does not work with only what its parts name: {error}") from None
    if not same:
        raise InvalidArgument(
            "the cases differ each time: take all chance from rng, and give each game its own name"
        )
    return Practice(files, round(sum(each.part.points for each in prepared), 2), shown)


def _visible(assignment: Assignment) -> tuple[_Keys, _Keys, list[_Keys]]:
    """The keys at the top, under [submission] and of each part, without those that only hidden parts use."""
    values, _ = load(assignment.path)
    parts = [
        keys | {"name": part.name}  # the default is its place among all the parts
        for keys, part in zip(values["part"], assignment.parts, strict=True)
        if not part.hidden
    ]
    if not parts:
        raise InvalidArgument("every part is hidden, so a kit would check nothing")

    def inherited(keys: _Keys) -> _Keys:
        return {key: value for key, value in keys.items() if not all(key in part for part in parts)}

    top = {"title": assignment.title} | inherited({"game": values["game"]} if "game" in values else {})
    submission = inherited(values["submission"])
    submission.pop("readable", None)  # folders of the teacher's machine
    return top, submission, parts


def _record(number: int, keys: _Keys, prepared: PreparedPart) -> list[str]:
    """Functions that repeat what the teacher's gave for a part, whose keys then name them."""
    part, functions = prepared.part, []
    cases = [(position, dict(values)) for position, values in part.space.drawn.items()]
    if cases and all(_can_be_written(*case) for case in cases):
        lines = "".join(f"    yield Position({str(position)!r}), {values!r}\n" for position, values in cases)
        functions.append(f"def positions_{number}():\n{lines}")
        keys["positions"] = f"{_RECORDED}:positions_{number}"
    if isinstance(part.question, OwnQuestion):
        right = {str(position): answer for position, answer in part.question.right.items()}
        functions.append(f"_ANSWERS_{number} = {right!r}")
        functions.append(f"def answer_{number}(position):\n    return _ANSWERS_{number}[str(position)]\n")
        keys["ask"] = f"{_RECORDED}:answer_{number}"
    return functions


def _can_be_written(position: Position, values: _Keys) -> bool:
    with contextlib.suppress(ValueError, SyntaxError):
        return _has_notation(position) and bool(ast.literal_eval(repr(values)) == values)
    return False


def _named(tables: list[_Keys]) -> tuple[dict[str, set[str]], set[str]]:
    """The names that the keys take from each file, and those of the checks."""
    wanted, checks = defaultdict[str, set[str]](set), set()
    for key, value in (item for table in tables for item in table.items()):
        if found := reference(key, value):
            wanted[Path(found[0]).name].add(found[1])
            checks |= {found[1]} if key == "check" else set()
    return wanted, checks


def _tried(read: _Reader, files: dict[str, bytes]) -> list[PreparedPart]:
    with tempfile.TemporaryDirectory() as folder:
        for name, data in files.items():
            (path := Path(folder, name)).parent.mkdir(exist_ok=True)
            path.write_bytes(data)
        return read(Path(folder, "assignment.toml"))[1]


def _asked(prepared: PreparedPart) -> list[object]:
    question = prepared.part.question
    answers = list(question.right.values()) if isinstance(question, OwnQuestion) else []
    return [*map(str, prepared.positions), *answers]


def _toml(top: _Keys, submission: _Keys, parts: list[_Keys]) -> bytes:
    tables = [("", top), ("\n[submission]\n", submission), *(("\n[[part]]\n", part) for part in parts)]
    return "".join(
        heading + "".join(f"{key} = {_value(value)}\n" for key, value in keys.items())
        for heading, keys in tables
    ).encode()


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_value(key)} = {_value(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")

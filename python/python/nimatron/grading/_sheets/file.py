"""Reads a sheet file, or makes the usual sheet for a game."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import Any

from nimatron._core import InvalidArgument, NimatronError, _has_notation, _read_or_example

from .._assignment.space import POSITION_KEYS, read_game, read_space
from .._assignment.term_keys import TERM_KEYS, read_term
from .._assignment.toml import load
from .._questions.boards import convention_for
from .._table import Table
from .._teacher.file import TeacherFiles
from .asks import ASKS
from .pools import Pool, TooFew, find_pool
from .sheet import Sheet, SheetPart

_POSITION_KEYS = [key for key in POSITION_KEYS if key != "cases"]
TOP_KEYS = ("title", "game", "rules", "seed", "part", "term")
PART_KEYS = ("name", "points", "game", "rules", "ask", "problems", *_POSITION_KEYS)
_TABLES = {"at the top of the file": TOP_KEYS, "under [[part]]": PART_KEYS, "under [term]": TERM_KEYS}
_USUAL_PROBLEMS, _MOST_PROBLEMS, _MOST_HEAPS = 6, 50, 12


def read_sheet(words: list[str], seed: int | None) -> tuple[Sheet, list[Pool]]:
    """The sheet that a file or a game's notation describes, and the positions that each part draws from."""
    text = " ".join(words)
    path = Path(text)
    values: dict[str, Any]
    if text.lower().endswith(".toml") or path.is_file():
        values, places = load(path, "sheet file")
    else:
        try:
            _read_or_example(text)
        except NimatronError as error:
            raise InvalidArgument(f"{text} is neither a file nor a game: {error}") from None
        values, places = {"title": text[:1].upper() + text[1:], "game": text}, {("", 0): {}}
    values["seed"] = values.get("seed", 0) if seed is None else seed
    teacher = TeacherFiles(path.parent)
    top = teacher.table(values, places["", 0])
    if "submission" in top:
        raise top.error("submission", "this is an assignment for nimatron grade: a sheet has no [submission]")
    top.allow(TOP_KEYS, _TABLES)
    listed = values.get("part", [{}])
    if not listed or not isinstance(listed, list) or not all(isinstance(part, dict) for part in listed):
        raise top.error("part", "each part is a [[part]], in double brackets")

    parts: list[SheetPart] = []
    pools = []
    for index, own in enumerate(listed):
        table = teacher.table(own, places.get(("part", index), {"": top.place("part")}), top)
        table.allow(PART_KEYS, _TABLES)
        part, pool = _read_part(table, f"Part {index + 1}")
        if any(part.name == other.name for other in parts):
            raise table.error("name", f'two parts are named "{part.name}"')
        parts.append(part)
        pools.append(pool)
    term = read_term(top, places)
    values.pop("term", None)
    # A change to the teacher's file makes other sheets only if it changes the problems.
    named = [list(pool.positions) for pool in pools if teacher.paths]
    fingerprint = hashlib.sha256(
        json.dumps([values, named], sort_keys=True, default=str).encode()
    ).hexdigest()
    title = top.get("title", "").strip() or path.stem
    return Sheet(title, top.get("seed", 0), tuple(parts), fingerprint, term), pools


def _read_part(table: Table, default_name: str) -> tuple[SheetPart, Pool]:
    ask = table.choice("ask", "move", ASKS)
    example, has_start = read_game(table)
    if ask == "grundy" and example.misere:
        raise table.error("ask", "Grundy values belong to normal play, and this game is misère")
    # The rules at the top of the file are those of the game there.
    rules = table.get("rules", "").strip() * ("rules" in table.values or "game" not in table.values)
    if not rules and not _has_notation(example):
        raise table.error("game", 'tell students how your game is played, as in rules = "A move takes..."')
    space = read_space(table, example, convention_for(example), has_start=has_start, one_heap=False)
    largest = [*space.bounds, *(each.heaps for each in space.listed)]
    if space.many_heaps or (example.heaps and any(len(heaps) > _MOST_HEAPS for heaps in largest)):
        key = "positions" if space.listed else "heaps"
        raise table.error(key, f"a sheet has room for {_MOST_HEAPS} heaps in a problem")
    problems = table.whole("problems", _USUAL_PROBLEMS, 1, _MOST_PROBLEMS)
    points = round(table.amount("points", problems, 1_000_000, zero=True), 2)
    try:
        pool = find_pool(
            space, ask, problems, may_grow=not has_start and not any(key in table for key in _POSITION_KEYS)
        )
    except TooFew as error:
        raise table.error("problems", str(error)) from None
    return SheetPart(table.get("name", "").strip() or default_name, points, ask, problems, rules), pool

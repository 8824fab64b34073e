"""Reads and checks the keys of a part whose input is a dialogue."""

from __future__ import annotations

import re
from typing import Any

from nimatron._core import Position

from .._table import Table, nearest
from .script import ASKS, HABITS, ILLEGAL, MOVE, REFEREE, SELF_PLAY, START, Script

INPUTS = ("stdin", "arguments", "batch", "dialogue")
DIALOGUE_KEYS = (
    *("computer", "opening", "replies", "move_format", "heap_names", "patterns"),
    *("refuses", "forbid", "random_level"),
)
_KEYS_OF_AN_ANSWER = ("returns", "first_heap", "when_lost", "verdict", "input_format", "batch_header")
# Each pattern, and whether it needs a group.
_PATTERNS = {"board": True, "computer_takes": True, "turn": True, "winner": True, "loser": True}
_PATTERNS |= {"person": False, "weak_level": False}
_LONGEST_LINE = 1000
_FEWEST_GAMES = 10  # a game for each kind of illegal move, and some without any


def is_dialogue(table: Table) -> bool:
    """Whether a part is a console game. No other part may use a console game's keys."""
    if "check" in table.values:
        return False
    if table.choice("input", "stdin", INPUTS) == "dialogue":
        return True
    for key in DIALOGUE_KEYS:
        # Another part may be the one that inherits it.
        if key in table.values or (key in table and "input" not in table.values):
            raise table.error(key, f'{key} goes with input = "dialogue"')
    if (ask := table.raw("ask")) in (REFEREE, SELF_PLAY):
        raise table.error("ask", f'ask = "{ask}" goes with input = "dialogue"')
    return False


def read_script(table: Table, example: Position, *, has_start: bool) -> Script:
    """What a part says about its console game."""
    computer = table.get("computer", False)
    ask = table.choice("ask", MOVE if computer else REFEREE, ASKS)
    if ask == MOVE and not computer:
        raise table.error("ask", 'ask = "move" judges the program\'s own player, so it needs computer = true')
    takes = [move.takes for move, _ in zip(example.legal_moves(), range(1000), strict=False)]
    if not takes or any(len(each) != 1 or each[0].into[1:] for each in takes):
        raise table.error("game", "a dialogue needs a game in which a move takes an amount from one heap")
    opening = _lines(table, "opening")
    tells_start = any(map(START.search, (table.get("run", ""), *opening)))
    for key in ("min_size", "max_size", "positions", "cases"):
        if key in table and not tells_start:
            raise table.error(key, f"{key} chooses the start, so run or opening must pass on {{heaps}}")
    for key in ("refuses", "forbid"):
        if key in table.values and ask != REFEREE:
            raise table.error(key, f'{key} goes with ask = "referee"')
    for key in (*_KEYS_OF_AN_ANSWER, *["pass_at"] * (ask == REFEREE)):
        if key in table.values:
            raise table.error(key, f'{key} does not apply to a dialogue with ask = "{ask}"')
    names = _lines(table, "heap_names")
    if has_start and not tells_start and 0 < len(names) < len(example.heaps):
        raise table.error("heap_names", f"heap_names needs a name for each of {len(example.heaps)} heaps")
    heaps = len(example.heaps) if has_start else table.raw("heaps", len(example.heaps))
    one_heap = heaps in (1, [1, 1]) and table.raw("heaps", 1) in (1, [1, 1])
    return Script(
        ask=ask,
        example=example,
        has_start=has_start,
        tells_start=tells_start,
        one_heap=one_heap,
        games=table.whole("games", 20, _FEWEST_GAMES if ask == REFEREE else 1, 10_000),
        computer=computer,
        opening=opening,
        replies=tuple((_pattern(table, "replies", p), line) for p, line in _texts(table, "replies").items()),
        move_format=_move_format(table, one_heap=one_heap),
        heap_names=names,
        patterns=_patterns(table),
        refuses=_choices(table, "refuses", ILLEGAL, tuple(kind for kind in ILLEGAL if kind != "text")),
        forbid=_choices(table, "forbid", HABITS, ()),
        random_level=table.get("random_level", False),
    )


def _line(table: Table, key: str, value: object) -> str:
    if type(value) not in (str, int) or not str(value).isprintable() or len(str(value)) > _LONGEST_LINE:
        form = f"texts in quotes, one line each of up to {_LONGEST_LINE:,} characters"
        raise table.error(key, f"{key} must hold {form}, not {value!r:.80}")
    return str(value)


def _lines(table: Table, key: str) -> tuple[str, ...]:
    value = table.raw(key, [])
    return tuple(_line(table, key, each) for each in (value if isinstance(value, list) else [value]))


def _texts(table: Table, key: str) -> dict[str, str]:
    value: Any = table.raw(key, {})
    if not isinstance(value, dict):
        raise table.error(key, f"{key} must be a table in braces, not {value!r}")
    for each in value.values():
        if isinstance(each, str) and "\b" in each:
            raise table.error(key, f"write {key} in 'single quotes', which keep a backslash as it is")
    return {name: each if key == "patterns" and isinstance(each, str) else _line(table, key, each)
            for name, each in value.items()}  # fmt: skip


def _pattern(table: Table, key: str, text: str) -> re.Pattern[str]:
    try:
        return re.compile(text, re.IGNORECASE | re.MULTILINE)
    except re.error as error:
        raise table.error(key, f"{text!r} is not a regular expression: {error}") from None


def _patterns(table: Table) -> tuple[tuple[str, re.Pattern[str]], ...]:
    patterns = {name: _pattern(table, "patterns", text) for name, text in _texts(table, "patterns").items()}
    for name, pattern in patterns.items():
        if name not in _PATTERNS:
            raise table.error("patterns", f"no pattern is named {name}; try {nearest(name, _PATTERNS)}")
        if _PATTERNS[name] and not pattern.groups:
            raise table.error("patterns", f"the pattern {name} needs brackets around what it finds")
    return tuple(patterns.items())


def _move_format(table: Table, *, one_heap: bool) -> tuple[str, ...]:
    lines = _lines(table, "move_format")
    fields = set(re.findall(r"\{(\w*)\}", " ".join(lines)))
    known = fields <= {"heap", "count", "left"} and fields - {"heap"} and (one_heap or "heap" in fields)
    if "move_format" in table and (not known or len(lines) > 2):
        raise table.error(
            "move_format",
            'move_format is one line or two, with {count} or {left} and any {heap}: ["{heap}", "{count}"]',
        )
    return lines


def _choices(table: Table, key: str, known: dict[str, str], default: tuple[str, ...]) -> tuple[str, ...]:
    if key not in table:
        return default
    for word in table.words(key):
        if word not in known:
            raise table.error(key, f'{key} cannot hold "{word}"; the nearest is "{nearest(word, known)}"')
    return tuple(dict.fromkeys(table.words(key)))

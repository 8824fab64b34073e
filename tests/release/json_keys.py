"""The keys of the JSON that each form of the `nimatron` command prints, with the types of their values."""

import json

from tests.explore.helpers import command

ASSIGNMENT = """\
title = "Nim"
game = "nim"
[submission]
function = "move"
[[part]]
points = 1
positions = [[1, 2], [3, 5, 7]]
"""

BOARDS = "cram 1x2 + node-kayles 0 + hackenbush 0-1 + tokens(1>0) 1"
BOARD_MOVES = "A1 B1 in part 1\n0 in part 2\n0-1 in part 3\nA 0 in part 4\n"

# The words and the standard input of each run. Between them they give every key a value.
FORMS = {
    "analyse": [("analyse nim 3 5 7", ""), ("analyse kayles 5 --explain", ""), ("analyse turtles HH", "")],
    "analyse on other boards": [("analyse -", BOARDS.replace(" + ", "\n"))],
    "analyse --file": [("analyse --file - --explain", "kayles 5\nmisere nim 0\nturtles HH\n3 5 7\nkales\n")],
    "play": [
        ("play kayles 3 + turtles H -o human -r 1", "A 1 leaving 1 1 in part 1\n1 in part 2\nA 1\nB 1\n")
    ],
    "play on other boards": [(f"play {BOARDS} -o human -r 1", BOARD_MOVES)],
    "sequence": [("sequence kayles 200", ""), ("sequence kayles 5", "")],
    "analyse --genus": [("analyse kayles 5 --genus", "")],
    "sequence --misere": [("sequence kayles 5 --misere", ""), ("sequence subtraction(1,2) 20 --misere", "")],
    "quotient": [("quotient kayles", ""), ("quotient kayles 5", "")],
    "review": [
        ("review -", "start: kayles 3\nA 1 leaving 1 1\nresult: seat 0 wins by resignation\n"),
        ("review -", "start: turtles H\n1\n"),
        ("review -", f"start: {BOARDS}\n{BOARD_MOVES}"),
    ],
    "match": [("match classic hard easy", "")],
    "grade --init": [("grade --init starter", "")],
    "grade ASSIGNMENT": [("grade assignment.toml", "")],
    "grade --bundle": [("grade assignment.toml --bundle bundle.zip", "")],
    "grade --kit": [("grade assignment.toml --kit kit.zip", "")],
    "grade ASSIGNMENT SUBMISSIONS": [("grade assignment.toml class --no-isolation", "")],
    "grade --roster": [("grade assignment.toml class --no-isolation --roster roster.csv --out amended", "")],
    "sheet": [("sheet nim --copies 1", ""), ("sheet nim --answers answers.csv", "")],
}
TYPES = {dict: "object", list: "array", str: "string", int: "number", float: "number", bool: "boolean"}


def keys(form, folder):
    """A line for each key, such as `.best_move.takes[].heap: number`."""
    (folder / "assignment.toml").write_text(ASSIGNMENT)
    (folder / "class").mkdir()
    (folder / "class/student-one.py").write_text("def move(heaps):\n    return 0, 99\n")
    (folder / "answers.csv").write_text("name,1,2,3,4,5,6\nSheet 1,lose,perhaps\n")
    (folder / "roster.csv").write_text("name,login,email\nStudent One,s1,s1@example.org\nStudent Two,s2,\n")
    (folder / "amended").mkdir()
    (folder / "amended/overrides.csv").write_text("name,score,comment\nStudent One,1,Well argued\n")
    lines = set()
    for words, typed in FORMS[form]:
        printed = command(*words.split(), "--json", stdin=typed, cwd=folder).stdout
        for document in printed.splitlines() if words.startswith("analyse") else [printed]:
            lines.update(_paths(json.loads(document), ""))
    return lines


def _paths(value, path):
    if path and value is not None:
        yield f"{path}: {TYPES[type(value)]}"
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _paths(item, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from _paths(item, f"{path}[]")

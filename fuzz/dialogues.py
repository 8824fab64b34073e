"""Fuzzes the grader's reading of console games. `README.md` says how to run it.

An input is one byte that chooses the assignment, one that chooses the program, and text. The text is a whole
screen, or the wordings of a program that plays by the rules or has one fault.
"""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import os
import re
import sys
import tempfile
import time
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any, NamedTuple

with contextlib.ExitStack() as importing:
    if __name__ == "__main__":
        import atheris

        importing.enter_context(atheris.instrument_imports(include=["nimatron.grading._dialogues"]))
    from nimatron.grading._assignment.file import read_assignment
    from nimatron.grading._dialogues.console import Console
    from nimatron.grading._dialogues.marking import mark_session
    from nimatron.grading._dialogues.phrases import COMPUTER, PERSON, Sides
    from nimatron.grading._dialogues.playing import play
    from nimatron.grading._dialogues.reading import look
    from nimatron.grading._dialogues.script import Script
    from nimatron.grading._questions.part import Part
    from nimatron.grading._questions.part_marks import PartMarks
    from nimatron.grading._sandbox.replies import Reply
    from nimatron.grading._text import clean

ONE_HEAP, HEAPS, MOST_TAKEN = [8], [2, 3, 4], 3
PATTERNS = r"""patterns = { board = '<(.*)>', computer_takes = 'take (\S*)', winner = '(\w+)? ?wins' }"""
ASSIGNMENTS = [
    (ONE_HEAP, 'refuses = ["zero", "overdraw"]'),
    (HEAPS, 'refuses = ["too-many", "no-heap"]'),
    (ONE_HEAP, "computer = true"),
    (HEAPS, "computer = true"),
    (ONE_HEAP, 'computer = true\nask = "referee"\nrefuses = ["negative"]'),
    (ONE_HEAP, 'ask = "self-play"'),
    (HEAPS, 'ask = "self-play"'),
    (ONE_HEAP, f"computer = true\n{PATTERNS}"),
    (HEAPS, f'refuses = ["empty-heap"]\n{PATTERNS}'),
]
PROGRAMS = ("screen", "right", "miscounts", "accepts all", "crashes")
GAMES = 4
MOST_FEEDBACK, MOST_SECONDS = 50_000, 10


class Wordings(NamedTuple):
    """What a program prints. An input gives them in this order, with a zero byte after each."""

    board: str = "{list} left\n"
    prompt: str = "{mover}, your move: "
    refusal: str = "That is not allowed.\n"
    reply: str = "I take {count} from {heap}\n"
    ending: str = "{other} wins!\n"
    greeting: str = "Welcome to Nim\n"


FIELD = re.compile(r"\{(\w+)\}")


@functools.cache
def assignment(index: int) -> tuple[Part, Script]:
    start, keys = ASSIGNMENTS[index]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "assignment.toml")
        path.write_text(
            f'game = "subtraction(1-{MOST_TAKEN}) {" ".join(map(str, start))}"\n'
            f'[submission]\nrun = "game"\ninput = "dialogue"\n[[part]]\npoints = 10\n{keys}\n'
        )
        (part,) = read_assignment(path)[1]
    return part, dataclasses.replace(part.question.script, games=GAMES)


def game(script: Script, wordings: Wordings, program: str) -> Generator[tuple[str, int | None], str, None]:
    """Yields what it has printed, with None when it waits for a line or else its exit status."""
    position, turn, heap, count = script.example, 0, 0, 0
    heaps = list(position.heaps)
    names = ["You", "The computer"] if script.computer else ["Player 1", "Player 2"]

    def say(wording: str) -> str:
        fields: dict[str, object] = {"mover": names[turn], "other": names[1 - turn], "list": heaps}
        fields |= {"heap": heap + 1, "count": count, "total": sum(position.heaps) - sum(heaps)}
        for label, size in zip("abc", heaps, strict=False):
            fields |= {label: size, f"{label}s": "* " * size}
        return FIELD.sub(lambda name: str(fields.get(name[1], name[0])), wording).replace("\n", "\r\n")

    printed = say(wordings.greeting)
    while any(heaps):
        printed += say(wordings.board)
        if script.ask == "self-play" or (script.computer and turn):
            (take,) = position.with_heaps(heaps).best_move().takes
            heap, count = take.heap, take.count
            printed += say(wordings.reply)
        else:
            typed = yield printed + say(wordings.prompt), None
            move = re.fullmatch(r"()(-?\d+)" if script.one_heap else r"([123]) (-?\d+)", typed)
            heap, count = (int(move[1] or 1) - 1, int(move[2])) if move else (0, 0)
            printed = ""
            if not 0 < count <= min(MOST_TAKEN, heaps[heap]) and not (move and program == "accepts all"):
                printed = say(wordings.refusal)
                if program == "crashes":
                    yield printed + "ValueError\r\n", 1
                continue
        heaps[heap] = max(0, heaps[heap] - (1 if program == "miscounts" else count))
        turn = 1 - turn
    yield printed + say(wordings.ending), 0


def check_program(part: Part, script: Script, wordings: Wordings, program: str) -> PartMarks:
    """However a program words its screens, it gets a mark with a reason, and a faulty one loses points."""
    running = game(script, wordings, program)

    def talk(request: str, arguments: list[Any]) -> Reply:
        nonlocal running
        if request == "start":
            running = game(script, wordings, program)
            return Reply(next(running))
        assert arguments[0].isprintable(), f"the grader typed {arguments[0]!r}"
        return Reply(running.send(arguments[0]))

    marks = mark_session(part, script, play(script, talk, part.run, [script.example], range(GAMES)))
    assert 0 <= marks.score <= marks.points and marks.passed == (marks.score == marks.points), marks
    assert marks.passed or marks.mistakes or marks.doubts, marks
    assert marks.feedback == clean(marks.feedback) and len(marks.feedback) < MOST_FEEDBACK, marks
    # A computer's reply can hide a fault, and so can the rules: in a game of ones, nothing is miscounted.
    if program == "miscounts" and script.ask == "referee" and not script.computer:
        assert not marks.passed, marks
    return marks


def check_screen(script: Script, text: str) -> None:
    """All that is found lies on the screen, and no text above a plain board hides it."""
    board = "There are 8 sticks left." if script.one_heap else "A: 2  B: 3  C: 4"
    printed = f"{text}\r\n{board}\r\n> "
    console = Console(lambda *_: Reply((printed, None)), script, "game", script.example)
    lines = console.screen.lines
    boards, figures = look(script, lines, script.example)
    assert all(0 <= line < len(lines) for each in boards for line in (each.line, *each.lines)), boards
    assert all(0 <= each.line < len(lines) for each in figures), figures
    if not script.patterns:
        assert any(each.shows(script.example.heaps) for each in boards), boards
    for verdict in Sides((PERSON, COMPUTER), script.computer).verdicts(lines, 0):
        assert 0 <= verdict.line < len(lines) and verdict.winner in (0, 1), verdict
    assert len(console.transcript(0, console.screen.last)) < MOST_FEEDBACK


def check(data: bytes) -> PartMarks | None:
    """Raises if the grader breaks a promise on this input."""
    if len(data) < 2:
        return None
    part, script = assignment(data[0] % len(ASSIGNMENTS))
    program, text = PROGRAMS[data[1] % len(PROGRAMS)], data[2:].decode(errors="replace")
    if program == "screen":
        return check_screen(script, text)
    return check_program(part, script, Wordings(*text.split("\0")[: len(Wordings._fields)]), program)


def seeds() -> Iterator[tuple[str, bytes]]:
    """Each seed, after the name of its program."""
    one_heap = ["There are {a} sticks left.\n", "<{as}>\n"]
    several = ["<{list}>\n", "A: {a}  B: {b}  C: {c}\n", "Row 1 {as}\nRow 2 {bs}\nRow 3 {cs}\n"]
    screens = [
        "\x1b[2J*\n* *\n* * *\nA B C\nPile 1 | ooo |\nPile 2 | o |\nno sticks, 3.0 or -1",
        "You win, Bob! The winner is the computer. Congratulations, player 1 is beaten\nPlay again? (y/n)",
    ]
    for index, (start, _) in enumerate(ASSIGNMENTS):
        boards = one_heap if start == ONE_HEAP else several
        texts = [("right", "\0".join(Wordings(board))) for board in boards]
        texts.append((PROGRAMS[2 + index % 3], texts[0][1]))
        for program, text in [*texts, ("screen", screens[index % 2])]:
            yield program, bytes([index, PROGRAMS.index(program)]) + text.encode()


WORDS = (
    *("{mover}", "{other}", "{list}", "{heap}", "{count}", "{total}", "{a}", "{b}", "{c}", "{as}", "{bs}"),
    *("\n", "\r", "\0", "\x1b[1m", "press enter", "name", "(y/n)", "play again", "easy", "invalid", "one"),
    *("wins", "You lose", "winner is ", "not ", "Pile 1", "A B C", "| ", "->", "\u0663", "\u00b2", "\u0130"),
    *("\u00df", "\u017f", "\U0001f525", "\ufe0f", "\u2028", "999999999999999999", "-1", ".0"),
)


def check_in_time(data: bytes) -> None:
    """Processor time is counted, so that a busy machine fails no input."""
    started = time.process_time()
    check(data)
    assert (taken := time.process_time() - started) < MOST_SECONDS, f"the input took {taken:.0f} s"


def main() -> None:
    folder = Path(os.environ["FUZZ_FOLDER"])
    (corpus := folder / "corpus").mkdir(parents=True, exist_ok=True)
    for number, (_, seed) in enumerate(seeds()):
        (corpus / f"seed-{number}").write_bytes(seed)
    quoted = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in WORDS)
    (folder / "words").write_text("".join(f'"{word}"\n' for word in quoted))
    atheris.Setup(sys.argv, check_in_time)
    atheris.Fuzz()


if __name__ == "__main__":
    main()

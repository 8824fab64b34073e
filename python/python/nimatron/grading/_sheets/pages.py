"""The sheets and the key, as pages to print."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path

from nimatron._core import Position, _move_form, _rule_lines
from nimatron._shared.words import plural

from .._pages import explanation, picture, text, write_page
from .._text import number
from .asks import ASKS
from .sheet import Handout, Sheet, SheetPart

_STYLE = "_sheets/sheet.css"
_MOST_MOVES_TRIED = 200


def write_sheets(path: Path, sheet: Sheet, examples: list[Position], handouts: Iterable[Handout]) -> None:
    """Each student's starts a new page. Nothing in the file gives an answer away."""
    write_page(
        path, sheet.title, _STYLE, (line for each in handouts for line in _sheet(sheet, examples, each))
    )


def write_key(path: Path, sheet: Sheet, handouts: list[Handout]) -> None:
    """Everyone's answers in short, and then each student's worked solutions on pages of their own."""
    write_page(path, f"{sheet.title}: key", _STYLE, _key(sheet, handouts))


def _heading(title: str, handout: Handout, aside: str) -> str:
    login = f" ({text(handout.logins[0])})" if handout.logins and handout.logins[0] != handout.name else ""
    who = f"<b><bdi>{text(handout.name)}</bdi></b>{login}<br>{aside}"
    return f"<article><header><h1>{text(title)}</h1><p>{who}</p></header>"


def _part_heading(sheet: Sheet, part: SheetPart) -> str:
    return f"<h2>{text(part.name)} <small>{_points(part.points)}</small></h2>" * (len(sheet.parts) > 1)


def _points(points: float) -> str:
    return f"{number(points)} point{'s' * (points != 1)}"


def _sheet(sheet: Sheet, examples: list[Position], handout: Handout) -> Iterator[str]:
    yield _heading(sheet.title, handout, f"{plural(sheet.problems, 'problem')}, {_points(sheet.points)}")
    told = ""
    for part, example, problems in zip(sheet.parts, examples, handout.parts, strict=True):
        yield _part_heading(sheet, part)
        goal = f"{example.goal[:1].upper()}{example.goal[1:]}."
        if (rules := " ".join([*([part.rules] if part.rules else _rule_lines(example)), goal])) != told:
            yield f"<p class=task>{text(told := rules)}</p>"
        move = _example_moves(example)
        yield f"<p class=task><b>{text(ASKS[part.ask].instruction.format(move=move))}</b></p>"
        yield "<div class=problems>"
        for problem in problems:
            yield f"<section><b>{problem.number}.</b>{picture(problem.position)}"
            yield "<p class=answer>Answer:</p></section>"
        yield "</div>"
    yield "</article>"


def _example_moves(example: Position) -> str:
    """A move of each form, such as a split. They come from the game's example, and so give nothing away."""
    firsts: dict[str | None, str] = {}
    for move in itertools.islice(example.legal_moves(), _MOST_MOVES_TRIED):
        firsts.setdefault(_move_form(example, move), example.describe(move))
    return " or ".join(f'"{words}"' for words in firsts.values())


def _key(sheet: Sheet, handouts: list[Handout]) -> Iterator[str]:
    yield f"<article><header><h1>{text(sheet.title)}: key</h1><p>Seed {sheet.seed}</p></header>"
    if any(part.ask == "move" for part in sheet.parts):
        yield "<p>Where one move is asked for, any of those listed is right.</p>"
    yield "<table class=answers>"
    for index, handout in enumerate(handouts):
        yield f'<tr><th><a href="#student-{index}"><bdi>{text(handout.name)}</bdi></a><td>'
        for part, problems in zip(sheet.parts, handout.parts, strict=True):
            for each in problems:
                yield f"<span><b>{each.number}.</b> {text(ASKS[part.ask].answer(each.position))}</span>"
    yield "</table></article>"
    for index, handout in enumerate(handouts):
        yield _heading(
            f"{sheet.title}: solutions", handout, f"<span id=student-{index}>Seed {sheet.seed}</span>"
        )
        for part, problems in zip(sheet.parts, handout.parts, strict=True):
            yield _part_heading(sheet, part)
            for each in problems:
                answer = text(ASKS[part.ask].answer(each.position))
                yield f"<section class=solution><h3>{each.number}. {answer}</h3>"
                yield f"{picture(each.position, with_answer=True)}{explanation(each.position)}</section>"
        yield "</article>"

"""What to teach next: each mistake with who made it, and the positions that most of the class missed."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from nimatron._core import Position, _simplified, _weight
from nimatron._shared.words import plural

from ..._pages import explanation, picture, text
from ..._sandbox.replies import FAILURES
from ..summary import Summary
from .names import who

Positions = Callable[[str], Position | None]
"""The position that was asked with this text, if it is known."""

_MOST_LESSONS, _MOST_DRAWN, _MOST_TRIED = 3, 6, 3000
# These say little about the game. Release 0.1 named no habits, and called them all wrong answers.
_NOT_IDEAS = {
    *FAILURES.values(),
    *("Answers in the wrong form", "Returning nothing", "Leaving it blank", "Wrong answers"),
    "A screen that could not be read",
}


def lessons(summary: Summary, positions: Positions) -> Iterator[str]:
    """The commonest mistakes about the game, each with a position that shows it, and then the others."""
    ideas = [name for name in summary.mistakes if name not in _NOT_IDEAS][:_MOST_LESSONS]
    if ideas:
        yield "<h2>What to teach next</h2>"
    for name in ideas:
        students = summary.mistakes[name]
        yield f"<section class=lesson><div><h3>{text(name)}</h3>{_share(summary, len(students))}"
        if advice := summary.advice.get(name):
            yield f"<p><span class=faint>They were told:</span> {text(advice)}</p>"
        yield f"{who(summary.entries, students)}</div>"
        if example := _example(summary, name, positions):
            yield _figure(summary, example[0], f"Missed by {example[1]} of them.")
        elif name in summary.feedback:  # such as a console game's transcript, or a check of the teacher's
            _, student, feedback = summary.feedback[name]
            yield f"<figure class=feedback><pre>{text(feedback)}</pre>"
            whose = text(summary.entries[student].label)
            yield f"<figcaption>From the feedback of <bdi>{whose}</bdi>.</figcaption></figure>"
        yield "</section>"
    if others := [name for name in summary.mistakes if name not in ideas]:
        yield f"<h2>{'Other mistakes' if ideas else 'Mistakes'}</h2>"
        yield "<table class=trouble><tr><th>Mistake<th class=number>Students<th>Who"
        for name in others:
            students = summary.mistakes[name]
            yield f"<tr><td>{text(name)}<td class=number>{len(students)}<td>{who(summary.entries, students)}"
        yield "</table>"


def _figure(summary: Summary, position: Position, caption: str) -> str:
    # The teacher may be about to show it to the class.
    caption += " <span class=tag>hidden part</span>" * (str(position) not in summary.shown)
    return f"<figure>{picture(position, with_answer=True)}<figcaption>{caption}</figcaption></figure>"


def _share(summary: Summary, count: int) -> str:
    marked = max(1, len(summary.scores))
    bar = f'<span class=track><span class="bar bad" style="width:{count / marked:.0%}"></span></span>'
    return f"<p class=share>{bar} <b>{count} of {plural(marked, 'student')}</b></p>"


def _example(summary: Summary, mistake: str, positions: Positions) -> tuple[Position, int] | None:
    """The smallest position that nearly the most of those who made the mistake missed, and how many did."""
    counts = summary.missed_with[mistake].most_common(_MOST_TRIED)
    common = [
        (each, key) for key, count in counts if count >= 0.8 * counts[0][1] and (each := positions(key))
    ]
    if not common:
        return None
    position, key = min(common, key=lambda pair: _weight(pair[0]))
    return position, sum(summary.missed[key] >> student & 1 for student in summary.mistakes[mistake])


def most_missed(summary: Summary, positions: Positions) -> Iterator[str]:
    """The positions, drawn with the engine's answer and reasons."""
    chosen = _distinct(summary, positions)
    if not chosen:
        return
    yield "<h2>Most-missed positions</h2><div class=gallery>"
    for position, bits in chosen:
        students = [student for student in range(bits.bit_length()) if bits >> student & 1]
        yield f"<section>{_figure(summary, position, f'<code>{text(position)}</code>')}"
        yield _share(summary, len(students))
        yield f"{who(summary.entries, students, folded=True)}{_why(position)}</section>"
    yield "</div>"


def _distinct(summary: Summary, positions: Positions) -> list[tuple[Position, int]]:
    """Of positions that much the same students missed, the smallest stands for the rest."""
    ranked = sorted(summary.missed.items(), key=lambda item: -item[1].bit_count())[:_MOST_TRIED]
    known = [(each, bits) for key, bits in ranked if (each := positions(key))]
    chosen: list[tuple[Position, int]] = []
    for position, bits in sorted(known, key=lambda pair: (-pair[1].bit_count(), _weight(pair[0]))):
        if len(chosen) < _MOST_DRAWN and not any(
            (bits & theirs).bit_count() > 0.8 * (bits | theirs).bit_count()
            or _simplified(position) == _simplified(other)
            for other, theirs in chosen
        ):
            chosen.append((position, bits))
    return chosen


def _why(position: Position) -> str:
    reasons = explanation(position)
    return f"<details><summary>Why</summary>{reasons}</details>" * bool(reasons)

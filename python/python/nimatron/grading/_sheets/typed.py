"""Reads one typed answer: who wins, a value, or moves. The engine reads a move's own words."""

from __future__ import annotations

import contextlib
import re
import string
import unicodedata

from nimatron._core import IllegalMove, Move, Position

from .._questions.answers import Illegal, Unreadable

_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_WINS, _LOSES = r"(?:wins?|won|winning)", r"(?:lo+ses?|lost|loss|lo+sing)"
_MOVER, _OTHER = (
    r"(?:(?:first|1st|next) player|player (?:1|to move)|i|you)",
    r"(?:(?:second|2nd) player|player 2)",
)
_LEAD, _END = r"(?:(?:it is|it's|this is) )?(?:an? |the )?", r"(?:[- ]position)?"
_WON = rf"{_LEAD}(?:(?:{_MOVER} )?{_WINS}|{_OTHER} {_LOSES}|yes|first(?: player)?|n(?=[- ]position))"
_LOST = rf"{_LEAD}(?:(?:{_MOVER} )?{_LOSES}|{_OTHER} {_WINS}|no|second(?: player)?|p(?=[- ]position))"
_NO_MOVE = r"none|(?:there (?:is|are) )?no (?:winning )?moves?(?: wins?)?"
_THINGS = r"\b(?:objects?|match(?:es)?|matchsticks?|stones?|sticks?|counters?|items?)\b"


def _tidy(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).lower().replace("\u2019", "'")
    text = re.sub(r"\b[a-z]+\b", lambda w: str(_NUMBERS.index(w[0])) if w[0] in _NUMBERS else w[0], text)
    return " ".join(re.sub(r'[()\[\]"\u201c\u201d`]', " ", text).split()).strip(" .!")


def read_verdict(text: str) -> bool:
    """Whether the answer says that the player to move wins."""
    text = _tidy(text)
    if re.fullmatch(f"{_WON}{_END}|y|w|true", text):
        return True
    # A lone N may be "no", or an N-position, which is the opposite.
    if re.fullmatch(f"{_LOST}{_END}(?:[,.:;]? (?:{_NO_MOVE}))?|{_NO_MOVE}|p|l|false", text):
        return False
    raise Unreadable('write "win" or "lose"')


def read_value(text: str) -> int:
    """A Grundy value."""
    lead = r"(?:(?:the )?(?:grundy value|grundy|value|nim-sum|nimber|g)(?: is| ?[=:])? ?)?"
    if found := re.fullmatch(lead + r"\*?(\d{1,30})(?:[.,]0+)?", _tidy(text)):
        return int(found[1])
    raise Unreadable("write one whole number")


def read_moves(position: Position, text: str) -> list[Move] | None:
    """The moves that an answer gives, or None if it says that the position is lost."""
    try:
        return [] if read_verdict(text) else None
    except Unreadable:
        pieces = [piece for each in re.split(r"[;\n]| or ", text) if (piece := _tidy(each))]
    if not pieces:
        raise Unreadable("it holds no move")
    pieces[0] = re.sub(rf"^{_WON}{_END}(?: move(?: is)?)?(?:[,.:]| -)?(?: by| with| |$)", "", pieces[0])
    moves = []
    for piece in filter(None, pieces):
        try:
            moves.append(_move(position, piece))
        except (Unreadable, Illegal) as error:
            # Commas may part several moves, but on other boards they also part the places of one.
            if "," not in piece or (isinstance(error, Illegal) and not position.heaps):
                if isinstance(error, Illegal) and _is_list(position, piece):
                    raise Unreadable('put ";" between moves') from None
                raise
            moves += [_move(position, each) for each in piece.split(",")]
    return moves


def _is_list(position: Position, text: str) -> bool:
    """Whether what is illegal as one move is legal as several, as "A 1 and B 1" is in Nim."""
    try:
        for each in re.split(r",? and |, ?|(?<=\d) (?=[a-z]? ?\d)", text):
            _move(position, each)
    except (Unreadable, Illegal):
        return False
    return True


def _move(position: Position, text: str) -> Move:
    text = re.sub(r"\b(?:row|pile)\b", "heap", re.sub(_THINGS, "", text)) if position.heaps else text
    try:
        return position.parse_move(re.sub(r"\b(?:taking|removing)\b", "take", text))
    except IllegalMove as error:
        if error.reason == "unreadable" and position.heaps:  # the picture writes large heaps as 1,000
            with contextlib.suppress(IllegalMove):
                return position.parse_move(re.sub(r"(?<=\d),(?=\d{3}\b)", "", text))
        raise (Unreadable if _may_mean_more(error, text) else Illegal)(error.detail) from None


def _may_mean_more(error: IllegalMove, text: str) -> bool:
    """A refused move may use a word in its own way, as in "leave 8", or "leaving" a whole position."""
    is_word = error.reason == "no-such-place" and (error.index or 0) >= len(string.ascii_uppercase)
    return error.reason == "unreadable" or is_word or "leaving" in text

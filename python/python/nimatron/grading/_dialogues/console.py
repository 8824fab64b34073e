"""One run of a program: what it printed, what was typed, and how a student is shown that."""

from __future__ import annotations

import itertools
import re
import shlex
from collections.abc import Callable
from typing import Any

from nimatron._core import Position

from .._sandbox.replies import Reply
from .._text import TERMINAL_CODE
from .screen import Screen
from .script import NAMES, SELF_PLAY, Script, fill

Talk = Callable[[str, list[Any]], Reply]
"""Sends `start` or `type` to the sandbox. The value is the output, and the exit status or None."""

_NO_SUCH_COMMAND = re.compile(r"sh: (?:line )?\d+: \w+: (?:command )?not found")  # cls, pause and color
_ERROR = re.compile(r"Traceback \(most|\b\w+(?:Error|Exception)\b|Exception in thread|panicked at")
_SYNTAX_ERROR = re.compile(r"(?m)^(?:Syntax|Indentation|Tab)Error")
_PAUSE = re.compile(r"(?i)\b(?:press|hit)\W+(?:the\W+)?(?:enter|return|any key)\b(?!.*\b(?:again|quit|exit))")
_NAME = re.compile(r"(?i)\bname\b")
_YES_OR_NO = re.compile(r"(?i)\b(y|yes)\W*(?:/|\bor\b|,|\|)\W*no?\b")
_HELP = re.compile(r"(?i)\b(?:instructions|rules|help)\b")
_MOST_REPLIES = 500
_LONGEST_READ, _LONGEST_SHOWN, _MOST_SHOWN = 2000, 120, 30
_READ_AT_EACH_END = 200  # lines and numbers. Any number may be the board, so each one costs time.


class CannotRun(Exception):
    """The program cannot be run any more. The reply says why."""

    def __init__(self, reply: Reply) -> None:
        self.reply = reply


class Console:
    """A running program. Prompts that ask for no move are answered here."""

    def __init__(self, talk: Talk, script: Script, run: str, start: Position | None) -> None:
        self._talk, self._script = talk, script
        self.command = fill(run, start)
        self._opening = [fill(line, start) for line in script.opening]
        self._lines: list[str] = []
        self.typed: dict[int, str] = {}
        """By the line of the transcript at which it was typed."""
        self.before_play = 0
        """How many lines came before the last answer that set up the game."""
        self.abridged = False
        """Whether the middle of a long screen has been left unread."""
        self._names = list(NAMES)
        self.screen = self._until_a_move("start", shlex.split(self.command))

    def type(self, line: str) -> Screen:
        """Type a move, or one line of it."""
        self.typed[len(self._lines) - 1] = line
        self.screen = self._until_a_move("type", line)
        return self.screen

    def _until_a_move(self, request: str, argument: object) -> Screen:
        first, starting = len(self._lines), request == "start"
        for _ in range(_MOST_REPLIES):
            reply = self._talk(request, [argument])
            if not reply.asked:
                raise CannotRun(reply)
            text, status = ("", 0) if reply.failure else reply.value
            lines = _visible(text, argument if request == "type" else None)
            if self._script.ask != SELF_PLAY and (ends := _ends_if_long(lines)):
                lines, self.abridged = ends, True
            self._lines += lines
            screen = Screen(
                tuple(self._lines[first:]), first, status is not None, reply.failure, reply.detail
            )
            # A `main` that returns no value ends with any status, and has not crashed.
            if status and (status < 0 or _ERROR.search(text)):
                detail = f"signal {-status}" if status < 0 else f"exit status {status}"
                failure = "syntax" if _SYNTAX_ERROR.search(text) and not self.typed else "crash"
                return Screen(screen.lines, first, True, failure, f"The program ended with {detail}.")
            if screen.ended or (argument := self._answer(Screen(tuple(lines), 0).prompt, starting)) is None:
                return screen
            request, self.typed[len(self._lines) - 1] = "type", argument
        return Screen(screen.lines, first, True, "output", "It kept asking for something other than a move.")

    def _answer(self, prompt: str, starting: bool) -> str | None:
        for pattern, line in self._script.replies:
            if pattern.search(prompt):
                return line
        if _PAUSE.search(prompt) and not re.search(r"\d|\b(?:and|then) press", prompt):
            return self._opening.pop(0) if self._opening[:1] == [""] else ""
        if not starting:
            return None
        if self._opening:
            answer = self._opening.pop(0)
        elif yes := _YES_OR_NO.search(prompt):
            answer = "no"[: len(yes[1])] if _HELP.search(prompt) else yes[1]
        elif _NAME.search(prompt) and self._names:
            answer = self._names.pop(0)
        else:
            return None
        self.before_play = len(self._lines)
        return answer

    def transcript(self, marked: int, end: int) -> str:
        """The run up to a line, with an arrow at the marked one. Typed text stands in «guillemets»."""
        first = max(0, min(end + 1 - _MOST_SHOWN, marked - 3))
        shown = [f"  $ {self.command}"]
        if first:
            typed = "".join(f" «{text}»" for line, text in self.typed.items() if line < first)
            shown.append(f"  ... {first:,} lines{', with' * bool(typed)}{typed}")
        for index, line in list(enumerate(self._lines))[first : min(end + 1, first + 2 * _MOST_SHOWN)]:
            line = line if len(line) <= _LONGEST_SHOWN else line[:_LONGEST_SHOWN] + "..."
            if index in self.typed and (index < end or index == marked != end):
                line = f"{line} «{self.typed[index]}»".lstrip(" " * (not line))
            if line or index == marked:
                shown.append(f"{'>' if index == marked else ' '} {line or '(nothing more)'}")
        return "\n".join(shown)


def _ends_if_long(lines: list[str]) -> list[str] | None:
    """A long screen without its middle, which is commonly a trace of the computer's search."""

    def fitting(side: list[str]) -> int:
        costs = itertools.accumulate(1 + len(re.findall(r"\d+", line)) for line in side)
        return sum(1 for _ in itertools.takewhile(lambda cost: cost <= _READ_AT_EACH_END, costs))

    head, tail = fitting(lines), max(1, fitting(lines[::-1]))
    return [*lines[:head], "[...]", *lines[-tail:]] if head + tail < len(lines) else None


def _visible(text: str, typed: object) -> list[str]:
    """The lines that are not blank, and then the one with the cursor, even if it is."""
    *whole, cursor = (
        line[:_LONGEST_READ].rstrip()
        for line in re.split("\r?\n|\r", TERMINAL_CODE.sub("", text).replace("\f", ""))
    )
    if whole and text.startswith(f"{typed}\r\n"):  # a line editor does its own echoing
        del whole[0]
    return [*(line for line in whole if line and not _NO_SUCH_COMMAND.fullmatch(line)), cursor]

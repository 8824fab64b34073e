"""A game in a notebook. Python holds all the state; the script only shows it and reports clicks and keys."""

import threading
import weakref
from pathlib import Path
from typing import Any, Generic, TypeVar

import anywidget
import traitlets

from nimatron._core import _BOARD_SCRIPT, _BOARD_STYLE, Budget, Move, NimatronError, _Selection
from nimatron._display.widget.screen import Remarks, screen
from nimatron._display.widget.sitting import Sitting
from nimatron._shared.words import clip, sentence

G = TypeVar("G")

# A notebook may show one widget in several places, and each waits for the answers to its own messages.
_MOST_VIEWS = 16


def _source(*names: str) -> str:
    return "".join((Path(__file__).parent / name).read_text(encoding="utf-8") for name in names)


class GameWidget(anywidget.AnyWidget, Generic[G]):
    """What `nimatron.widget` returns."""

    # A host loads one module, which can import no file beside it.
    _esm = _BOARD_SCRIPT + _source("host.js", "widget.js")
    _css = _BOARD_STYLE + _source("widget.css")
    _screen = traitlets.Dict().tag(sync=True)
    _answered = traitlets.Dict().tag(sync=True)
    _channel = traitlets.Unicode().tag(sync=True)

    def __init__(self, sitting: Sitting[G], budget: Budget | None) -> None:
        super().__init__()
        self._sitting, self._budget, self._channel = sitting, budget, self.model_id
        self._selection, self._remarks = _Selection(sitting.shown.position), Remarks()
        self._revision, self._acting = 0, False
        # A kernel may handle clicks on one thread while a cell runs on another.
        self._one_at_a_time = threading.RLock()
        sitting.listen(weakref.WeakMethod(self._hear))
        self._draw()
        self.on_msg(self._receive)

    @property
    def game(self) -> G:
        """The game on the board. "New game" or "Rematch" replaces it with another."""
        return self._sitting.game

    def play(self, move: Move | tuple[int, int] | str) -> Move | None:
        """Play a move as `Game.play` does, and show it."""
        return self._sitting.play(move)

    def __repr__(self) -> str:
        return f"<GameWidget: {clip(str(self._sitting.shown.position), 80)}>"

    def _hear(self) -> None:
        """Shows a change that was made to the game from Python."""
        with self._one_at_a_time:
            if not self._acting:
                self._draw()

    def _receive(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        with self._one_at_a_time, self.hold_sync():
            answered = {**self._answered, message["view"]: message["serial"]}
            self._answered = dict(list(answered.items())[-_MOST_VIEWS:])
            self._acting = True
            try:
                if message["action"] == "poll":
                    changed = self._sitting.poll()
                else:
                    self._remarks, changed = self._act(message), True
            except NimatronError as error:
                self._remarks, changed = Remarks(sentence(str(error)), problem=True), True
            finally:
                self._acting = False
            if changed:
                self._draw(keep_remarks=message["action"] != "poll")

    def _act(self, message: dict[str, Any]) -> Remarks:
        """Carries out what the player asked for, and returns anything that there is to say."""
        sitting, action, value = self._sitting, message["action"], message.get("value")
        if action in ("click", "play", "type") and message["revision"] != self._revision:
            return Remarks("The board changed before that reached it, so choose again.", problem=True)
        if action == "yes" and self._remarks.asked:
            self._leave(*self._remarks.asked)
        elif action in ("new", "resign"):
            if sitting.is_under_way():
                return Remarks(asked=(action, value))
            self._leave(action, value)
        elif action == "undo" and sitting.can_undo():
            sitting.undo()
        elif action == "clear":
            self._selection = _Selection(sitting.shown.position)
        elif action in ("hint", "why") and sitting.can_move() and sitting.allows_advice():
            return self._advise(with_theory=action == "why")
        elif action in ("click", "play", "type") and sitting.can_move():
            return self._move(action, value)
        return Remarks()

    def _move(self, action: str, value: Any) -> Remarks:
        if action == "type":
            self._sitting.play(value)
            return Remarks()
        before = self._selection.move()
        if action == "click":
            self._selection.click(value)
        move, objection = self._selection.move(), self._selection.objection()
        # A play that was pressed before the last pick was shown must not pass over that pick's refusal.
        if action == "play" and move is not None and not (objection and value == "unseen"):
            self._sitting.play(move)
            return Remarks()
        # Picks on their way to a move are no mistake.
        return Remarks(sentence(objection), problem=move == before) if objection else Remarks()

    def _leave(self, action: str, settings: Any) -> None:
        if action == "resign":
            self._sitting.resign()
        else:
            self._sitting.start_again(settings)
        self._start_picking()

    def _advise(self, with_theory: bool) -> Remarks:
        position = self._sitting.shown.position
        hint = position.hint(budget=self._budget)
        self._selection = _Selection(position, hint.winning_move)
        return Remarks(str(hint), theory=position.explain(budget=self._budget).reasons if with_theory else ())

    def _start_picking(self) -> None:
        self._selection = _Selection(self._sitting.shown.position)
        self._revision += 1

    def _draw(self, keep_remarks: bool = False) -> None:
        if self._selection.position != self._sitting.shown.position:
            self._start_picking()
            self._remarks = self._remarks if keep_remarks else Remarks()
        shown = screen(self._sitting, self._selection, self._remarks, self._budget)
        self._screen = shown | {"revision": self._revision}

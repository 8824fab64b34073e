"""The progress bar of long work, in a terminal or a notebook."""

import shutil
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from typing import Any

from nimatron._shared.words import clip

SECONDS_BEFORE_SHOWING = 0.5
SECONDS_BETWEEN_DRAWS = 0.1

Report = Callable[[int, int], object]


class Bar(ABC):
    """Draws at a steady rate however often it is updated, and leaves nothing behind when closed."""

    def __init__(self, label: str) -> None:
        self.label = clip(label, 30)
        self._due = 0.0

    def update(self, done: int, total: int) -> None:
        now = time.monotonic()
        if now >= self._due:
            self._due = now + SECONDS_BETWEEN_DRAWS
            if total:
                self._draw(min(1.0, done / total), f"{done:,} of {total:,}")
            else:
                self._draw(None, f"{done:,} so far")

    @abstractmethod
    def _draw(self, share: float | None, count: str) -> None:
        """`share` is None for work whose total is unknown."""

    @abstractmethod
    def close(self) -> None: ...


class TerminalBar(Bar):
    _width = 0

    def _draw(self, share: float | None, count: str) -> None:
        bar = "" if share is None else f" [{'#' * int(share * 20):.<20}] {share:4.0%}"
        line = f"{self.label}{bar}  {count}"
        # A line that wraps cannot be drawn over.
        line = line[: shutil.get_terminal_size().columns - 1]
        print(f"\r{line:<{self._width}}", end="", file=sys.stderr, flush=True)
        self._width = max(self._width, len(line))

    def close(self) -> None:
        if self._width:
            print(f"\r{' ' * self._width}\r", end="", file=sys.stderr, flush=True)


class NotebookBar(Bar):
    _handle: Any = None

    def _draw(self, share: float | None, count: str) -> None:
        label, value = escape(self.label), "" if share is None else f' value="{share:.3f}"'
        bar = f'<progress{value} aria-label="{label}" style="vertical-align:middle"></progress>'
        bundle = {"text/html": f"{label} {bar} {count}", "text/plain": f"{self.label} {count}"}
        if self._handle is None:
            self._handle = sys.modules["IPython.display"].display(bundle, raw=True, display_id=True)
        else:
            self._handle.update(bundle, raw=True)

    def close(self) -> None:
        if self._handle is not None:
            self._handle.update({"text/html": "", "text/plain": ""}, raw=True)


def bar(label: str, forced: bool) -> Bar | None:
    """A bar for wherever the program is running, or None if nobody is watching and it is not forced."""
    # A kernel has loaded IPython already, so there is no need to import it.
    ipython = sys.modules.get("IPython")
    if ipython is not None and "IPython.display" in sys.modules and hasattr(ipython.get_ipython(), "kernel"):
        return NotebookBar(label)
    if sys.stderr is not None and (forced or sys.stderr.isatty()):
        return TerminalBar(label)
    return None


@contextmanager
def reporting(label: str, progress: Report | bool | None) -> Iterator[Report]:
    """For work written in Python: what to call with (done, total), given the caller's `progress`."""
    if callable(progress):
        yield progress
        return
    shown = None if progress is False else bar(label, progress is True)
    due = time.monotonic() + SECONDS_BEFORE_SHOWING

    def report(done: int, total: int) -> None:
        if shown is not None and time.monotonic() >= due:
            shown.update(done, total)

    try:
        yield report
    finally:
        if shown is not None:
            shown.close()

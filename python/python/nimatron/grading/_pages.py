"""What the report and the problem sheets share: a page that needs no script and no other file."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from importlib import resources
from pathlib import Path

from nimatron._core import BudgetExceeded, Position

from ._text import clean, replacing

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def text(words: object) -> str:
    """Anybody's words as HTML that shows them and does nothing."""
    return escape(clean(str(words)))


def picture(position: Position, *, with_answer: bool = False) -> str:
    """The engine's picture, and if asked its verdict and best move."""
    try:
        return (position.analyse(1) if with_answer else position)._repr_svg_()
    except BudgetExceeded:
        return position._repr_svg_()


def explanation(position: Position) -> str:
    """The engine's reasons, or nothing if they would cost too much."""
    try:
        return position.explain()._repr_html_()
    except BudgetExceeded:
        return ""


def write_page(path: Path, title: str, style: str, body: Iterable[str]) -> None:
    """Write a page. `style` is the path of a style sheet in this package."""
    css = resources.files("nimatron.grading").joinpath(style).read_text("utf-8")
    # Every run writes its pages again, and waiting for the disk would take most of a large class's time.
    with replacing(path, durable=False) as file:
        file.write(
            "<!doctype html><html lang=en><meta charset=utf-8>"
            '<meta name=viewport content="width=device-width">\n'
            f'<meta http-equiv=Content-Security-Policy content="{_POLICY}">\n'
            f"<title>{text(title)}</title><style>\n{css}</style>\n"
        )
        file.writelines(f"{line}\n" for line in body)

"""Positions, analyses and reviews as lines of plain text."""

import textwrap

from nimatron._core import Analysis, Component, Explanation, Position, Review, heap_label
from nimatron._layout import abridge, heading, plural
from nimatron._narrative import ReviewTable

MOST_PARTS = 9
MOST_HEAPS = 26
MOST_MATCHES = 30
MOST_COINS = 60
COINS_IN_A_ROW = 20


def wrap(text: str) -> str:
    """Prose broken to fit a terminal. The lines of a table, which have a bar in them, stay whole."""
    lines = text.splitlines()
    return "\n".join(
        line if " |" in line else textwrap.fill(line, 79, break_on_hyphens=False) for line in lines
    )


def verdict_text(verdict: Analysis | Explanation) -> str:
    """The engine's words. The first sentence restates the position, so the answer gets its own line."""
    return wrap(str(verdict).replace(". ", ".\n", 1))


def analysis_text(analysis: Analysis) -> str:
    moves = [analysis.position.describe(move) for move in analysis.winning_moves]
    if analysis.more_moves:
        moves.append("(there may be more)")
    facts = {
        "Winning moves": ("\n" + " " * 15).join(moves) or None,
        "Grundy value": analysis.grundy,
        "Moves to end": analysis.moves_to_end,
        "Method": analysis.method,
    }
    lines = [f"{name:<15}{fact}" for name, fact in facts.items() if fact is not None]
    return "\n".join([verdict_text(analysis), "", *lines])


def review_text(review: Review, names: tuple[str, str]) -> str:
    table = ReviewTable.of(review, names)
    columns = zip(table.head, *(cells for _, cells in table.rows if cells), strict=True)
    widths = [max(map(len, column)) for column in columns]

    def line(cells: list[str]) -> str:
        return "  ".join(cell.ljust(width) for cell, width in zip(cells, widths, strict=True)).rstrip()

    rows = [
        f"({plural(len(ply), 'more move')})" if isinstance(ply, range) else line(cells)
        for ply, cells in table.rows
    ]
    return "\n".join([f"Review: {table.caption}.", line(table.head), *rows])


def board(position: Position) -> str:
    parts = position.components
    lines = []
    for item in abridge(len(parts), MOST_PARTS):
        if isinstance(item, range):
            lines.append(f"  ({plural(len(item), 'more part')})")
            continue
        part = parts[item]
        if len(parts) > 1 or part.limit is not None:
            lines.append(f"  {heading(part, item, len(parts))}")
        lines += _coins(part.coins) if part.coins else _heaps(part)
    return "\n".join(line.rstrip() for line in lines)


def _heaps(part: Component) -> list[str]:
    heaps = part.heaps
    labels, sizes = len(heap_label(max(0, len(heaps) - 1))), len(str(max(heaps, default=0)))
    lines = []
    for heap in abridge(len(heaps), MOST_HEAPS):
        if isinstance(heap, range):
            lines.append(f"  ({plural(len(heap), 'more heap')})")
            continue
        row = " ".join(
            "..." if isinstance(item, range) else "|" for item in abridge(heaps[heap], MOST_MATCHES)
        )
        lines.append(f"  {heap_label(heap):<{labels}}  {heaps[heap]:>{sizes}}  {row}")
    return lines


def _coins(faces: str) -> list[str]:
    items = abridge(len(faces), MOST_COINS)
    width = max(3, len(str(len(faces))) + 1)
    lines = []
    for start in range(0, len(items), COINS_IN_A_ROW):
        row = items[start : start + COINS_IN_A_ROW]
        lines.append("".join(f"{'..' if isinstance(item, range) else faces[item]:>{width}}" for item in row))
        lines.append("".join(f"{'' if isinstance(item, range) else item + 1:>{width}}" for item in row))
    return lines

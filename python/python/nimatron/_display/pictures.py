"""Positions, analyses and games as SVG, of a bounded size whatever the position."""

import textwrap
from html import escape

from nimatron._core import Analysis, Component, Game, Move, Position, heap_label
from nimatron._display import shapes
from nimatron._display.shapes import INK, MARK, MUTED, Shape, box, text, text_width
from nimatron._layout import NOTHING, Run, abridge, clip, heading, plural, sentence
from nimatron._narrative import history, status

MOST_PARTS = 6
MOST_HEAPS = 10
MOST_MATCHES = 30
MOST_COINS = 48
COINS_IN_A_ROW = 16
WRAP_WIDTH = 760
PADDING = 14
LINE_HEIGHT = 20


def position_svg(position: Position) -> str:
    return _picture(position, None, [])


def analysis_svg(analysis: Analysis) -> str:
    position = analysis.position
    move = analysis.best_move if analysis.is_win else None
    verdicts = ("has lost", "has won") if position.is_over() else ("loses", "wins")
    captions = [(f"The player to move {verdicts[analysis.is_win]}.", INK)]
    if move is not None:
        captions.append((sentence(position.describe(move)), MARK))
    return _picture(position, move, captions)


def game_svg(game: Game) -> str:
    last = [(sentence(line), MUTED) for line in history(game, len(game.moves) - 1)]
    return _picture(game.position, None, [*last, (status(game), INK)])


def _picture(position: Position, move: Move | None, captions: list[tuple[str, str]]) -> str:
    board = _board(position, move)
    captions = [(sentence(position.goal), MUTED), *((clip(words, 240), colour) for words, colour in captions)]
    columns = max(44, board.width // 8)
    lines = [(line, colour) for words, colour in captions for line in textwrap.wrap(words, columns)]
    width = max(board.width, *(text_width(line, 13) + 8 for line, _ in lines)) + 2 * PADDING
    top = board.height + PADDING + 4
    height = top + LINE_HEIGHT * len(lines) + PADDING
    name = escape(clip(str(position), 200))
    description = escape(" ".join(words for words, _ in captions))
    return "".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" role="img" aria-label="{name}. {description}" '
            'font-family="system-ui,Helvetica,Arial,sans-serif" font-size="13" stroke-linecap="round">',
            f"<title>{name}</title><desc>{description}</desc>",
            box(1, 1, width - 2, height - 2, 12, f'fill="{shapes.TABLE}" stroke="{shapes.EDGE}"'),
            _board(position, move, width - 2 * PADDING).at(PADDING, PADDING),
            *(text(PADDING + 4, top + LINE_HEIGHT * row, *line) for row, line in enumerate(lines, 1)),
            "</svg>",
        ]
    )


def _board(position: Position, move: Move | None, least_width: int = 0) -> Shape:
    """The parts side by side with plus signs between them, wrapped like words."""
    components = position.components
    plus = 26
    rows: list[list[Shape]] = [[]]
    for item in abridge(len(components), MOST_PARTS, [] if move is None else [move.component]):
        if isinstance(item, range):
            part = _note(plural(len(item), "more part"))
        else:
            played = move if move is not None and move.component == item else None
            part = _part(components[item], heading(components[item], item, len(components)), played)
        if rows[-1] and sum(other.width + 2 * PADDING + plus for other in rows[-1]) + part.width > WRAP_WIDTH:
            rows.append([])
        rows[-1].append(part)

    markup, width, y = "", 0, 0
    for row in rows:
        x, height = 0, max(part.height for part in row) + 20
        for part in row:
            if x or y:
                markup += text(
                    x + plus // 2, y + height // 2 + 6, "+", MUTED, 'font-size="18" text-anchor="middle"'
                )
                x += plus
            panel = max(part.width + 2 * PADDING, least_width if len(components) == 1 else 0)
            markup += box(x, y, panel, height, 8, f'fill="{shapes.PANEL}"') + part.at(x + PADDING, y + 10)
            x += panel
        width, y = max(width, x), y + height + 10
    return Shape(markup, width, y - 10)


def _note(words: str) -> Shape:
    return Shape(text(0, 16, words, MUTED, 'font-style="italic"'), text_width(words, 13), 24)


def _part(component: Component, title: str, move: Move | None) -> Shape:
    rows = _coin_rows(component.coins, move) if component.coins else _heap_rows(component.heaps, move)
    markup, y = text(0, 14, title, INK, 'font-weight="600"'), 22
    for row in rows:
        markup += row.at(0, y)
        y += row.height
    return Shape(markup, max([text_width(title, 14), *(row.width for row in rows)]), y)


def _coin_rows(faces: str, move: Move | None) -> list[Shape]:
    flips = set() if move is None else set(move.flips)
    items = abridge(len(faces), MOST_COINS, flips)
    starts = range(0, len(items), COINS_IN_A_ROW)
    return [shapes.coins(items[start : start + COINS_IN_A_ROW], faces, flips) for start in starts]


def _heap_rows(heaps: tuple[int, ...], move: Move | None) -> list[Shape]:
    runs = {} if move is None else {take.heap: Run.of(take, heaps[take.heap]) for take in move.takes}
    items = abridge(len(heaps), MOST_HEAPS, runs)
    shown = [item for item in items if isinstance(item, int)]
    labels = max((text_width(heap_label(heap), 15) for heap in shown), default=0)
    sizes = labels + 12 + max((text_width(f"{heaps[heap]:,}", 13) for heap in shown), default=0)
    rows = []
    for item in items:
        if isinstance(item, range):
            rows.append(_note(plural(len(item), "more heap")))
            continue
        run = runs.get(item, NOTHING)
        row = shapes.matches(abridge(heaps[item], MOST_MATCHES, run.ends), run)
        markup = text(0, 30, heap_label(item), MARK if item in runs else INK, 'font-weight="bold"')
        markup += text(sizes, 30, f"{heaps[item]:,}", MUTED, 'text-anchor="end"')
        rows.append(Shape(markup + row.at(sizes + 12, 0), sizes + 12 + row.width, row.height))
    return rows

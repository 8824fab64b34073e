"""Text, matches and coins as pieces of SVG.

A notebook or a README shows an SVG as an image, which cannot see the page's theme. So a picture
brings its own table top, and every colour here is chosen against that.
"""

from dataclasses import dataclass
from html import escape

from nimatron._layout import Run

TABLE = "#1c2b33"
PANEL = "#253842"
EDGE = "#46606d"
INK = "#eef3f5"
MUTED = "#a9bcc6"
MARK = "#5fe0c0"
WOOD = "#ecc88c"
SULPHUR = "#f0604d"
GOLD = "#f2c14e"

ROW_HEIGHT = 48
MATCH_PITCH = 18
COIN_PITCH = 40
GAP_WIDTH = 36


@dataclass(frozen=True)
class Shape:
    """Markup drawn from the origin, and the room that it needs."""

    markup: str
    width: int
    height: int

    def at(self, x: int, y: int) -> str:
        return f'<g transform="translate({x} {y})">{self.markup}</g>'


def text_width(content: str, size: int) -> int:
    """Room enough for the text in any common sans-serif font; an image cannot measure it."""
    ems = sum(0.36 if c in " .,:;()fijlrt" else 0.95 if c in "mwMW…" else 0.66 for c in content)
    return round(ems * size)


def text(x: int, y: int, content: str, colour: str = INK, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" fill="{colour}"{style and " " + style}>{escape(content)}</text>'


def box(x: int, y: int, width: int, height: int, radius: int, style: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}" {style}/>'


def _strokes(path: str, colour: str, width: int) -> str:
    return f'<path d="{path}" stroke="{colour}" stroke-width="{width}"/>' if path else ""


def _dots(x: int, y: int, colour: str) -> str:
    return _strokes(f"M{x + 9} {y}h.1m9 0h.1m9 0h.1", colour, 4)


def matches(items: list[int | range], run: Run) -> Shape:
    """A row of matches. Those in `run` are recoloured and boxed, so colour is not the only sign."""
    x, extras = 0, ""
    plain: list[int] = []
    taken: list[int] = []
    edges: list[int] = []
    for item in items:
        width = GAP_WIDTH if isinstance(item, range) else MATCH_PITCH
        if item == run.cut:
            extras += f'<path d="M{x + 6} 3v42" stroke="{MARK}" stroke-width="2" stroke-dasharray="3 5"/>'
            x += 12
        if run.touches(item):
            edges += [x, x + width]
        if isinstance(item, range):
            extras += _dots(x, 26, MARK if run.touches(item) else MUTED)
        else:
            (taken if run.touches(item) else plain).append(x + width // 2)
        x += width
    if edges:
        style = f'fill="{MARK}" fill-opacity=".14" stroke="{MARK}"'
        extras += box(edges[0], 2, edges[-1] - edges[0], 44, 6, style)
    for centres, stick, head in ((plain, WOOD, SULPHUR), (taken, MARK, MARK)):
        extras += _strokes("".join(f"M{centre} 14v25" for centre in centres), stick, 4)
        extras += _strokes("".join(f"M{centre} 11v3" for centre in centres), head, 8)
    return Shape(extras, x, ROW_HEIGHT)


def coins(items: list[int | range], faces: str, flips: set[int]) -> Shape:
    """A row of coins numbered from 1, with a ring round those in `flips`."""
    pitch = max([COIN_PITCH, *(text_width(f"{item + 1}", 11) + 4 for item in items if isinstance(item, int))])
    markup = ""
    for place, item in enumerate(items):
        x = place * pitch + pitch // 2
        if isinstance(item, range):
            markup += _dots(x - GAP_WIDTH // 2, 22, MARK if any(flip in item for flip in flips) else MUTED)
            continue
        fill, rim, ink = (GOLD, "#c8962a", TABLE) if faces[item] == "H" else (TABLE, EDGE, MUTED)
        markup += f'<circle cx="{x}" cy="22" r="14" fill="{fill}" stroke="{rim}" stroke-width="2"/>'
        if item in flips:
            markup += f'<circle cx="{x}" cy="22" r="18" fill="none" stroke="{MARK}" stroke-width="2.5"/>'
        markup += text(x, 27, faces[item], ink, 'font-weight="bold"')
        markup += text(x, 55, f"{item + 1}", MARK if item in flips else MUTED, 'font-size="11"')
    return Shape(f'<g text-anchor="middle">{markup}</g>', pitch * len(items), 62)

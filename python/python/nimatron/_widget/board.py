"""The widget's board as HTML: a button for every object, cut and coin."""

from html import escape

from nimatron._core import Component, Move, heap_label
from nimatron._layout import NOTHING, Run, abridge, heading, plural, rule
from nimatron._widget.selection import Handling, Selection

MOST_PARTS = 9
MOST_HEAPS = 30
MOST_MATCHES = 60
MOST_COINS = 120


def board_html(selection: Selection, last: Move | None) -> str:
    """The position with the selection marked, and a trace of the last move."""
    components = selection.position.components
    markup = ""
    for part in abridge(len(components), MOST_PARTS, [selection.part]):
        if isinstance(part, range):
            markup += _more(part, "more part")
            continue
        component = components[part]
        picked = selection if selection.part == part else Selection(selection.position, part)
        played = last if last is not None and last.component == part else None
        title = escape(heading(component, part, len(components)))
        rows = _coins(component, picked, played) if component.coins else _heaps(component, picked, played)
        markup += (
            f'<div class="nim-part" role="group" aria-label="{title}"><div class="nim-title">{title}</div>'
            f'<div class="nim-rule">{escape(rule(component))}</div>{rows}</div>'
        )
    return markup


def _more(hidden: range, noun: str) -> str:
    return f'<div class="nim-more">{plural(len(hidden), noun)}</div>'


def _button(key: str, style: str, label: str, pressed: bool, content: str = "") -> str:
    return (
        f'<button type="button" class="{style}" data-key="{key}" tabindex="-1" aria-label="{label}" '
        f'aria-pressed="{str(pressed).lower()}">{content}</button>'
    )


def _coins(component: Component, selection: Selection, last: Move | None) -> str:
    faces, markup = component.coins, ""
    turned = set() if last is None else set(last.flips)
    for coin in abridge(len(faces), MOST_COINS, selection.flips):
        if isinstance(coin, range):
            markup += '<span class="nim-gap">…</span>'
            continue
        side = "heads" if faces[coin] == "H" else "tails"
        style = f"nim-coin nim-{side}{' nim-turned' if coin in turned else ''}"
        content = f"<b>{faces[coin]}</b><small>{coin + 1}</small>"
        key = f"coin:{selection.part}:0:{coin}"
        markup += _button(key, style, f"Coin {coin + 1}, {side}", coin in selection.flips, content)
    return f'<div class="nim-objects">{markup}</div>'


def _heaps(component: Component, selection: Selection, last: Move | None) -> str:
    heaps, markup = component.heaps, ""
    gone = {} if last is None else {take.heap: take.count for take in last.takes if len(take.into) < 2}
    digits = len(f"{max(heaps, default=0):,}")
    for heap in abridge(len(heaps), MOST_HEAPS, selection.runs):
        if isinstance(heap, range):
            markup += _more(heap, "more heap")
            continue
        size, label = heaps[heap], heap_label(heap)
        handling = Handling.of(selection.position, selection.part, heap, size)
        objects = _matches(selection.part, heap, size, handling, selection.runs.get(heap, NOTHING))
        objects += '<span class="nim-match nim-gone"></span>' * min(gone.get(heap, 0), MOST_MATCHES // 3)
        markup += (
            f'<div class="nim-heap" role="group" aria-label="Heap {label}, {plural(size, "object")}">'
            f'<b>{label}</b><span class="nim-size" style="width:{digits}ch">{size:,}</span>'
            f'<div class="nim-objects{"" if handling.runs else " nim-to-end"}">{objects}</div></div>'
        )
    return markup


def _matches(part: int, heap: int, size: int, handling: Handling, run: Run) -> str:
    name, markup = heap_label(heap), ""
    for index in abridge(size, MOST_MATCHES, run.ends):
        if isinstance(index, range):
            markup += f'<span class="nim-gap{" nim-picked" if run.touches(index) else ""}">…</span>'
            continue
        if handling.cuts and index:
            label = f"Split {name} after {index:,}"
            markup += _button(f"cut:{part}:{heap}:{index}", "nim-cut", label, run.cut == index)
        if handling.objects:
            label = (
                f"Object {index + 1:,} of {name}" if handling.runs else f"Take {size - index:,} from {name}"
            )
            markup += _button(f"object:{part}:{heap}:{index}", "nim-match", label, run.touches(index))
        else:
            markup += '<span class="nim-match"></span>'
    return markup

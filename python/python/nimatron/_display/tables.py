"""Explanations, reviews and results as HTML.

Text takes the page's colour and tints are translucent, so one markup suits every theme. Styles are
inline because notebooks drop style sheets from output that they do not trust.
"""

from collections.abc import Iterable, Sequence
from html import escape

from nimatron._core import BinaryTable, Explanation, MatchResult, Review
from nimatron._layout import clip, plural
from nimatron._narrative import PLAYERS, ReviewTable, match_caption

AMBER = "background:rgba(240,160,30,.28)"
RED = "background:rgba(240,80,60,.22)"
RULE = "1px solid rgba(128,128,128,.6)"
LEFT = ' style="text-align:left"'


def table(caption: str, head: Sequence[str], rows: Iterable[str]) -> str:
    """A table of rows made by `row`. The caption and the headings are plain text."""
    heads = "".join(f'<th scope="col"{LEFT}>{escape(name)}</th>' for name in head)
    return _frame(caption, f"<thead><tr>{heads}</tr></thead><tbody>{''.join(rows)}</tbody>")


def row(cells: Iterable[str], style: str = "") -> str:
    """A row of plain text."""
    markup = "".join(f"<td{LEFT}>{escape(clip(cell, 120))}</td>" for cell in cells)
    return f'<tr style="{style}">{markup}</tr>' if style else f"<tr>{markup}</tr>"


def omitted(count: int, noun: str, columns: int) -> str:
    return f'<tr style="background:none"><td colspan="{columns}"{LEFT}><i>{plural(count, noun)}</i></td></tr>'


def _frame(caption: str, content: str) -> str:
    return (
        '<div style="overflow-x:auto">'
        '<table cellpadding="5" style="border-collapse:collapse;margin:.4em 0;'
        'table-layout:auto;white-space:nowrap;text-align:right">'
        '<caption style="caption-side:top;text-align:left;color:inherit;padding:.3em .5em">'
        f"{escape(caption)}</caption>{content}</table></div>"
    )


def _paragraph(words: str, style: str = "") -> str:
    return f'<p style="margin:.4em 0;max-width:48em;{style}">{escape(clip(words, 2000))}</p>'


def binary_table_html(binary: BinaryTable, caption: str = "In binary") -> str:
    """Each value in binary, above the column sums. An unbalanced column is tinted and has a pointer."""
    sums = binary.column_sums
    powers = range(len(sums) - 1, -1, -1)
    odd = [total % binary.modulus != 0 for total in sums]
    rows = binary.rows
    sizes = any(entry.size not in (None, entry.value) for entry in rows)

    def line(label: str, size: str, value: str, cells: Iterable[object], style: str = "") -> str:
        numbers = "".join(f"<td>{cell}</td>" for cell in [*([size] if sizes else []), value, *cells])
        return f'<tr style="background:none;{style}"><th scope="row"{LEFT}>{escape(label)}</th>{numbers}</tr>'

    places = [str(1 << power) if power < 10 else f"2<sup>{power}</sup>" for power in powers]
    plain = all(entry.size == entry.value for entry in rows)
    names = ["size", "value"] if sizes else ["size" if plain else "value"]
    head = "".join(f'<th scope="col">{name}</th>' for name in [*names, *places])
    body = [
        line(
            entry.label,
            "" if entry.size is None else f"{entry.size:,}",
            f"{entry.value:,}",
            (entry.value >> power & 1 for power in powers),
        )
        for entry in rows
    ]
    if binary.omitted_rows:
        body.append(omitted(binary.omitted_rows, "more row", 1 + len(names) + len(sums)))
    totals = [f"{total:,}" for total in sums]
    body.append(line("column sum", "", "", totals, f"border-top:{RULE}"))
    if binary.nim_sum is not None:
        bits = (binary.nim_sum >> power & 1 for power in powers)
        body.append(line("nim-sum", "", f"{binary.nim_sum:,}", bits, "font-weight:bold"))
    word = "odd" if binary.modulus == 2 else f"not a multiple of {binary.modulus}"
    pointer = f'<span role="img" aria-label="{word}">▲</span>'
    body.append(line(word, "", "" if any(odd) else "none", (pointer if marked else "" for marked in odd)))
    columns = "<col>" * len(names) + f'<col style="border-right:{RULE}">'
    columns += "".join(f'<col style="{AMBER}">' if marked else "<col>" for marked in odd)
    return _frame(
        caption,
        f"<colgroup>{columns}</colgroup><thead><tr><td></td>{head}</tr></thead><tbody>{''.join(body)}</tbody>",
    )


def explanation_html(explanation: Explanation) -> str:
    binary = "" if explanation.table is None else binary_table_html(explanation.table)
    reasons = "".join(map(_paragraph, explanation.reasons))
    return f"<div>{_paragraph(explanation.summary, 'font-weight:bold')}{binary}{reasons}</div>"


def review_html(review: Review, names: tuple[str, str] = PLAYERS) -> str:
    laid_out = ReviewTable.of(review, names)
    rows = [
        omitted(len(ply), "more move", len(laid_out.head))
        if isinstance(ply, range)
        else row(cells, f"{RED};font-weight:bold" if ply in laid_out.blunders else "")
        for ply, cells in laid_out.rows
    ]
    return table(laid_out.caption, laid_out.head, rows)


def match_html(result: MatchResult) -> str:
    rows = []
    for name, wins, starts, starting in zip(
        result.players, result.wins, result.starts, result.wins_starting, strict=True
    ):
        share = f"{wins / result.games:.1%}" if result.games else ""
        second = f"{wins - starting:,} of {result.games - starts:,}"
        rows.append(row([name, f"{wins:,}", share, f"{starting:,} of {starts:,}", second]))
    return table(match_caption(result), ["Player", "Wins", "Share", "Moving first", "Moving second"], rows)

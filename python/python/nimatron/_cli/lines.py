"""Reads a file of positions as editors and spreadsheets save it."""

import codecs
import csv
import io
import re
from collections.abc import Iterator

from nimatron._core import InvalidPosition

LONGEST_LINE = 32_000_000

# A spreadsheet's #N/A or #REF! is not a comment: dropping it would leave another position.
COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?])")
# pandas writes 7 as 7.0 in a column that has gaps.
NEEDLESS_POINT = re.compile(r"(?<=\d)\.0(?=[\s,;]|$)")

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]


def numbered_lines(stream: io.BufferedReader) -> Iterator[tuple[int, str]]:
    """Each line that has something on it, with its number, as soon as it arrives."""
    start = stream.peek(4)[:4]
    encoding = next((name for mark, name in MARKS if start.startswith(mark)), "utf-8")
    wide = encoding != "utf-8"
    text = io.TextIOWrapper(stream, encoding, errors="replace" if wide else "surrogateescape")
    for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE + 1), ""), 1):
        if len(line.rstrip("\n")) > LONGEST_LINE:
            yield number, line
            while (rest := text.readline(LONGEST_LINE)) and not rest.endswith("\n"):
                pass
        elif cleaned := _clean(line):
            yield number, cleaned


def check_length(line: str) -> str:
    if len(line) > LONGEST_LINE:
        raise InvalidPosition(f"the line is longer than {LONGEST_LINE:,} characters")
    return line


def _clean(line: str) -> str:
    if re.search("[\udc80-\udcff]", line):
        # Not UTF-8, so most likely "misère" as Windows saves it.
        line = line.encode("utf-8", "surrogateescape").decode("cp1252", "replace")
    # Joined files have byte order marks in the middle, and DOS ended a file with Ctrl-Z.
    line = line.replace("\ufeff", "").replace("\x1a", "")
    line = COMMENT.split(line, maxsplit=1)[0].strip()
    if re.fullmatch("sep=.?", line):
        return ""
    if '"' in line:
        line = _unquote(line)
    # A game's name may have a cell of its own.
    line = re.sub(r"(?<=[^\W\d_]|\))[,;]", " ", line)
    # A spreadsheet pads short rows with empty cells.
    return NEEDLESS_POINT.sub("", line).rstrip(",; \t\xa0")


def _unquote(line: str) -> str:
    """The quoted cells of a row as one line. Each cell stays whole, so "1,000" is still seen as it is."""
    for delimiter in ",;\t":
        try:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True))
        except csv.Error:
            continue
        while cells and not cells[-1]:
            cells.pop()
        if all(cell and '"' not in cell for cell in cells):
            return " ".join(cells)
    return line

"""Finds everything on a screen that might be a board or an amount. Play shows later which of them is."""

from __future__ import annotations

import functools
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

# Where two readings fit equally well, these are the likelier to do so by luck.
LAST_RESORTS = ("plain", "bordered", "groups", "sentence", "all of", "total")
TEACHERS = "the teacher's pattern"

_ENGLISH = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBER_WORDS = {word: value for value, word in enumerate(_ENGLISH)} | {"no": 0, "none": 0}
_NUMBER_WORDS |= dict.fromkeys(("um", "uma", "un", "una", "une", "eine"), 1)
_SAME_WORD = {"is": "are", "was": "were", "has": "have"}
_TOKEN = re.compile(r"(?<![^\s:=(\[])-\d{1,18}|\d{1,18}(?:\.0\b)?|[^\W\d_]+")
_NUMBER = re.compile(r"(?<![^\s:=(\[,])-\d{1,18}|\d{1,18}")
_LIST = re.compile(r"-?\d+(?:(?:[\s,;|/()\[\]]|\band\b|(?<= )-(?= ))+-?\d+)+|\d+(?:-\d+){2,}")
# One object of a picture: a sign, or a letter that looks like a stick or a coin.
_OBJECT = r"\[\]|\(\)|<>|[^\w\s.,:;'\"()\[\]{}_?=\ufe0f-]|[oOxXiIl]"
_PICTURE = re.compile(rf"(?<![^\W\d_])({_OBJECT})\ufe0f?(?:[ \t,'\"()\[\]]*\1\ufe0f?)*(?![^\W\d_])")
_LABEL = r"[A-Za-z]|\d{1,2}"
# A long run of letters is one word. Trying every way to cut it into five would never end.
_WORD = r"[^\W\d_]{2,}(?![^\W\d_]{2})"
_ROW = re.compile(rf"\W*((?:{_WORD}[\s#_]*){{0,5}}?)[(\[]?(?<![A-Za-z](?=[A-Za-z]))({_LABEL})(?!\w)(.*)")
_INLINE_LABEL = re.compile(rf"(?:[^\W\d_]{{2,}} ?)?(?<!\((?=\d))\b({_LABEL})[)\]']? ?(?:[:=)]|->)")
_CACHED = 1 << 13


class Figure(NamedTuple):
    """A number, a count of signs, or a letter as its place in the alphabet."""

    key: str
    """The words around it, which are the same wherever the program prints the same thing."""
    line: int
    value: int


class Board(NamedTuple):
    """Some numbers that might be the heaps."""

    key: str
    line: int
    heaps: tuple[int, ...]
    sparse: bool = False
    """Whether empty heaps may have been left out."""
    labels: tuple[str, ...] = ()

    @property
    def lines(self) -> range:
        """Those that it fills."""
        return range(self.line + 1 - (len(self.heaps) if "rows of" in self.key else 1), self.line + 1)

    def line_at_odds(self, heaps: tuple[int, ...]) -> int:
        """Its line or, if it has a row for each heap, the first row that differs from these heaps."""
        if len(self.lines) != len(heaps):
            return self.line
        return next((n for n, a, b in zip(self.lines, self.heaps, heaps, strict=True) if a != b), self.line)

    def shows(self, heaps: tuple[int, ...]) -> bool:
        """Whether it is a picture of these heaps."""
        if not self.sparse or len(self.heaps) >= len(heaps):
            return self.heaps == heaps
        if tuple(filter(None, self.heaps)) != tuple(filter(None, heaps)):
            return False
        places = [_place(label) for label, size in zip(self.labels, self.heaps, strict=False) if size]
        firsts = {
            place - n for place, n in zip(places, (n for n, size in enumerate(heaps) if size), strict=False)
        }
        return len(firsts) <= 1 and firsts <= {0, 1, ord("A")}


class Sight(NamedTuple):
    """What may be a board or an amount on one screen."""

    boards: Sequence[Board]
    figures: Sequence[Figure]


def _value(token: str) -> int | None:
    return int(token.removesuffix(".0")) if token[-1].isdecimal() else _NUMBER_WORDS.get(token.lower())


def _word(token: str) -> str:
    word = token.lower()
    return "#" if len(word) == 1 or _value(word) is not None else _SAME_WORD.get(word, word).removesuffix("s")


@functools.lru_cache(_CACHED)
def template(line: str) -> str:
    """A line's words, without what changes from turn to turn."""
    words = map(_word, _TOKEN.findall(_PICTURE.sub(" ", line)))
    return " ".join(word for word, _ in itertools.groupby(words))


@functools.lru_cache(_CACHED)
def _in_line(line: str) -> tuple[tuple[str, int], ...]:
    tokens = _TOKEN.findall(line)
    words, found = [*map(_word, tokens)], []
    for index, token in enumerate(tokens):
        if words[index] == "#":
            key = " ".join([*words[max(0, index - 4) : index], "_", *words[index + 1 : index + 3]])
            if (value := _value(token)) is not None:
                found.append((key, value))
            elif token.isascii():
                found.append((f"letter {key}", ord(token.upper()) - ord("A")))
    for sign, count in _pictures(line).items():
        found.append((f"picture of {sign} in {template(line)}", count))
    return tuple(found)


def _pictures(text: str) -> Counter[str]:
    counts = Counter[str]()
    for picture in _PICTURE.finditer(text):
        counts[picture[1]] += picture[0].count(picture[1])
    return counts


@functools.lru_cache(_CACHED)
def figures(lines: tuple[str, ...]) -> tuple[Figure, ...]:
    """Every figure, in order."""
    return tuple(Figure(key, n, value) for n, line in enumerate(lines) for key, value in _in_line(line))


@functools.lru_cache(_CACHED)
def single_heaps(lines: tuple[str, ...], start: int) -> tuple[Board, ...]:
    """Each figure as the size of one heap, and as a total that counts up to the start, unless that is 0."""
    found = []
    for key, line, value in figures(lines):
        if not key.startswith("letter "):
            found.append(Board(key, line, (value,)))
            found += [Board(f"total {key}", line, (start - value,))] if start else []
    # A picture may run over several lines.
    signs = [() if template(line) else tuple(_pictures(line)) for line in lines]
    for sign, group in itertools.groupby(range(len(lines)), signs.__getitem__):
        rows = list(group)
        if len(sign) == 1:
            found.append(
                Board(f"all of {sign[0]}", rows[-1], (sum(_pictures(lines[n]).total() for n in rows),))
            )
    return tuple(sorted(found, key=lambda board: board.line))


@functools.lru_cache(_CACHED)
def several_heaps(lines: tuple[str, ...], count: int) -> tuple[Board, ...]:
    """Boards of so many heaps, or any for 0: along a line, a heap to a row, or a heap to a column."""
    found, above = [], ""
    for n, line in enumerate(lines):
        under = " under labels" * _is_labels(above)
        found += [board._replace(key=board.key + under, line=n) for board in _along(line)]
        if template(line):  # a rule may stand between the labels and the numbers
            above = "" if under else line
    inline = {b.line for b in found if b.labels or (len(b.heaps) > 2 and _is_bare(lines[b.line]))}
    found += _labelled_rows(["" if n in inline else line for n, line in enumerate(lines)])
    labelled = {n for board in found if len(board.labels) > 1 for n in board.lines}
    found = [
        board for board in found if board.labels or board.line not in labelled or _is_bare(lines[board.line])
    ]
    found += [*_plain_rows(["" if n in labelled else line for n, line in enumerate(lines)]), *_columns(lines)]
    fitting = (b for b in found if count in (0, len(b.heaps)) or (b.sparse and len(b.heaps) < count))
    return tuple(sorted(fitting, key=lambda board: board.line))


@functools.lru_cache(_CACHED)
def _along(line: str) -> tuple[Board, ...]:
    numbers, key = tuple(map(int, _NUMBER.findall(line))), template(line)
    pieces = _INLINE_LABEL.split(line)
    if len(pieces) > 3 and _ascend(labels := tuple(pieces[1::2])):
        sizes = tuple(_size(text) or 0 for text in pieces[2::2])
        return (Board(f"labels after {template(pieces[0])}", 0, sizes, True, labels),)
    if len(groups := line.split()) > 1 and not key and len(_pictures(line)) == 1:
        return (Board("groups", 0, tuple(_size(group) or 0 for group in groups), True),)
    lists = [tuple(map(int, _NUMBER.findall(each))) for each in _LIST.findall(line)]
    found = [Board(f"list {n} in {key}", 0, each) for n, each in enumerate(lists)]
    found += [Board(f"sentence {key}", 0, numbers)] * (len(numbers) > 1 and numbers not in lists)
    if len(numbers) > 3 and key != "#" and _ascend([str(number) for number in numbers[::2]]):
        found.append(Board(f"every other number in {key}", 0, numbers[1::2]))
    return tuple(found)


def _is_bare(line: str) -> bool:
    """Whether a line is a list of numbers and nothing else."""
    return bool(re.fullmatch(r"[\d\s,]*", line.strip().removeprefix("[").removesuffix("]")))


@functools.lru_cache(_CACHED)
def _is_labels(line: str) -> bool:
    """Whether a line counts heaps off, as `A B C` or `Pile 1  Pile 2` does."""
    if len(set(template(line).split()) - {"#"}) > 1 or "," in line:
        return False
    labels = re.findall(rf"\b(?:{_LABEL})\b", line)
    places = [_place(label) for label in labels]
    return (
        len(places) > 1 and places[0] in (0, 1, ord("A")) and places == list(range(places[0], places[-1] + 1))
    )


def _place(label: str) -> int:
    return ord(label.upper()[0]) if label.isalpha() else int(label)


def _ascend(labels: Sequence[str]) -> bool:
    return all(0 < _place(b) - _place(a) < 10 for a, b in itertools.pairwise(labels))


def _size(text: str) -> int | None:
    """The size that follows a label: a number, a picture, or nothing at all."""
    if number := _NUMBER.search(text):
        return int(number[0])
    text = re.sub(r"^[\s)\]]*(?:-*>|=>)", "", text)
    if pictures := _pictures(text):
        return list(pictures.values())[-(len(pictures) == 2 and next(iter(pictures.values())) == 1)]
    return None if len(template(text).split()) > 2 else 0


def _labelled_rows(lines: Sequence[str]) -> Iterator[Board]:
    blocks: list[list[tuple[int, str, str, str]]] = []
    for n, line in enumerate(lines):
        if (row := _ROW.fullmatch(line)) and _size(row[3]) is not None:
            words, last = template(row[1]), blocks[-1][-1] if blocks else None
            goes_on = last and n - last[0] <= 2 and last[1] == words and _ascend([last[2], row[2]])
            if not goes_on:
                blocks.append([])
            blocks[-1].append((n, words, row[2], row[3]))
    for block in blocks:
        n, words, label, _ = block[-1]
        # A sign that stands in every row, even an empty one, is a border.
        key, texts = f"rows of {words} {'1' if label.isdigit() else 'A'}", [text for *_, text in block]
        labels = tuple(label for _, _, label, _ in block)
        yield Board(key, n, tuple(_size(text) or 0 for text in texts), True, labels)
        if all(text.lstrip().startswith("|") for text in texts):
            inside = tuple(_size(text.strip().strip("|")) or 0 for text in texts)
            yield Board(f"bordered {key}", n, inside, True, labels)


def _plain_rows(lines: Sequence[str]) -> Iterator[Board]:
    """Neighbouring lines that each hold one picture, or one number."""

    def kind(line: str) -> str:
        numbers, pictures = _NUMBER.findall(line), _pictures(line)
        if len(numbers) == 1:
            return f"numbers in {len(template(line).split())} words"
        return next(iter(pictures)) if len(pictures) == 1 and not numbers else ""

    for key, group in itertools.groupby(enumerate(lines), lambda each: kind(each[1])):
        rows = list(group)
        if key and (len(rows) > 1 or not key.startswith("numbers")):
            yield Board(
                f"plain rows of {key}", rows[-1][0], tuple(_size(line) or 0 for _, line in rows), True
            )


def _columns(lines: Sequence[str]) -> Iterator[Board]:
    """Signs stacked above or below a line of labels."""
    for n, line in enumerate(lines):
        labels = list(re.finditer(rf"\b(?:{_LABEL})\b", line))
        if not _is_labels(line):
            continue
        for side, near in (("above", reversed(lines[:n])), ("below", lines[n + 1 :])):
            rows = list(itertools.takewhile(lambda row: row and not template(row), near))
            marks = [found.start() for row in rows for found in re.finditer(_OBJECT, row)]
            nearest = Counter(min(labels, key=lambda label: abs(label.start() - x))[0] for x in marks)
            if marks:
                yield Board(f"columns {side}", n, tuple(nearest[label[0]] for label in labels))


def by_pattern(lines: tuple[str, ...], pattern: re.Pattern[str], *, one_heap: bool) -> tuple[Board, ...]:
    """The boards that a teacher's pattern finds. Matches of one size on neighbouring lines are one board."""
    text, found = "\n".join(lines), list[Board]()
    for match in pattern.finditer(text):
        heaps: tuple[int, ...] = ()
        for group in match.groups(""):
            heaps += tuple(map(int, _NUMBER.findall(group))) or (len("".join(group.split())),)
        line = text.count("\n", 0, match.end())
        if not one_heap and len(heaps) == 1 and found and line - found[-1].line <= 1:
            heaps = found.pop().heaps + heaps
        found.append(Board(TEACHERS, line, heaps, not one_heap))
    return tuple(found)

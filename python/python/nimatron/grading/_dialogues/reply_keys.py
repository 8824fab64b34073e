"""Tells which figures show the computer's move: its amount, and its heap."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .figures import TEACHERS, Figure
from .moves import Take

AGREES = 0.75  # of a key's figures must be right for it to count
_FEWEST_FIGURES = 5
_CLEAR_LEAD = 3  # figures, of a key's best meaning over its next

# A key's meanings are the amount, and then the heap counted from 0 and from 1.
_AMOUNT = 0


class ReplyKeys(NamedTuple):
    """What is known of the figures after some games."""

    amounts: frozenset[str]
    heaps: dict[str, int]
    """With the number of the first heap."""
    settled: bool
    """Whether more games are unlikely to change it. With small heaps, "3 from 3" fits two meanings."""


def reply_keys(
    screens: Iterable[tuple[Sequence[Figure], Take | None, Take | None]], *, one_heap: bool
) -> ReplyKeys:
    """Each screen is its figures, the person's move before it and the computer's move on it."""

    def meanings(take: Take | None) -> Sequence[int | str]:
        return () if not take else (take.amount, take.heap, take.heap + 1)[: 1 if one_heap else 3]

    seen, agrees, echoes = Counter[str](), Counter[tuple[str, int]](), Counter[tuple[str, int]]()
    values = defaultdict(set)
    for figures, take, reply in screens:
        for key, _, value in figures:
            seen[key] += 1
            echoes.update((key, n) for n, meant in enumerate(meanings(take)) if value == meant)
            for n in (n for n, meant in enumerate(meanings(reply)) if value == meant):
                agrees[key, n] += 1
                values[key, n].add(value)

    found, settled = {}, True
    for key, count in seen.items():
        best, second, _ = sorted(range(3), key=lambda n, key=key: -agrees[key, n])  # type: ignore[misc]
        right, lead = agrees[key, best], agrees[key, best] - agrees[key, second]
        if key == TEACHERS:
            found[key] = _AMOUNT
        elif right >= AGREES * count and right > echoes[key, best] and count >= _FEWEST_FIGURES:
            if lead and len(values[key, best]) > 1:
                found[key] = best
            settled &= one_heap or (lead >= _CLEAR_LEAD and right == count)
    amounts = frozenset(key for key, meaning in found.items() if meaning == _AMOUNT)
    heaps = {key: meaning - 1 for key, meaning in found.items() if amounts and meaning != _AMOUNT}
    return ReplyKeys(amounts, heaps, settled)

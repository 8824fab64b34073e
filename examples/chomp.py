"""Chomp, solved with `nimatron.Solver`.

Players take turns to bite a square off a chocolate bar, with everything below it and to its right.
The top left square is poisoned, so whoever is left only that one has no move and loses.
"""

from collections.abc import Iterator

import nimatron

Bar = tuple[int, ...]  # the length of each row, from the top


def bites(bar: Bar) -> Iterator[Bar]:
    for row, length in enumerate(bar):
        for column in range(1 if row == 0 else 0, length):
            rest = bar[:row] + tuple(min(below, column) for below in bar[row:])
            yield tuple(filter(None, rest))


if __name__ == "__main__":
    chomp = nimatron.Solver(bites)
    for rows, columns in [(2, 7), (3, 4), (5, 5), (4, 7), (6, 9)]:
        openings = chomp.winning_moves((columns,) * rows)
        print(f"{rows} x {columns}: leave", " or ".join(map(str, openings)))

"""Games of a user's own. Recorded pickles name these functions, so their names and moves must stay."""

import nimatron


def take_a_divisor(n):
    return [n - d for d in range(1, n + 1) if n % d == 0]


def two_evenly_spaced(n):
    return [(n - 2 * d, n - d) for d in range(1, n // 2 + 1)]


def knock_down(rows):
    for i, row in enumerate(rows):
        for rest in range(max(row - 2, 0), row):
            for left in range(rest // 2 + 1):
                yield rows[:i] + tuple(n for n in (left, rest - left) if n) + rows[i + 1 :]


def each_row(rows):
    return [(row,) for row in rows]


def positions():
    """A position of each kind, by its name. The games are new, so nothing is kept from an earlier call."""
    turnips = nimatron.coin_game("turnips", two_evenly_spaced)
    return {
        "heaps": nimatron.heap_game("divisors", take_a_divisor)(6, 5),
        "coins": turnips("HTHHTH"),
        "states": nimatron.state_game("rows", knock_down)((3, 2)),
        "parts": nimatron.state_game("pins", knock_down, each_row)((5, 2), misere=True),
        "tartan": nimatron.tartan(turnips, "ruler", "TT/TT/HH") + nimatron.nim(2),
    }

"""The Python module beside what a user would otherwise write or install. Every answer is checked.

After `tests/run`: .venv/bin/python benches/python_api.py
"""

import itertools
import random
import time
from collections.abc import Callable
from functools import cache

import numpy as np
import pyspiel

import nimatron


def race(name: str, floor: float | None, items: tuple[int, int], *runners: Callable[[], object]) -> None:
    """Prints the best of seven interleaved rounds for the engine and its peer, per item."""
    best = [float("inf")] * 2
    for _ in range(7):
        for side, run in enumerate(runners):
            start = time.perf_counter()
            run()
            best[side] = min(best[side], (time.perf_counter() - start) / items[side])
    ours, peer = (
        f"{seconds * 1e3:.1f} ms" if seconds > 1e-4 else f"{seconds * 1e9:.0f} ns" for seconds in best
    )
    print(f"{name:46}{ours:>10}{peer:>12}{best[1] / best[0]:>8.2f}x{f'{floor}x' if floor else '':>7}")


def xor_move(heaps: list[int]) -> tuple[int, int] | None:
    total = 0
    for size in heaps:
        total ^= size
    for heap, size in enumerate(heaps):
        if size ^ total < size:
            return heap, size - (size ^ total)
    return None


def one_move() -> None:
    rng, nim = random.Random(1), nimatron.nim
    rows = [[rng.randrange(1000) for _ in range(8)] for _ in range(50_000)]
    for row in rows:
        assert xor_move(row) is None or xor_move(list(nim(row).play(nim(row).best_move()).heaps)) is None

    def ours() -> None:
        for row in rows:
            nim(row).best_move()

    def peer() -> None:
        for row in rows:
            xor_move(row)

    race("best_move on 8 heaps / Python XOR", 1, (len(rows), len(rows)), ours, peer)


def many_moves() -> None:
    table = np.random.default_rng(1).integers(0, 1000, size=(1_000_000, 8))
    rows = np.arange(len(table))

    def recipe() -> tuple[np.ndarray, np.ndarray]:
        total = np.bitwise_xor.reduce(table, axis=1)
        left = table ^ total[:, None]
        heap = np.argmax(left < table, axis=1)
        return np.where(total != 0, heap, -1), table[rows, heap] - left[rows, heap]

    heap, count = nimatron.best_moves(table)
    after = table.copy()
    after[rows, heap] -= count
    assert not np.bitwise_xor.reduce(after, axis=1).any() and ((heap < 0) == (recipe()[0] < 0)).all()
    race("best_moves on 1,000,000 x 8 / NumPy", 5, (1, 1), lambda: nimatron.best_moves(table), recipe)
    race(
        "the same / reading it once (table.max)", None, (1, 1), lambda: nimatron.best_moves(table), table.max
    )


def playouts() -> None:
    game, rng = pyspiel.load_game("nim", {"pile_sizes": "1;3;5;7", "is_misere": True}), random.Random(1)
    start, games, native_games = nimatron.Position("classic"), 10_000, 50_000

    def peer() -> float:
        moves = 0
        for _ in range(games):
            state = game.new_initial_state()
            while not state.is_terminal():
                state.apply_action(rng.choice(state.legal_actions()))
                moves += 1
        return moves / games

    def ours() -> float:
        moves = 0
        for _ in range(games):
            position = start
            while legal := position.legal_moves():
                position = position.play(rng.choice(legal))
                moves += 1
        return moves / games

    assert abs(ours() - peer()) < 0.1
    race("a random game, looping in Python / OpenSpiel", None, (games, games), ours, peer)

    def native_peer() -> float:
        # Its bots play each game in C++, but it has no call for many games.
        bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in (0, 1)]
        returns = (pyspiel.evaluate_bots(game.new_initial_state(), bots, 0) for _ in range(native_games))
        return sum(first > 0 for first, _ in returns) / native_games

    def native() -> float:
        result = nimatron.match(start, "random", "random", native_games, seed=1, progress=False)
        return result.wins[0] / native_games

    assert abs(native() - native_peer()) < 0.015
    race("the same by match / OpenSpiel's C++ bots", None, (native_games, native_games), native, native_peer)


def misere_kayles() -> None:
    def peer() -> bool:
        @cache
        def wins(heaps: tuple[int, ...]) -> bool:
            for i, size in enumerate(heaps):
                if size in heaps[:i]:
                    continue
                others = heaps[:i] + heaps[i + 1 :]
                for rest in range(max(size - 2, 0), size):
                    for left in range(rest // 2 + 1):
                        after = sorted(others + tuple(n for n in (left, rest - left) if n))
                        # Two heaps of one cancel, which the engine knows too.
                        if not wins(tuple(after[2:] if after[:2] == [1, 1] else after)):
                            return True
            return not heaps

        return wins((40,))

    unused_rules = itertools.count(1)

    def ours() -> bool:
        # The engine keeps a search by the rules of its position, so new rules start afresh. Two heaps of
        # one move each cancel, and being of another game they keep the quotient out.
        amount = next(unused_rules)
        return nimatron.Position(f"misere kayles 40 + subtraction({amount}) {amount} {amount}").is_win()

    assert ours() == peer()
    race("misere kayles 40 by search / memoised Python", None, (1, 1), ours, peer)


def own_heap_game() -> None:
    def options(n: int) -> list[int]:
        return [n - d for d in range(1, min(n, 1000) + 1)]

    def peer() -> None:
        for n in range(1, 10_001):
            options(n)

    def ours() -> nimatron.Sequence:
        return nimatron.sequence(nimatron.heap_game("up to 1000", options), 10_000, progress=False)

    assert ours().values == [n % 1001 for n in range(10_001)]
    race("heap_game to 10,000 / its Python calls", 0.67, (1, 1), ours, peer)


if __name__ == "__main__":
    print(f"{'job / peer':46}{'nimatron':>10}{'peer':>12}{'ratio':>9}{'floor':>7}")
    one_move()
    many_moves()
    playouts()
    misere_kayles()
    own_heap_game()

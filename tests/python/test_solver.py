import gc
import itertools
import weakref

import pytest

import nimatron
from nimatron import Budget, BudgetExceeded, CycleError, InvalidArgument, Solver


def kayles(rows):
    for i, row in enumerate(rows):
        for rest in range(max(row - 2, 0), row):
            for left in range(rest // 2 + 1):
                yield tuple(sorted(filter(None, (*rows[:i], left, rest - left, *rows[i + 1 :]))))


def test_a_users_kayles_agrees_with_the_engines_under_both_endings():
    normal = Solver(kayles, split=lambda rows: [(row,) for row in rows])
    misere = Solver(kayles, misere=True)
    assert [normal.grundy((n,)) for n in range(1, 100)] == nimatron.sequence("kayles", 99).values[1:]
    for n in range(1, 22):
        position = nimatron.kayles(n, misere=True)
        winning = {
            tuple(filter(None, position.play(move).heaps)) for move in position.analyse().winning_moves
        }
        assert set(misere.winning_moves((n,))) == winning


def test_a_game_a_million_moves_deep_is_solved():
    assert Solver(lambda n: [n - 1] if n else []).is_win(1_000_001)


def test_a_cycle_is_shown():
    with pytest.raises(CycleError, match="'b' -> 'c' -> 'b'") as caught:
        Solver({"a": "b", "b": "c", "c": "b"}.get).grundy("a")
    assert caught.value.cycle == ["b", "c", "b"]


def test_the_users_exception_passes_through_and_spoils_nothing():
    moves = {3: [2], 2: [1]}
    solver = Solver(moves.__getitem__)
    with pytest.raises(KeyError):
        solver.is_win(3)
    moves[1] = []
    assert (solver.is_win(3), solver.is_win(2)) == (False, True)


@pytest.mark.parametrize(
    "options",
    [lambda n: [n + 1], lambda n: list(range(n + 1, n + 1000)), lambda n: itertools.repeat(0) if n else []],
    ids=["deep", "deep and wide", "endless options"],
)
def test_an_infinite_game_stops_at_the_budget(options):
    with pytest.raises(BudgetExceeded):
        Solver(options, budget=Budget(work=10**6, memory=10**7)).grundy(1)


@pytest.mark.parametrize(("returned", "words"), [([[1]], "hashable"), (None, r"return \[\]")])
def test_common_slips_are_named(returned, words):
    with pytest.raises(TypeError, match=words):
        Solver(lambda state: returned).is_win(1)


def test_a_solver_refuses_to_be_asked_from_inside_itself():
    solver = Solver(lambda n: [solver.is_win(0)])
    with pytest.raises(InvalidArgument, match="at work"):
        solver.is_win(1)


def test_an_object_that_holds_a_solver_of_its_own_method_is_collected():
    class Holder:
        def options(self, state):
            return []

    holder = Holder()
    holder.solver = Solver(holder.options)
    alive = weakref.ref(holder)
    del holder
    gc.collect()
    assert alive() is None

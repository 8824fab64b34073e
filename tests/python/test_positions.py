import itertools
import random
from functools import cache

import numpy as np
import pytest

import nimatron
from nimatron import Budget, BudgetExceeded, IllegalMove, InvalidArgument, InvalidPosition, Move, Position

MAX = 2**63 - 1


@cache
def wins(heaps, misere):
    options = [(*heaps[:i], left, *heaps[i + 1 :]) for i, size in enumerate(heaps) for left in range(size)]
    return any(not wins(option, misere) for option in options) if options else misere


@pytest.mark.parametrize("misere", [False, True])
def test_nim_agrees_with_brute_force(misere):
    for heaps in itertools.product(range(5), repeat=3):
        position = nimatron.nim(heaps, misere=misere)
        analysis = position.analyse()
        assert position.is_win() == analysis.is_win == wins(heaps, misere)
        winning = {move for move in position.legal_moves() if not wins(position.play(move).heaps, misere)}
        assert set(analysis.winning_moves) == winning


# A ruleset needs no constructor, and tests/surface.txt keeps those that there are.
CONSTRUCTED = [ruleset for ruleset in nimatron.rulesets() if ruleset.name.replace("-", "_") in dir(nimatron)]
PARAMETERS = {
    "subtraction": [{3, 2, 1}],
    "moore": [2],
    "octal": [".137"],
    "take-and-break": [".3F"],
    "turning": [[2, 3]],
    "tartan": ["turtles", "ruler"],
    "tokens": ["5>4,5>2,4>3,4>1,3>2,3>0,2>1,2>0,1>0"],
}


@pytest.mark.parametrize("ruleset", CONSTRUCTED, ids=lambda ruleset: ruleset.name)
def test_every_constructor_matches_its_notation(ruleset):
    parameters = PARAMETERS.get(ruleset.name, [])
    construct = getattr(nimatron, ruleset.name.replace("-", "_"))
    state = ruleset.example.coins or ruleset.example.heaps or str(ruleset.example).split(" ", 1)[1]
    if ruleset.board_kind == "tokens":
        state = ruleset.example.components[0].numbers
    assert construct(*parameters, state) == ruleset.example
    assert construct(*parameters, state, misere=True) == Position(f"misere {ruleset.example}")


@pytest.mark.parametrize(
    "heaps",
    [(3, 5), range(3, 6, 2), iter([3, 5]), np.array([3, 5], dtype=np.uint8), [np.int64(3), np.uint64(5)]],
    ids=["tuple", "range", "iterator", "array", "scalars"],
)
def test_heaps_come_from_any_collection_of_integers(heaps):
    assert nimatron.nim(heaps).heaps == (3, 5)


@pytest.mark.parametrize(
    "heaps",
    [
        [True],
        [np.True_],
        [1.0],
        ["1"],
        "135",
        b"\1\3",
        [-1],
        [MAX + 1],
        [10**5000],
        {1, 2},
        {1: 2},
        None,
        [[1]],
    ],
    ids=lambda heaps: type(heaps).__name__,
)
def test_other_things_are_not_heaps(heaps):
    with pytest.raises(InvalidPosition) as caught:
        nimatron.nim(heaps)
    assert len(str(caught.value)) < 200


def test_an_endless_generator_is_refused():
    with pytest.raises(InvalidPosition, match="at most"):
        nimatron.nim(itertools.repeat(1))


def test_an_error_in_a_generator_passes_through():
    with pytest.raises(ZeroDivisionError):
        nimatron.nim(1 // n for n in [1, 0])


@pytest.mark.parametrize("text", ["", "nim -3", "9" * 2**20, "nim \ud800", 357, [3, 5]], ids=range(6))
def test_bad_notation_is_an_invalid_position_and_a_value_error(text):
    with pytest.raises(InvalidPosition) as caught:
        Position(text)
    assert isinstance(caught.value, ValueError) and isinstance(caught.value, nimatron.NimatronError)


@pytest.mark.parametrize("move", [Move(2, 1), (2, 1), [2, 1], np.array([2, 1]), "C 1", Move(takes=[(2, 1)])])
def test_a_move_may_be_a_pair_or_text(move):
    assert Position("standard").play(move).heaps == (3, 5, 6)
    assert move in Position("standard").legal_moves()


@pytest.mark.parametrize(
    "move",
    [(0, 0), (0, -1), (0, 4), (-1, 1), (3, 1), (0, True), (0, 1.0), (0, 2**64), (0,), None, "Z 1", b"\0\1"],
)
def test_a_bad_move_is_illegal_and_not_among_the_legal_ones(move):
    with pytest.raises(IllegalMove):
        Position("standard").play(move)
    assert move not in Position("standard").legal_moves()


def test_a_pair_counts_heaps_across_a_sum():
    total = nimatron.kayles(12) + nimatron.turtles([True, False]) + nimatron.nim([3, 4])
    assert (total.heaps, total.coins) == ((12, 3, 4), "HT")
    assert str(total.play((2, 4))) == "kayles 12 + turtles HT + nim 3 0"
    with pytest.raises(InvalidPosition, match="one ending"):
        total + Position("classic")


def test_a_plain_move_is_a_pair_and_no_other_is():
    heap, count = move = Position("nim 1 2").best_move()
    assert (heap, count) == (1, 1) == move and move in {(1, 1)}
    split = Move(0, 1, into=(2, 3))
    assert split != (0, 1) and split.takes[0].into == (2, 3)
    with pytest.raises(TypeError, match="more than a pair"):
        tuple(split)


def test_legal_moves_are_lazy():
    moves = nimatron.nim([MAX] * 3).legal_moves()
    assert list(itertools.islice(moves, 2)) == [(0, 1), (0, 2)]
    assert (2, MAX) in moves and moves.count() == 3 * MAX and moves
    assert len(Position("standard").legal_moves()) == 15


def test_legal_moves_can_be_indexed_and_so_chosen_at_random():
    moves = Position("standard").legal_moves()
    assert [moves[index] for index in range(-15, 15)] == 2 * list(moves)
    assert random.Random(1).choice(moves) in moves
    with pytest.raises(IndexError):
        moves[15]


def test_a_finished_game_has_no_best_move_and_accepts_none():
    over = Position("misere nim 0 0")
    assert over.is_over() and over.is_win() and over.best_move() is None
    with pytest.raises(IllegalMove, match="game is over"):
        over.play((0, 1))


def test_grundy_values_are_searched_for_on_demand_in_normal_play_only():
    position = Position("moore(2) 15 3 8 18")
    assert position.analyse().grundy is None and position.grundy() == 44
    with pytest.raises(InvalidArgument, match="misère"):
        Position("classic").grundy()


def test_a_budget_error_says_how_to_raise_the_budget():
    position = Position("misere kayles 30")
    with pytest.raises(BudgetExceeded, match=r"work budget of 50 steps.*Budget\(work=500\)"):
        position.analyse(budget=Budget(work=50))
    assert position.analyse().method == "search"


@pytest.mark.parametrize("space", "\xa0\u202f\u2009\u2007")
@pytest.mark.parametrize("text", ["1_200", "1_200;201", "nim [5, 1_200_300]", "kayles 3 + nim 7,12_500"])
def test_thousands_grouped_by_a_no_break_space_are_not_read_as_heaps(text, space):
    with pytest.raises(nimatron.InvalidPosition, match="one heap or several"):
        nimatron.Position(text.replace("_", space))

"""What holds on every board, for every ruleset that the engine lists."""

import pytest

import nimatron
from nimatron import Position


def numbers(position):
    return [
        *position.heaps,
        *(int(coin == "H") for coin in position.coins),
        *(position.components[0].numbers or ()),
    ]


@pytest.mark.parametrize("ruleset", nimatron.rulesets(), ids=lambda ruleset: ruleset.name)
def test_the_move_to_each_option_is_found_from_its_numbers(ruleset):
    start = ruleset.example
    assert start.components[0].board_kind == ruleset.board_kind
    assert bool(start.coins) == (ruleset.board_kind == "coins")
    assert start.with_state(numbers(start)) == start
    assert start.move_to(numbers(start)) is None
    for move in start.legal_moves():
        after = start.play(move)
        assert sorted(numbers(start.play(start.move_to(numbers(after))))) == sorted(numbers(after))


def test_a_state_is_given_as_numbers_or_as_notation():
    assert Position("misere turtles H").with_state([0, 1]) == Position("misere turtles TH")
    assert Position("fibonacci 9").with_state((20, 3)) == Position("fibonacci 9").with_state("20 limit 3")
    with pytest.raises(nimatron.InvalidPosition, match="1 for a head or 0 for a tail, not 2"):
        Position("turtles H").with_state([2])
    with pytest.raises(nimatron.InvalidPosition, match="not a sum"):
        Position("nim 1 + nim 2").with_state([1])
    with pytest.raises(nimatron.InvalidPosition, match="column 3: unexpected '\\+'"):
        Position("nim 1").with_state("1 + nim 2")


def test_heaps_may_come_in_any_order_unless_the_order_matters():
    assert Position("nim 3 5 7").move_to([7, 3]) == (1, 5)
    assert Position("staircase 2 1 3").move_to([3, 0, 3]) == (1, 1)
    assert Position("staircase 2 1 3").move_to([3, 3, 0]) is None


def test_an_index_jumps_far_into_the_legal_moves():
    assert nimatron.nim([2**60, 2**60]).legal_moves()[2**60 + 4] == (1, 5)
    assert nimatron.nim([2**60, 2**60]).legal_moves()[-1] == (1, 2**60)


def test_a_game_says_whether_a_move_can_be_taken_back():
    game = nimatron.Game("nim 3 5 7", ("random", "human"), seed=1)
    assert game.moves and not game.can_undo()
    game.play(game.position.best_move())
    assert game.can_undo() and len(game.undo()) == 2 and not game.can_undo()


def test_a_move_is_found_from_the_notation_of_a_state():
    assert Position("ruler HTH").move_to("HHT") == nimatron.Move(flips=[1, 2])
    assert Position("nim 3 5").move_to("3 1") == (1, 4)
    nine = nimatron.fibonacci(9, 9)
    assert nine.move_to(7) == nine.move_to("7 limit 4") == (0, 2) and nine.move_to("7 limit 3") is None
    assert nine.move_to([]) == (0, 9)
    assert Position("cram 1x3").move_to("XX.") == nimatron.Move(cells=[(0, 0), (0, 1)])


def test_a_hint_gives_the_plain_rule_and_a_move_that_follows_it():
    hint = Position("misere subtraction(1,2,3) 20").hint()
    assert hint.winning_move == (0, 3) and "17, 13, 9, 5 or 1" in hint.rule
    assert str(hint) == f"{hint.rule} {hint.summary}"
    assert Position("twenty-one").hint().winning_move is None

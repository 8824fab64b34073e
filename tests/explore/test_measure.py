import itertools
import pickle

import pytest

import nimatron
from tests.explore.helpers import SMALL_GAMES


def take_one(position):
    return next(heap for heap, size in enumerate(position.heaps) if size), 1


def test_the_measure_of_a_policy_is_what_counting_by_the_nim_sum_gives():
    won = [
        heaps for heaps in itertools.product(range(4), range(6), range(8)) if heaps[0] ^ heaps[1] ^ heaps[2]
    ]
    after = {heaps: nimatron.nim(heaps).play(take_one(nimatron.nim(heaps))).heaps for heaps in won}
    wrong = {heaps for heaps, (a, b, c) in after.items() if a ^ b ^ c}

    result = nimatron.measure(take_one, "nim 3 5 7")
    assert result.won_positions == len(won)
    assert result.accuracy == (len(won) - len(wrong)) / len(won)
    assert sorted(mistake.position.heaps for mistake in result.mistakes) == sorted(wrong)
    assert not any(mistake.position.play(mistake.better_move).is_win() for mistake in result.mistakes)


@pytest.mark.parametrize("notation", SMALL_GAMES)
def test_the_perfect_bot_makes_no_mistake(notation):
    result = nimatron.measure("perfect", notation)
    assert (result.accuracy, result.mistakes) == (1, ())


def test_the_normal_strategy_fails_in_misere_just_at_the_endgame():
    result = nimatron.measure(lambda position: position.with_ending(misere=False).best_move(), "classic")
    assert result.mistakes
    assert all(sum(heap > 1 for heap in mistake.position.heaps) == 1 for mistake in result.mistakes)


def test_a_list_stands_for_its_own_positions_alone():
    result = nimatron.measure(take_one, ["nim 1", "nim 2 2", nimatron.nim([10**18])])
    assert (result.won_positions, result.accuracy) == (2, 0.5)


@pytest.mark.parametrize("answer", [(0, 9), (-1, 1), None, "<script>", (0.5, 1), (1, 2, 3)])
def test_an_answer_that_is_no_legal_move_is_a_mistake_with_its_reason(answer):
    result = nimatron.measure(lambda _: answer, ["nim 2"])
    (mistake,) = result.mistakes
    assert mistake.move is None
    assert mistake.error
    assert "<script>" not in result._repr_html_()


def test_an_exception_in_the_policy_passes_through():
    with pytest.raises(TypeError, match="len"):
        nimatron.measure(lambda position: len(3), "nim 2")


def test_nothing_to_measure_is_an_error_and_not_a_perfect_score():
    with pytest.raises(nimatron.InvalidArgument, match="nothing to measure"):
        nimatron.measure("perfect", ["nim 2 2"])


def test_a_measurement_pickles_and_shows_only_its_first_mistakes():
    result = nimatron.measure("greedy", "nim 5 6 7")
    assert (
        pickle.loads(pickle.dumps(result))
        == result
        == eval(repr(result), {name: getattr(nimatron, name) for name in nimatron.__all__})
    )
    assert len(str(result).splitlines()) == 12
    assert f"{len(result.mistakes) - 10} more mistakes" in result._repr_html_()

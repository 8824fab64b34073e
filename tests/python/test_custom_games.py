"""`heap_game`, `coin_game` and `state_game`."""

import copy
import itertools
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections import Counter

import numpy as np
import pytest

import nimatron
from nimatron import (
    Budget,
    BudgetExceeded,
    CycleError,
    IllegalMove,
    InvalidArgument,
    InvalidPosition,
    Move,
    Position,
    coin_game,
    heap_game,
    state_game,
)


def take_a_divisor(n):
    return [n - d for d in range(1, n + 1) if n % d == 0]


def knock_down(n):
    return [(left, rest - left) for rest in range(max(n - 2, 0), n) for left in range(rest + 1)]


def turn_a_turtle(n):
    return [(), *range(n)]


def in_one_row(rows):
    (row,) = rows
    return [tuple(sorted(filter(None, pair))) for pair in knock_down(row)]


def each_row(rows):
    return [(row,) for row in rows]


def bite(rows):
    for y, length in enumerate(rows):
        for x in range(y == 0, length):
            yield rows[:y] + tuple(min(row, x) for row in rows[y:])


divisors = heap_game("divisors", take_a_divisor)
turtles = coin_game("turtles", turn_a_turtle)
pins = state_game("pins", in_one_row, split=each_row)
bar = state_game("bar", bite)
POSITIONS = [
    divisors([12, 7]),
    turtles("HTH", misere=True),
    bar((3, 3)),
    pins((3, 4)),
    divisors(6, misere=True) + Position("misere kayles 3") + pins((2, 2), misere=True),
]


@pytest.mark.parametrize("misere", [False, True])
def test_each_kind_of_game_agrees_with_the_built_in_that_it_copies(misere):
    rows, other = heap_game("rows", knock_down), nimatron.nim([2, 1], misere=misere)
    pairs = [
        (nimatron.kayles([a, b]), own)
        for a in range(9)
        for b in (1, 4)
        for own in (rows([a, b]), pins((a, b)))
    ]
    pairs += [
        (nimatron.turtles(coins), turtles(coins)) for coins in itertools.product([False, True], repeat=5)
    ]
    for built_in, own in pairs:
        built_in, own = (one.with_ending(misere=misere) + other for one in (built_in, own))
        found, known = own.analyse(), built_in.analyse()
        assert (found.is_win, found.grundy, len(found.winning_moves)) == (
            known.is_win,
            known.grundy,
            len(known.winning_moves),
        ), own


def test_the_function_is_called_once_for_each_size():
    calls = Counter()
    game = heap_game("counted", lambda n: calls.update([n]) or take_a_divisor(n))
    position = game([12, 7])
    position.explain(), position.with_ending(misere=True).analyse(), position.with_heaps([20])
    nimatron.match(position, "perfect", "random", 20), nimatron.sequence(game, 30), game(5)
    assert calls == Counter(range(1, 31))


def test_a_sequence_of_your_own_has_values_and_never_a_period():
    ruler = nimatron.sequence(divisors, 1000)
    assert ruler.values == [(n & -n).bit_length() for n in range(1001)]
    assert repr(ruler) == "sequence(divisors, 1000)"
    looks_periodic = nimatron.sequence(heap_game("late", lambda n: [n - 1] if n < 500 else range(n)), 400)
    assert (looks_periodic.period, looks_periodic.preperiod) == (None, None)
    assert nimatron.sequence(turtles, 9).values == nimatron.sequence("turtles", 9).values


def test_repeats_empty_heaps_and_any_collection_are_fine():
    answers = [4, (4,), (0, 4, 0), [3, 1], {1, 3}, np.array([1, 3]), np.int64(4), (), (0, 0), 0, range(1, 3)]
    heap = heap_game("untidy", lambda n: iter(answers if n == 5 else []))(5)
    assert [heap.play(move).heaps for move in heap.legal_moves()] == [(4,), (0,), (1, 2), (1, 3)]


def test_a_heap_may_become_many_smaller_heaps_that_hold_more_than_it_did():
    heap = heap_game("hydra", lambda n: [(n - 1, n - 1), (n - 1,) * 3])(70)
    assert heap.play("split A into 69 and 69").heaps == (69, 69)
    assert heap.play(Move(0, 0, into=(69, 69, 69))).heaps == (69, 69, 69)
    with pytest.raises(BudgetExceeded):
        nimatron.env(heap)


@pytest.mark.parametrize(
    ("make", "answer", "shown"),
    [
        (heap_game, [4], "a heap of 3 become 4"),
        (heap_game, [(3, 1)], r"a heap of 3 become \(3, 1\)"),
        (heap_game, [-1], "a heap of 3.*-1"),
        (heap_game, [2**70], "a heap of 3.*1180591620717411303424"),
        (heap_game, [1.5], "a heap of 3.*1.5"),
        (heap_game, [True], "a heap of 3.*True"),
        (heap_game, ["1"], "a heap of 3.*'1'"),
        (heap_game, [(1, (1, 1))], r"a heap of 3.*\(1, \(1, 1\)\)"),
        (heap_game, None, "a heap of 3.*None"),
        (heap_game, 2, "a heap of 3.*gave 2"),
        (heap_game, "12", "a heap of 3.*'12'"),
        (coin_game, [(1, 3)], r"place 3 be turned with \(1, 3\)"),
        (coin_game, [(1, 1)], "place 3.*at most once"),
        (coin_game, [None], "place 3.*None"),
        (state_game, None, "the state 3.*None"),
        (state_game, "ab", "the state 3.*'ab'"),
        (state_game, [[1]], r"the state 3.*\[1\].*hashable"),
    ],
)
def test_a_wrong_answer_is_an_error_that_shows_the_input(make, answer, shown):
    game = make("wrong", lambda n: answer if n == 3 else [])
    with pytest.raises(InvalidArgument, match=shown):
        game("TTTH" if make is coin_game else 3)


def test_a_cycle_is_shown():
    for game, cycle in [
        (heap_game("pass", lambda n: [(0, n)] if n == 4 else []), [4, 4]),
        (state_game("round", lambda n: [n - 1 if n > 2 else 4]), [4, 3, 2, 4]),
        (state_game("twice", lambda n: [], split=lambda n: [n, n]), [5, 5]),
    ]:
        for _ in range(2):
            with pytest.raises(CycleError, match="never ends") as raised:
                game(5)
            assert raised.value.cycle == cycle


@pytest.mark.parametrize(("make", "state"), [(heap_game, 5), (coin_game, "TTTTTH"), (state_game, 5)])
def test_the_functions_own_exception_passes_through_and_the_game_goes_on(make, state):
    errors = [TypeError("mine")]

    def options(n):
        yield from range(n)[-1:]
        if n == 3 and errors:
            raise errors.pop()

    game = make("flaky", options)
    with pytest.raises(TypeError, match=r"^mine$"):
        game(state)
    assert game(state).grundy() == 1


def test_bad_arguments_are_refused():
    for call in [
        lambda: heap_game(len, "name"),
        lambda: heap_game(" ", len),
        lambda: state_game("a", len, 3),
    ]:
        with pytest.raises(InvalidArgument):
            call()
    for call in [lambda: divisors(-1), lambda: divisors("3 x"), lambda: turtles("HX"), lambda: bar([2, 2])]:
        with pytest.raises(InvalidPosition):
            call()
    game = heap_game("itself", lambda n: [game(n - 1).grundy()])
    with pytest.raises(InvalidArgument, match="same game"):
        game(3)


def test_a_game_too_large_for_the_budget_is_refused():
    small = Budget(work=100_000)
    for call in [
        lambda: heap_game("never asked", lambda n: 1 / 0)(10**18),
        lambda: heap_game("endless list", lambda n: itertools.repeat(0))(1, budget=small),
        lambda: nimatron.sequence(heap_game("nim", range), 1000, budget=small),
        lambda: state_game("endless list", lambda n: itertools.repeat(0))(1, budget=small),
        lambda: state_game("endless play", lambda n: [n + 1])(0, budget=Budget(memory=1 << 20)),
    ]:
        with pytest.raises(BudgetExceeded):
            call()


def test_a_state_game_may_be_very_deep():
    assert state_game("countdown", lambda n: range(n)[-1:])(50_001).grundy() == 1


@pytest.mark.parametrize("make", [heap_game, state_game])
def test_ctrl_c_stops_a_function_that_never_runs_python_code(make):
    game = make("endless", lambda n: itertools.repeat(0))
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.1)
    try:
        with pytest.raises(KeyboardInterrupt):
            game(1, budget=Budget(work=2**62, memory=2**32))
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def test_threads_share_a_game():
    calls, values = [], []
    game = heap_game("slow", lambda n: time.sleep(0.001) or calls.append(n) or range(n))
    threads = [threading.Thread(target=lambda: values.append(game(50).grundy())) for _ in range(4)]
    for step in ("start", "join"):
        for thread in threads:
            getattr(thread, step)()
    assert (values, calls) == ([50] * 4, list(range(1, 51)))


def test_two_games_of_one_name_are_never_confused():
    ones, twos = heap_game("nim", lambda n: [n - 1]), heap_game("nim", lambda n: range(n)[-2:])
    assert len({ones(4), twos(4), nimatron.nim(4), ones(4)}) == 3 and ones != twos
    assert [game(4, misere=True).is_win() for game in (ones, twos, ones)] == [True, False, True]
    assert nimatron.sequence(ones, 4) != nimatron.sequence(twos, 4)
    assert ones(4).with_state("6").grundy() == pickle.loads(pickle.dumps(turtles("TT"))).grundy() == 0
    with pytest.raises(InvalidArgument, match="another game"):
        ones.parts(twos(4))


def test_a_move_in_a_state_game_is_the_next_state_or_its_text():
    start = bar((3, 3))
    move = start.best_move()
    assert (start.describe(move), bar.parts(start.play(move))) == ("move to (3, 2)", ((3, 2),))
    for same in [(3, 2), "move to (3, 2)", "(3,2)", "3 2", "A to (3, 2)", str(move), eval(repr(move))]:
        assert start.play(same) == start.with_state((3, 2))
    for illegal in [(2, 1), [3, 2], "(9, 9)", "option 9", Move(0, 1), Move(option=(1, 0))]:
        with pytest.raises(IllegalMove):
            start.play(illegal)

    rows = pins((3, 4))
    assert str(rows.play((1, 2, 3))) == str(rows.play("B to (1, 2)")) == "pins (3,) | (1,) | (2,)"
    assert rows.move_to((9,)) is None
    with pytest.raises(IllegalMove, match="could be"):
        rows.play("(2,)")
    words = state_game("words", lambda word: {word[1:], word[:-1]} if word else [])
    assert words("a b").play("a ") == words("a b").play("'a '") == words("a ")


def test_states_that_print_alike_are_still_told_apart():
    class Mute(int):
        def __repr__(self):
            return "?"

    start = state_game("mute", lambda n: map(Mute, range(n)))(3)
    assert [start.parse_move(start.describe(move)) for move in start.legal_moves()] == list(
        start.legal_moves()
    )


@pytest.mark.parametrize("position", POSITIONS, ids=str)
def test_positions_and_results_equal_their_pickles(position):
    game = nimatron.Game(position, ("human", "perfect"))
    game.play(position.legal_moves()[0])
    for value in [position, position.explain(), position.components, position.best_move(), game.review()]:
        assert pickle.loads(pickle.dumps(value)) == copy.deepcopy(value) == value
    assert pickle.loads(pickle.dumps(game)).position == game.position
    assert position.components[0].board_kind in ("heaps", "coins", "states")


def test_a_repr_pastes_back_where_the_game_has_its_name():
    assert [eval(repr(position)) for position in POSITIONS[:3]] == POSITIONS[:3]
    assert repr(divisors(6) + nimatron.nim(3)) == "divisors([6]) + Position('nim 3')"


def test_a_pickle_loads_in_another_process():
    load = "import pickle, sys; *all, values = pickle.load(sys.stdin.buffer); print([*map(str, all)], values)"
    values = nimatron.sequence(divisors, 8)
    data = pickle.dumps([*(position.analyse() for position in POSITIONS), values])
    path = f"import sys; sys.path = {sys.path!r}; "
    done = subprocess.run([sys.executable, "-c", path + load], input=data, capture_output=True, check=True)
    assert done.stdout.decode() == f"{[str(position.analyse()) for position in POSITIONS]} {values}\n"


def test_a_lambda_can_be_copied_but_not_pickled():
    position = heap_game("nim", lambda n: [0])(3)
    assert copy.deepcopy(position) == position
    with pytest.raises((pickle.PicklingError, AttributeError)):
        pickle.dumps(position)


def left_of(place):
    return range(place)


@pytest.mark.parametrize("misere", [False, True])
def test_a_tartan_of_coin_games_agrees_with_the_built_in_that_it_copies(misere):
    twins = nimatron.coin_game("twins", left_of)
    for columns, name in [(twins, "turning(2)"), ("ruler", "ruler")]:
        own = nimatron.tartan(twins, columns, "TH", misere=misere)
        for coins in ["HTH/THH/HHT", "TTTH/THTT", "H"]:
            own, built_in = own.with_state(coins), nimatron.tartan("turning(2)", name, coins, misere=misere)
            assert set(own.legal_moves()) == set(built_in.legal_moves())
            assert set(own.winning_moves()) == set(built_in.winning_moves())
            assert own == pickle.loads(pickle.dumps(own)) == eval(repr(own), vars(nimatron) | locals())
    namesake = nimatron.coin_game("twins", left_of)
    assert nimatron.tartan(twins, twins, "H") != nimatron.tartan(twins, namesake, "H")


def test_a_state_game_of_integers_has_a_sequence():
    s = nimatron.sequence(nimatron.state_game("any", left_of), 5)
    assert (list(s), s.period, s.count(3), s.values.index(4)) == ([0, 1, 2, 3, 4, 5], None, 1, 4)
    assert list(pickle.loads(pickle.dumps(s))) == list(s)
    with pytest.raises(nimatron.BudgetExceeded):
        nimatron.sequence(nimatron.state_game("any", left_of), 10**15)


def test_several_arguments_are_one_tuple():
    assert (divisors(12, 7), bar(3, 2, misere=True)) == (divisors([12, 7]), bar((3, 2), misere=True))

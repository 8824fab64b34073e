import copy
import inspect
import pickle
import subprocess
import sys

import pytest
from IPython.lib.pretty import pretty

import nimatron
from nimatron import Budget, Game, Move, Nimber, Position, Take, _core


def values():
    game = Game("kayles 7 + turtles HTH", ("easy", "random"), seed=1)
    explanation = Position("kayles 12 + nim 3 4").explain()
    return [
        Position("misere fibonacci 17 limit 6 + octal(4.7) 3"),
        nimatron.nim([]),
        game.start.components[1],
        Move(2, 1),
        Move(0, 1, into=(2, 3), component=1),
        Move(takes=[(0, 1), (1, 2)]),
        Move(flips=[4, 1]),
        Take(0, 0, (1, 2)),
        explanation,
        explanation.analysis,
        explanation.table,
        explanation.table.rows[0],
        Position("nim 3 5").hint(),
        game.review(),
        game.review().judgements[0],
        nimatron.match("classic", "easy", "greedy", 4, seed=1),
        nimatron.sequence("kayles", 20),
        nimatron.sequence("kayles", 20).values,
        nimatron.rulesets()[0],
        Budget(work=5),
        Nimber(2**64 - 1),
    ]


@pytest.fixture(params=range(len(values())), ids=lambda index: type(values()[index]).__name__)
def value(request):
    return values()[request.param]


def test_a_value_survives_pickle_and_copy_with_its_hash_and_words(value):
    for twin in [pickle.loads(pickle.dumps(value)), copy.deepcopy(value)]:
        assert (twin, hash(twin), str(twin)) == (value, hash(value), str(value))
    assert values().count(value) == 1


def test_a_repr_pastes_back(value):
    assert eval(repr(value), vars(nimatron)) == value


def test_a_value_is_frozen(value):
    for name in [name for name in dir(value) if not name.startswith("_")] + ["anything"]:
        with pytest.raises(AttributeError):
            setattr(value, name, 1)


def test_a_notebook_saves_only_the_start_of_a_huge_repr():
    huge = nimatron.nim(range(100_000))
    assert all(len(pretty(value)) < 3000 for value in [huge, huge.explain(), Game(huge)])
    assert pretty(Position("standard")) == "Position('nim 3 5 7')"


def test_errors_survive_pickle():
    error = pickle.loads(pickle.dumps(nimatron.IllegalMove("why")))
    assert isinstance(error, nimatron.IllegalMove) and error.args == ("why",)


def test_nimbers_form_a_field():
    a, b = Nimber(2**40 + 5), Nimber(12345)
    assert (int(a + b), a - a, (a * b) / b) == ((2**40 + 5) ^ 12345, Nimber(0), a)
    assert Nimber.mex([0, Nimber(1), 3]) == Nimber(2)
    with pytest.raises(ZeroDivisionError):
        Nimber(0).inverse()


def test_a_nimber_is_unequal_to_its_integer_and_warns_of_that():
    assert Nimber(6) ^ Nimber(3) == Nimber(5) > Nimber(4) != 5
    with pytest.warns(RuntimeWarning, match="int\\(nimber\\)"):
        assert Nimber(2) != 2


def test_everything_public_has_a_docstring():
    things = {name: getattr(_core, name) for name in _core.__all__ if callable(getattr(_core, name))}
    things |= {name: getattr(nimatron, name) for name in ["connect", "Server", "RemoteGame"]}
    for name, thing in list(things.items()):
        if inspect.isclass(thing):
            things |= {f"{name}.{key}": member for key, member in vars(thing).items() if key[0] != "_"}
    assert [name for name, thing in things.items() if not inspect.getdoc(thing)] == []


def test_the_stubs_match_the_module(tmp_path):
    command = [sys.executable, "-m", "mypy.stubtest", "nimatron._core"]
    result = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert result.returncode == 0, result.stdout + result.stderr

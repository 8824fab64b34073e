"""A value of every class that can be pickled, and what each must still hold once it is loaded."""

import nimatron
from nimatron import Bot, Budget, Game, Move, Nimber, Position, Take
from nimatron._core import _has_notation
from tests.release import own_games
from tests.release.seeded import move_text, moves_text


def samples():
    finished = Game("kayles 7 + turtles HTH", ("easy", "random"), seed=1)
    started = Game("misere kayles 9 4", ("human", "hard"), first=1, seed=2, budget=Budget(work=10**7))
    started.play(started.position.legal_moves()[0])
    bot = Bot("random", seed=3)
    bot.choose("classic")
    env = nimatron.env("kayles 6 + nim 4 5", "easy")
    env.reset(seed=4)
    env.step(0)
    explanation = Position("kayles 12 + nim 3 4").explain()
    measured = nimatron.measure("greedy", "nim 2 3")
    errors = ["NimatronError", "InvalidPosition", "IllegalMove", "InvalidArgument", "BudgetExceeded"]
    cycle = nimatron.CycleError("why")
    cycle.cycle = [1, 2, 1]
    return [
        *(ruleset.example for ruleset in nimatron.rulesets()),
        Position("misere fibonacci 17 limit 6 + octal(4.7) 3"),
        nimatron.nim([]),
        *Position("turtles HTH + fibonacci 9 limit 2").components,
        Move(2, 1),
        Move(0, 1, into=(2, 3), component=1),
        Move(takes=[(0, 1), (1, 2)]),
        Move(flips=[4, 1]),
        Take(0, 0, (1, 2)),
        explanation,
        explanation.analysis,
        explanation.table,
        explanation.table.rows[0],
        finished,
        started,
        finished.review(),
        finished.review().judgements[0],
        bot,
        nimatron.match("classic", "easy", "greedy", 4, seed=1),
        nimatron.sequence("kayles", 200),
        nimatron.sequence("lasker", 20),
        nimatron.sequence("octal(0.007)", 20).values,
        nimatron.rulesets()[0],
        Budget(work=5),
        Nimber(2**64 - 1),
        measured,
        measured.mistakes[0],
        env,
        *(getattr(nimatron, name)("why") for name in errors),
        cycle,
        *_boards(),
        *_own_games(),
        *_errors_with_figures(),
        nimatron.quotient("kayles"),
        nimatron.quotient("dawsons-kayles", 12),
        Position("kayles 5").genus(),
        Position("misere kayles 1000000000000 25").explain(),
        Position("nim 3 5").hint(),
        nimatron.puzzle("kayles", "hard", seed=5),
        nimatron.sequence("turning(1-3)", 12),
        finished.record(names=("Zoë", "")),
        nimatron.GameRecord("start: nim 2\nA 1\nresult: seat 0 wins on time"),
        nimatron.GameRecord("start: misere nim 2\nresult: seat 1 wins by resignation"),
        # A record is pickled as its text, so these keep every ruleset's records readable.
        *(Game(ruleset.example, ("random", "random"), seed=8).record() for ruleset in nimatron.rulesets()),
        nimatron.ServerError("why"),
    ]


def _boards():
    position = Position("cram ..X/... + node-kayles 0-1 2 + hackenbush 0-1 0-1 + tokens(2>1,1>0) 2")
    return [
        *position.components,
        Game(position, ("human", "easy"), first=1, seed=6),
        nimatron.subtraction([2, range(5, 10**9)], 20),
        Move(0, 1, into=(1, 2, 3)),
        Move(cells=[(0, 0), (0, 1)]),
        Move(vertex=2),
        Move(edge=(0, 1, 1)),
        Move(slide=(0, 1), component=3),
        Move(option=(1, 2)),
    ]


def _own_games():
    divisors = nimatron.heap_game("divisors", own_games.take_a_divisor)
    positions = own_games.positions()
    return [
        *positions.values(),
        divisors,
        nimatron.sequence(divisors, 20),
        nimatron.quotient(divisors, 8),
        Game(positions["parts"], ("human", "hard"), first=1, seed=7),
        nimatron.Solver(own_games.knock_down, split=own_games.each_row, budget=Budget(work=10**6)),
    ]


def _errors_with_figures():
    for call in [
        lambda: Position("nim 3 x"),
        lambda: Position("nim 3").play("B 1"),
        lambda: nimatron.quotient("octal(4.7)", budget=Budget(work=50_000)),
    ]:
        try:
            call()
        except nimatron.NimatronError as error:
            yield error


def contents(value):
    """What `value` holds, as JSON. A game, a bot and an environment are played on, and so used up."""
    match value:
        case None | int() | float() | str():
            return value
        case tuple() | list() | nimatron.Values():
            return [contents(item) for item in value]
        case dict():
            return {name: contents(item) for name, item in value.items()}
        case Position() if not _has_notation(value):
            return [str(value), moves_text(value.legal_moves()), value.is_win()]
        case Position():
            return str(value)
        case nimatron.CustomGame():
            return [value.name, contents(value(12, 7))]
        case nimatron.Solver():
            return contents([value.grundy((9,)), value.winning_moves((3, 4))])
        case nimatron.GameRecord():
            return contents(
                [value.names, value.winner, value.forfeit, value.game().start, value.game().moves]
            )
        case Move():
            return move_text(value)
        case Nimber():
            return int(value)
        case Exception():
            figures = {name: figure for name, figure in vars(value).items() if name != "cycle"}
            return contents([value.args, getattr(value, "cycle", None), *[figures] * bool(figures)])
        case Bot():
            return moves_text(value.choose("classic") for _ in range(10))
        case Game():
            while not value.is_over():
                value.play(value.position.legal_moves()[0])
    if type(value).__name__ == "Environment":
        value.step(value.last()[0]["action_mask"].argmax())
        episode = contents(value.game)
        value.reset()
        return [moves_text(value.actions), episode, contents(value.game)]
    fields = {name: getattr(value, name) for name in dir(value) if not name.startswith("_")}
    return {name: contents(field) for name, field in fields.items() if not callable(field)}

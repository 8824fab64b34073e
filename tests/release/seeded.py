"""Results that depend on a seed or on the order of moves, as text that holds none of the engine's wording."""

import hashlib
import itertools
import random

import nimatron
from tests.release import own_games

STATES = {
    "nim": ["3 5 7", "1 1 0 1", "12 0 9 5"],
    "subtraction(1,2,3)": ["21", "4 9 6"],
    "subtraction(2,5,7)": ["30 11"],
    "moore(2)": ["3 5 7", "4 1 6 2 2"],
    "moore(3)": ["2 1 3 1 4"],
    "turtles": ["HTHHT", "THHTHTTHH"],
    "mock-turtles": ["THHTH", "HTTHHTHH"],
    "ruler": ["THHTH", "HHTHTTHTH"],
    "octal(0.137)": ["8", "13 6"],
    "octal(4.7)": ["5 3"],
    "kayles": ["12", "5 2 4"],
    "dawsons-kayles": ["12", "17 5"],
    "dawsons-chess": ["11", "9 14"],
    "officers": ["11", "8 7"],
    "grundy": ["13", "6 9"],
    "lasker": ["2 5", "7"],
    "squares": ["19", "34 12"],
    "half": ["12", "9 20"],
    "staircase": ["2 1 3", "0 4 2 3 1"],
    "wythoff": ["7 10", "3 5", "14 14"],
    "fibonacci": ["20", "13", "30 limit 4"],
    "take-and-break(0.3F)": ["8", "5 6"],
    "take-and-break(0.30[3])": ["7 4"],
    "turning(2)": ["HTHHT"],
    "turning(1,3,4)": ["THHTH"],
    "tartan(turtles,ruler)": ["HTT/THH"],
    "cram": ["3x3", "..X./...."],
    "chomp": ["3x4", "4 4 1"],
    "node-kayles": ["0-1 1-2 2-3 1-4 4-5 6"],
    "hackenbush": ["0-1 1-2 1-2 2-2 0-3"],
    "tokens(4>3,4>1,3>2,3>1,2>0)": ["4 3 3"],
}
SUMS = [
    "kayles 6 + nim 3 4",
    "nim 2 + nim 2 1",
    "wythoff 3 4 + turtles HTH",
    "moore(2) 2 1 3 + subtraction(1,3) 5",
    "fibonacci 7 + staircase 1 2 + lasker 3",
    "grundy 7 + mock-turtles THH + half 5",
    "ruler HTH + squares 6 + officers 4",
    "dawsons-chess 5 + dawsons-kayles 6 + octal(0.007) 7",
    "cram 2x3 + chomp 2 1 + hackenbush 0-1 1-2",
    "node-kayles 0-1 1-2 + tokens(2>1,2>0,1>0) 2 + turning(2) THH",
]
SMALL = [*(f"{rules} {state}" for rules, states in STATES.items() for state in states), *SUMS]
# Too large to list, so these reach the formulas, the periods and the random choice of one move in many.
LARGE = [
    "nim 1000000000000 999999999999 77",
    "misere nim 1000000000000 1 1",
    "misere subtraction(1,2,3) 1000000002",
    "moore(2) 100000 77777 1234 99",
    "kayles 100000 70",
    "dawsons-chess 5000 + nim 9",
    "grundy 2000",
    "lasker 100001 4000",
    "squares 5000 77",
    "half 1000000 3",
    "staircase 100000 5 70000 9",
    "wythoff 1000000 1618000",
    "fibonacci 1000000",
    *(f"{rules} {'HTTHHTH' * 12}" for rules in ["turtles", "mock-turtles", "ruler"]),
    "misere kayles 1000000000000 25 5",
    "subtraction(1-1000000000) 1000000000000",
    "take-and-break(0.[70]) 1000001",
    f"turning(1-3) {'HTTHHTH' * 5}",
    f"tartan(ruler,turtles) {'/'.join(['HTTHHTH', 'THHTTHT'] * 3)}",
    f"hackenbush {' '.join(f'{n // 2}-{n}' for n in range(1, 60))} 7-9",
]
POSITIONS = [*SMALL, *(f"misere {notation}" for notation in SMALL), *LARGE]
PUZZLES = [
    *(ruleset.example.components[0].rules for ruleset in nimatron.rulesets()),
    "misere nim",
    "misere kayles",
    "nim 9 9 + turtles HHHH",
    "cram 4x4",
    "chomp 4x5",
]
CASES = [
    *POSITIONS,
    *(f"own {kind}" for kind in own_games.positions()),
    *(f"puzzle {game}" for game in PUZZLES),
]
BOTS = ["perfect", "hard", "medium", "easy", "greedy", "random"]


def move_text(move):
    if move is None:
        return "none"
    takes = ["/".join(map(str, (take.heap, take.count, *take.into))) for take in move.takes]
    others = {name: getattr(move, name) for name in ["cells", "vertex", "edge", "slide", "option"]}
    named = [f"{name}={value}".replace(" ", "") for name, value in others.items() if value not in (None, ())]
    return f"{move.component}:{','.join([*takes, *map(str, move.flips), *named])}"


def moves_text(moves):
    return " ".join(map(move_text, moves))


def shorten(text):
    """The start of a long text, which shows how it differs, and a digest of all of it."""
    return text if len(text) <= 60 else f"{text[:44]}... {hashlib.sha256(text.encode()).hexdigest()[:12]}"


def results(case):
    kind, _, name = case.partition(" ")
    if kind == "puzzle":
        return {level: shorten(_puzzle(name, level)) for level in ["easy", "medium", "hard"]}
    position = own_games.positions()[name] if kind == "own" else nimatron.Position(case)
    found = dict(_choices(position))
    if case not in LARGE:
        found |= {**dict(_games(position)), "env": _episodes(position), "measure": _measured(position)}
    return {name: shorten(text) for name, text in found.items()}


def _puzzle(game, difficulty):
    try:
        puzzle = nimatron.puzzle(game, difficulty, seed=13)
    except nimatron.InvalidArgument:
        return "none"
    return f"{puzzle.position} {puzzle.depth} {moves_text(puzzle.solutions)}"


def _choices(position):
    yield "legal moves", moves_text(itertools.islice(position.legal_moves(), 300))
    analysis = position.analyse(50)
    yield "winning moves", moves_text(analysis.winning_moves)
    options = [position.play(move) for move in itertools.islice(position.legal_moves(), 12)]
    yield "best moves", moves_text([analysis.best_move, *(each.best_move() for each in [position, *options])])
    bots = [nimatron.Bot(name, seed=7) for name in BOTS]
    for bot in bots:
        yield f"{bot.name} bot", moves_text(bot.choose(position) for _ in range(12))


def _games(position):
    pairs = list(zip(BOTS, [*BOTS[1:], BOTS[0]], strict=True))
    games = [nimatron.Game(position, pair, first="random", seed=seed) for seed, pair in enumerate(pairs)]
    yield "games", "; ".join(f"{game.first} {game.winner} {moves_text(game.moves)}" for game in games)
    judgements = [judgement for game in games for judgement in game.review().judgements]
    yield "reviews", " ".join(moves_text([each.better_move, each.refutation]) for each in judgements)

    game = nimatron.Game(position, ("human", "medium"), seed=3)
    while not game.is_over():
        game.play(game.position.legal_moves()[-1])
        game.undo()
        game.play(game.position.legal_moves()[0])
    yield "game with undo", moves_text(game.moves)

    players = [*pairs, ("easy", lambda position: position.legal_moves()[0])]
    matches = [nimatron.match(position, a, b, 10, seed=11) for a, b in players]
    yield "matches", "; ".join(f"{match.wins} {match.wins_starting} {match.moves}" for match in matches)


def _episodes(position):
    env, rng, seen = nimatron.env(position, "medium", first="random"), random.Random(1), []
    for seed in [5, None]:
        env.reset(seed=seed)
        for _ in env.agent_iter():
            observed, reward, over, _, _ = env.last()
            legal = observed["action_mask"].nonzero()[0].tolist()
            seen.append((observed["observation"].tolist(), legal, reward))
            env.step(None if over else legal[int(rng.random() * len(legal))])
    return f"{len(env.actions)} actions {seen} {moves_text(env.actions)}"


def _measured(position):
    measured = nimatron.measure("easy", position)
    mistakes = [f"{each.position} {moves_text([each.move, each.better_move])}" for each in measured.mistakes]
    return f"{len(mistakes)} of {measured.won_positions} {mistakes}"

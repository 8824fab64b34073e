"""Game records and puzzles in the module, and records from `nimatron play` to `nimatron review`."""

import json
import pickle

import pytest

import nimatron
from tests.explore.helpers import command

RECORD = "start: misère nim 2 3\nseat 0: Zoë\n1. B 3\n2. A 1\n3. A 1\nresult: seat 1 wins\n"


def test_each_round_is_saved_under_a_free_name_even_if_it_is_left(tmp_path):
    (tmp_path / "game.txt").write_text("precious")
    play = ["play", "nim 2", "--opponent", "human", "--first", "me", "--save", tmp_path / "game.txt"]
    assert command(*play, stdin="A 2\ny\nA 1\nquit\n").returncode == 0
    assert (tmp_path / "game.txt").read_text() == "precious"
    first, second = (nimatron.GameRecord((tmp_path / f"game-{n}.txt").read_text()) for n in (2, 3))
    assert (first.winner, second.winner, second.game().first, str(second.game().position)) == (
        0,
        None,
        1,
        "nim 1",
    )
    assert "not finished" in command("review", tmp_path / "game-3.txt").stdout
    assert command("play", "--save", tmp_path / "absent/game.txt").returncode == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_record_is_reviewed_however_it_was_saved(encoding):
    shown = command("review", "-", stdin=RECORD.replace("\n", "\r\n").encode(encoding)).stdout
    assert "Zoë" in shown and "lunder" in shown and shown.endswith("The winner: Player 2.\n")


def test_a_review_has_json_and_a_bad_record_names_its_line(tmp_path):
    result = json.loads(command("review", "-", "--json", stdin=RECORD).stdout)
    assert (result["players"], result["winner"], result["moves"][0]["quality"]) == (["Zoë", ""], 1, "blunder")
    bad = command("review", "-", stdin=RECORD.replace("B 3", "B 4"))
    assert bad.returncode == 2 and "line 3" in bad.stderr
    assert command("review", tmp_path / "absent").returncode == 2


def test_records_and_puzzles_are_values():
    record, puzzle = nimatron.GameRecord(RECORD), nimatron.puzzle("kayles", "hard")
    for value in (record, puzzle):
        assert pickle.loads(pickle.dumps(value)) == value == eval(repr(value), vars(nimatron))
        assert len({value, pickle.loads(pickle.dumps(value))}) == 1
    assert nimatron.puzzle("kayles", "Hard", seed=puzzle.seed) == puzzle
    assert puzzle._repr_svg_() == puzzle.position._repr_svg_()
    with pytest.raises(nimatron.InvalidArgument, match='did you mean "medium"'):
        nimatron.puzzle("nim", "medum")
    with pytest.raises(nimatron.InvalidArgument, match="of your own"):
        nimatron.Game(nimatron.heap_game("nim", range)([3])).record()


def test_a_puzzle_fits_within_a_position_or_its_notation():
    assert nimatron.puzzle(nimatron.nim(9, 9, 9), seed=1) == nimatron.puzzle("nim 9 9 9", seed=1)
    with pytest.raises(nimatron.InvalidArgument, match="of your own"):
        nimatron.puzzle(nimatron.heap_game("nim", range)(9, 9, 9))


@pytest.mark.parametrize("names", ["ab", ("a",), ("a", 2)])
def test_a_record_takes_two_names(names):
    with pytest.raises(nimatron.InvalidArgument, match="a pair of strings"):
        nimatron.Game("nim 1").record(names=names)

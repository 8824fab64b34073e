"""Problem sheets are fair, repeatable and marked by the rules."""

import csv
import json
import re
import shlex
import zipfile
from functools import cache

import pytest

import nimatron
from nimatron import Position
from nimatron._cli import main
from nimatron.grading._questions.answers import Illegal, Unreadable
from nimatron.grading._sheets.asks import ASKS
from tests.grading.support import ROOT, Course, assignment

EXAMPLE = ROOT / "examples" / "sheets"
# A sheet as it was first made. Teachers rely on making the same one again.
RECORDED = [(7, 2, 5), (1, 5, 6), (3, 7, 5), (5, 6, 3), (2, 6, 7), (1, 2, 7)]


def moves(heaps):
    return [(heap, count) for heap, size in enumerate(heaps) for count in range(1, size + 1)]


def after(heaps, move):
    return tuple(size - move[1] * (heap == move[0]) for heap, size in enumerate(heaps))


@cache
def winning(heaps, misere):
    """The winning moves of Nim, by brute force."""
    return [move for move in moves(heaps) if not is_won(after(heaps, move), misere)]


def is_won(heaps, misere):
    return bool(winning(heaps, misere)) if any(heaps) else misere


def answer(position):
    """The last winning move, which is seldom the one that the key draws."""
    return next((f"{'ABC'[h]} {n}" for h, n in reversed(winning(position.heaps, position.misere))), "lose")


@pytest.fixture
def sheet(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(words, expect=0):
        assert main(["sheet", *shlex.split(words), "--json"]) == expect
        said = capsys.readouterr()
        return json.loads(said.out) if said.out else said.err

    return run


def dealt(result):
    return {each["student"]: list(map(Position, each["positions"])) for each in result["sheets"]}


def write_answers(rows, headings=("name", 1, 2, 3, 4, 5, 6)):
    with open("answers.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([headings, *rows])


def marks(result):
    return {each["student"]: (each["score"], each["status"]) for each in result["submissions"]}


def test_every_sheet_is_different_and_equally_hard_by_brute_force(sheet):
    sheets = dealt(sheet("misere nim --copies 100")).values()

    def hardness(heaps):
        endgame = winning(heaps, True) != winning(heaps, False)
        return len(winning(heaps, True)), endgame, sum(map(bool, heaps)), max(heaps).bit_length()

    assert len({frozenset(each) for each in sheets}) == 100
    (levels,) = {tuple(sorted(hardness(position.heaps) for position in each)) for each in sheets}
    assert [level[0] for level in levels].count(0) == 2 and sum(level[1] for level in levels) == 1
    choices = [sum(len(moves(position.heaps)) for position in each) for each in sheets]
    assert max(choices) <= 1.25 * min(choices)
    assert {i for each in sheets for i, position in enumerate(each) if answer(position) == "lose"} == {
        *range(6)
    }
    assert all(len({tuple(sorted(position.heaps)) for position in each}) == 6 for each in sheets)


def test_a_sheet_depends_on_the_student_and_the_seed_alone(sheet):
    alone = dealt(sheet("nim --student 'Élève Un' --seed 1"))["Élève Un"]
    assert [position.heaps for position in alone] == RECORDED
    assert dealt(sheet("nim --copies 3 --student 'un, eleve' --seed 1 --out b"))["un, eleve"] == alone
    assert dealt(sheet("nim --student 'Élève Un' --seed 2 --out c"))["Élève Un"] != alone


@pytest.mark.parametrize("ruleset", nimatron.rulesets(), ids=lambda ruleset: ruleset.name)
def test_in_every_game_the_keys_answers_get_full_marks(sheet, tmp_path, ruleset):
    sizes = "max_size = 9" * (ruleset.board_kind == "heaps")
    parts = "".join(
        f'[[part]]\nask = "{ask}"\nproblems = 1\n{sizes}\n' for ask in ("move", "winning-moves", "grundy")
    )
    (tmp_path / "sheet.toml").write_text(f'game = "{ruleset.example}"\n{parts}')
    sheet("sheet.toml --student One")
    key = re.findall(r"<span><b>\d\.</b> (.*)</span>", (tmp_path / "sheets" / "key.html").read_text("utf-8"))
    write_answers([["One", *key]], ["name", 1, 2, 3])
    assert marks(sheet("sheet.toml --answers answers.csv")) == {"One": (3, "marked")}


def test_the_pages_draw_each_problem_and_only_the_key_solves_it(sheet, tmp_path):
    positions = dealt(sheet("nim --student '<b>One</b>'"))["<b>One</b>"]
    page, key = ((tmp_path / "sheets" / name).read_text("utf-8") for name in ("sheets.html", "key.html"))
    assert re.findall("<title>(nim.*?)</title>", page) == list(map(str, positions))
    assert "<b>One" not in page + key and "player to move" not in page
    assert all(position.explain()._repr_html_() in key for position in positions)


def test_typed_answers_are_marked_and_one_that_cannot_be_read_waits_for_the_teacher(sheet, tmp_path):
    sheets = dealt(sheet(f"nim --roster {EXAMPLE / 'class.csv'}"))
    one, two, three = ([answer(each) for each in sheets[f"Student {n}"]] for n in ("One", "Two", "Three"))
    rows = [["s01@example.edu", *["lose"] * 6], ["s01@example.edu", *one], ["S02", "A 99", "", *two[2:]]]
    write_answers(
        [*rows, ["s03", "the big one", *three[1:]], ["guest", *one]], ["Email", *(f"Q{n}" for n in "123456")]
    )
    result = sheet("nim --answers answers.csv", expect=1)
    assert marks(result) == {
        "Student One": (6, "marked"),
        "Student Two": (4, "marked"),
        "Student Three": (5, "needs review"),
    }
    assert "line 6 is not marked" in result["warnings"][0]
    assert "That is not legal" in (tmp_path / "sheets" / "results" / "s02" / "feedback.txt").read_text(
        "utf-8"
    )
    sheet("nim --override 'Student Three' 6")
    assert marks(sheet("nim --answers answers.csv", expect=1))["Student Three"] == (6, "marked")


def test_the_latest_row_counts_wherever_it_stands_in_a_table_pasted_from_markdown(sheet, tmp_path):
    right = ",".join(map(answer, dealt(sheet("nim --student One"))["One"]))
    rows = f"2026-03-02 09:00,One,{right}\n2026-03-01 09:00,One,A 99\n"
    (tmp_path / "answers.csv").write_text(f"```csv\nTimestamp,name,1,2,3,4,5,6\n{rows}```\n")
    assert marks(sheet("nim --answers answers.csv")) == {"One": (6, "marked")}


@pytest.mark.parametrize("times", [["", "", ""], ["2026-03-01 09:00"] * 3])
def test_answers_that_a_student_goes_back_to_are_the_latest(sheet, times):
    right = list(map(answer, dealt(sheet("nim --student One"))["One"]))
    rows = [[time, "One", *row] for time, row in zip(times, [right, ["A 99"] * 6, right], strict=True)]
    write_answers(rows, ["Timestamp", "name", *range(1, 7)])
    assert marks(sheet("nim --answers answers.csv")) == {"One": (6, "marked")}


def test_several_rows_with_times_that_cannot_be_read_need_review(sheet):
    sheet("nim --student One --student Two")
    rows = [["46096.4", "One", "A 99"], ["46095.4", "One", "B 99"], ["46095.5", "Two", "A 99"]]
    write_answers(rows, ["Timestamp", "name", *range(1, 7)])
    assert marks(sheet("nim --answers answers.csv")) == {"One": (0, "needs review"), "Two": (0, "marked")}


def test_the_same_answers_sent_again_too_late_leave_the_best_attempt_in_time(sheet, tmp_path):
    term = '[term]\nattempts = "best"\ndeadline = "2026-03-01"\npenalty = 0.5'
    (tmp_path / "sheet.toml").write_text(f'game = "nim"\n{term}')
    right = list(map(answer, dealt(sheet("sheet.toml --student One"))["One"]))
    rows = [[f"2026-03-0{day} 09:00", "One", *right] for day in (1, 2)]
    write_answers(rows, ["Timestamp", "name", *range(1, 7)])
    assert marks(sheet("sheet.toml --answers answers.csv")) == {"One": (6, "marked")}


def test_an_older_table_of_answers_replaces_nothing(sheet, tmp_path):
    right = list(map(answer, dealt(sheet("nim --student One"))["One"]))
    for name, time, row in [("new", "2026-03-02 09:00", right), ("old", "2026-03-01 09:00", ["A 99"] * 6)]:
        write_answers([[time, "One", *row]], ["Timestamp", "name", *range(1, 7)])
        (tmp_path / "answers.csv").rename(f"{name}.csv")
        assert marks(sheet(f"nim --answers {name}.csv")) == {"One": (6, "marked")}


def test_a_row_with_a_classmates_login_is_marked_for_neither(sheet):
    right = list(map(answer, dealt(sheet(f"nim --roster {EXAMPLE / 'class.csv'}"))["Student One"]))
    rows = [["Student One", "s01", *right], ["Student Two", "s01", *["lose"] * 6]]
    write_answers(rows, ["name", "login", *range(1, 7)])
    result = sheet("nim --answers answers.csv", expect=1)
    assert marks(result) == {"Student One": (6, "marked")}
    assert "line 3 is not marked: it names Student One and Student Two" in result["warnings"][0]


@pytest.mark.parametrize(("length", "status"), [(2000, "marked"), (2001, "needs review")])
def test_an_answer_is_read_whole_or_not_at_all(sheet, length, status):
    first, *rest = map(answer, dealt(sheet("nim --student One"))["One"])
    write_answers([["One", first.ljust(length, "."), *rest]])
    assert marks(sheet("nim --answers answers.csv"))["One"][1] == status


def test_a_list_of_positions_is_held_to_the_room_on_a_sheet(sheet, tmp_path):
    (tmp_path / "sheet.toml").write_text(f'game = "nim"\n[[part]]\nproblems = 1\npositions = [{[3] * 13}]')
    assert "line 4: a sheet has room for 12 heaps" in sheet("sheet.toml --copies 1", expect=2)


def test_a_moodle_download_of_typed_text_fills_the_worksheet(sheet, tmp_path):
    (tmp_path / "moodle.csv").write_text(
        "Identifier,Full name,Grade,Maximum Grade,Last modified (grade)\n"
        "Participant 5,The First Student,,12,-\n"
    )
    (positions,) = dealt(sheet("nim --roster moodle.csv")).values()
    page = "".join(f"<p>{n})&nbsp;{answer(each)}</p>" for n, each in enumerate(positions, 1))
    with zipfile.ZipFile("download.zip", "w") as archive:
        archive.writestr("The First Student_5_assignsubmission_onlinetext/onlinetext.html", page)
    sheet("nim --answers download.zip --roster moodle.csv")
    assert ",12,12," in (tmp_path / "sheets" / "results" / "moodle.csv").read_text("utf-8")


@pytest.mark.parametrize(
    ("ask", "position", "text", "mistake"),
    [
        ("move", "nim 3 5 7", "Win: take one match from row C.", ""),
        ("move", "nim 3 5 7", "(b, 1)", ""),
        ("move", "nim 3 5 7", "A 1 or B 1", ""),
        ("move", "nim 3 5 7", "A 1; A 2", "Missing a winning move"),
        ("move", "nim 3 5 7", "yes", "Giving no move"),
        ("move", "nim 3 5 7", "Second player wins", "Calling won positions lost"),
        ("move", "nim 1 2 3", "No winning move.", ""),
        ("move", "nim 1 2 3", "A 1", "Calling lost positions won"),
        ("move", "misere nim 1 5", "B 4", "Missing the misère endgame"),
        ("move", "nim 1005 5", "take 1,000 from A", ""),
        ("move", "kayles 201", "take 1 from A leaving 100,100", ""),
        ("move", "nim 3 5 7", "D 1", Illegal),
        ("move", "nim 3 5 7", "not A 1", Unreadable),
        ("winning-moves", "nim 3 5 7", "C1, A1, B1", ""),
        ("winning-moves", "nim 3 5 7", "A 1 and B 1 and C 1", Unreadable),
        ("winning-moves", "nim 3 5 7", "A1 B1 C1", Unreadable),
        ("winning-moves", "chomp 3x4", "B2, C1", Unreadable),
        ("winning-moves", "node-kayles 0-1 2-3 4-5", "0, 1 and 2", Unreadable),
        ("move", "subtraction(1,2,3) 10", "leave 8", Unreadable),
        ("move", "nim 3 4 5", "take 2 from A leaving 1 4 5", Unreadable),
        ("move", "nim 3 4 5", "take 4 from A", Illegal),
        ("move", "turtles HHT", "1, 3", Illegal),
        ("winning-moves", "nim 3 5 7", "C1\nA1", "Leaving out winning moves"),
        ("verdict", "nim 1 2", "an N-position", ""),
        ("verdict", "nim 1 2", "the first player loses", "Calling won positions lost"),
        ("verdict", "nim 1 2", "N", Unreadable),
        ("verdict", "nim 1 2", "I do not win", Unreadable),
        ("grundy", "nim 1 2", "G = *3", ""),
        ("grundy", "nim 1 2", "3 or 4", Unreadable),
    ],
)
def test_answers_are_read_as_people_type_them_and_never_guessed(ask, position, text, mistake):
    if isinstance(mistake, str):
        assert ASKS[ask].mistake(Position(position), text) == mistake
    else:
        with pytest.raises(mistake):
            ASKS[ask].mistake(Position(position), text)


def test_sheets_that_were_handed_out_are_not_lost_or_marked_as_others(sheet):
    first = dealt(sheet("nim --student One"))
    assert dealt(sheet("nim --student Two"))["One"] == first["One"]
    assert "pass --replace" in sheet("nim --student One --seed 5", expect=2)
    write_answers([["One", *map(answer, first["One"])]])
    assert "made from another file" in sheet("misere nim --answers answers.csv", expect=2)
    assert list(dealt(sheet("nim --student One --seed 5 --replace"))) == ["One"]


@pytest.mark.parametrize(
    ("words", "error"),
    [
        ("nim", "say who the sheets are for"),
        ("nim 1 2 --copies 2", "make fair problems"),
        ("nim --student 'A One' --student 'One, A'", "tell namesakes apart"),
        ("sheet.tmol --copies 2", "neither a file nor a game"),
        ("nim --answers answers.csv", "holds no sheets"),
    ],
)
def test_a_sheet_that_cannot_be_made_is_refused_with_the_cause(sheet, words, error):
    assert error in sheet(words, expect=2)


@pytest.mark.parametrize(
    "game", ["node-kayles", "tartan(turtles,ruler)", "tokens(3>2,3>1,2>1,2>0,1>0)", "wythoff"]
)
def test_rules_with_a_small_example_still_give_a_class_different_sheets(sheet, game):
    sheets = dealt(sheet(f"'{game}' --copies 40")).values()
    assert len(set(map(frozenset, sheets))) == 40
    for position in set().union(*sheets):
        assert any(position.play(move).is_win() for move in position.legal_moves())
        assert "tartan" not in game or re.fullmatch(r"\S+ [HT]{3}(/[HT]{3})+", str(position))


def test_misere_kayles_is_set_with_heaps_of_any_size_on_a_sheet_and_as_coursework(sheet, tmp_path):
    sizes = f'ask = "verdict"\nmax_size = {10**18}\n'
    (tmp_path / "sheet.toml").write_text(f'game = "misere kayles"\n[[part]]\n{sizes}')
    positions = dealt(sheet("sheet.toml --student One"))["One"]
    assert all(max(each.heaps) > 10**15 for each in positions)
    write_answers([["One", *("win" if each.is_win() else "lose" for each in positions)]])
    assert marks(sheet("sheet.toml --answers answers.csv")) == {"One": (6, "marked")}

    normal_play = f"""
        VALUES = {[nimatron.kayles(n).grundy() if n else 0 for n in range(96)]}
        def best_move(heaps):
            a, b, c = (VALUES[n if n < 96 else 84 + n % 12] for n in heaps)
            return a ^ b != c
    """
    course = Course(
        tmp_path, assignment(part=f"{sizes}cases = 100", game="misere kayles"), {"a.py": normal_play}
    )
    row = course.grade().rows()["a"]
    assert 0 < float(row["score"]) < 7 and row["mistakes"] == "Missing the misère endgame"


OWN_GAMES = """\
import nimatron
# A built-in game has this name too, and other rules.
heaps = nimatron.heap_game("squares", lambda n: [n - k for k in (1, 2) if k <= n])([9, 9])
steps = lambda s: [t for t in [(s[0] - 1, s[1]), (s[0], s[1] - 2)] if min(t) >= 0]
king = nimatron.state_game("king", steps)((7, 9))
"""


@pytest.mark.parametrize("game", ["heaps", "king"])
def test_a_sheet_may_be_about_a_game_of_the_teachers_own(sheet, tmp_path, game):
    (tmp_path / "teacher.py").write_text(OWN_GAMES)
    (tmp_path / "sheet.toml").write_text(text := f'game = "teacher.py:{game}"\n')
    assert "tell students how your game is played" in sheet("sheet.toml --student One", expect=2)
    (tmp_path / "sheet.toml").write_text(f'{text}rules = "Move <1> or 2."')
    sheet("sheet.toml --student One")
    assert "Move &lt;1&gt; or 2." in (tmp_path / "sheets" / "sheets.html").read_text("utf-8")
    key = re.findall(r"<span><b>\d\.</b> (.*)</span>", (tmp_path / "sheets" / "key.html").read_text("utf-8"))
    write_answers([["One", *key]])
    (tmp_path / "teacher.py").write_text(OWN_GAMES + "# a change that leaves the problems alone")
    assert marks(sheet("sheet.toml --answers answers.csv")) == {"One": (6, "marked")}
    (tmp_path / "teacher.py").write_text(OWN_GAMES.replace("- k", "- kk").replace("- 2", "- two"))
    assert "teacher.py, line" in sheet("sheet.toml --answers answers.csv", expect=2)


def test_students_with_the_same_problems_are_named(sheet):
    assert "have the same problems" in sheet("twenty-one --copies 200")["warnings"][0]


def test_the_manuals_session_and_example_work(sheet, capsys):
    session = re.search(
        r"(?s)```console\n\$ nimatron (.*?)```", (ROOT / "docs" / "sheets.md").read_text("utf-8")
    )
    line, _, shown = session[1].partition("\n")
    assert main(line.split()) == 0 and capsys.readouterr().out == shown
    assert (
        len(sheet(f"{EXAMPLE / 'sheet.toml'} --roster {EXAMPLE / 'class.csv'} --out example")["sheets"]) == 3
    )

"""The shipped examples and the manual's."""

import re
import shlex
import zipfile

import pytest

from nimatron.grading._assignment import file
from tests.grading.support import EXAMPLES, ROOT, Course, command

MANUAL = (ROOT / "docs" / "start-class.md").read_text(encoding="utf-8")
REFERENCE = (ROOT / "docs" / "assignments.md").read_text(encoding="utf-8")
CONSOLE_GAMES = (ROOT / "docs" / "console-games.md").read_text(encoding="utf-8")
MISTAKES = {
    "misere-nim": {
        "no-endgame": "Missing the misère endgame",
        "searches": "Returning nothing when lost",
        "empties-a-heap": "Illegal moves",
    },
    "twenty-one": {
        "multiples-of-four": "Playing the other ending",
        "returns-the-rest": "Returning what is left",
    },
    "q-learner": {"crashes-in-training": "Crashing", "never-learns": "Moving no better than chance"},
    "board-object": {"greedy": "Always taking a whole heap"},
    "learner-checks": {"searches": "Failing the check update; Failing the check best_value"},
    "own-game": {"no-diagonal": "Calling won positions lost"},
    "rules-by-case": {"assumes-a-range": "Missing what Letters asks"},
    "stairs": {"counts-the-floor": "Calling lost positions won"},
    "console-game": {
        "other-ending": "Playing the other ending",
        "trusting": "Not refusing a negative amount",
    },
    "self-play": {"greedy": "Missing a winning move"},
    "command-shell": {"takes-too-many": "Illegal moves"},
    "first-or-second": {
        "adds": "Going by whether the total is odd",
        "always-first": "Always giving the same answer",
        "does-not-compile": "Failing to build",
    },
}


@pytest.mark.parametrize("example", sorted({path.name for path in EXAMPLES.iterdir()} - {"second-chances"}))
def test_in_each_example_only_the_right_solution_gets_full_marks(tmp_path, example):
    course = Course(tmp_path)
    course.assignment = EXAMPLES / example / "assignment.toml"
    course.submissions = EXAMPLES / example / "submissions"
    rows = course.grade().rows()
    assert rows.pop("right")["score"] == "10"
    assert rows.keys() == MISTAKES[example].keys()
    for name, mistake in MISTAKES[example].items():
        assert float(rows[name]["score"]) < 9
        assert mistake in rows[name]["mistakes"]


def test_the_manuals_first_session_prints_what_it_shows(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    session, feedback = re.findall(r"```(?:console|text)\n(.*?)```", MANUAL, re.DOTALL)[:2]
    for step in session.split("$ nimatron grade ")[1:]:
        line, _, shown = step.partition("\n")
        assert command(*shlex.split(line)) == 0
        printed = capsys.readouterr().out
        assert re.sub("Isolation: .*", "", printed) == re.sub("Isolation: .*", "", shown)
    assert feedback in (tmp_path / "trial" / "student-02" / "feedback.txt").read_text(encoding="utf-8")


def test_the_manuals_steps_lead_from_a_download_to_a_gradebook(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command("--init")
    right = (tmp_path / "submissions" / "student-01.py").read_text(encoding="utf-8")
    with zipfile.ZipFile("submissions.zip", "w") as archive:
        archive.writestr("onestudent_11_501_nim.py", right)
        archive.writestr("twostudent_12_502_nim.py", "def best_move(heaps): import absent")
    (tmp_path / "gradebook.csv").write_text('Student,ID,Section\n"One, Student",11,A\n"Two, Student",12,A\n')
    filled = []
    for line in re.findall(r"(?m)^nimatron grade (.*)", MANUAL):
        assert command(*shlex.split(line)) == 0
        rows = (tmp_path / "results" / "canvas.csv").read_text("utf-8-sig").splitlines()[2:]
        filled.append([row.rpartition(",")[2] for row in rows])
    assert filled == [["10"], ["10", "8"], ["10", "8"]]


@pytest.mark.parametrize("text", re.findall(r"```toml\n(.*?)```", REFERENCE + CONSOLE_GAMES, re.DOTALL))
def test_every_assignment_in_the_manual_is_valid(tmp_path, text):
    assert command(Course(tmp_path, text).assignment) == 0


def test_the_reference_lists_exactly_the_keys_there_are():
    listed = re.findall(
        r"^\| `(\w+)` \|", REFERENCE + CONSOLE_GAMES.partition("## Patterns")[0], re.MULTILINE
    )
    assert set(listed) == {"title", "seed", *file.SUBMISSION_KEYS, *file.PART_KEYS}

"""What release 0.2 stored or read opens whole. The fixtures are frozen, and lack only the HTML pages."""

import dataclasses
import json
import shutil
from pathlib import Path

import pytest

from nimatron._cli import main
from nimatron.grading._reports.marks import Marks
from tests.grading.support import Course, command

FIXTURES = Path(__file__).parent / "fixtures" / "release-0.2"
COLUMNS = (
    "score",
    "max_score",
    "status",
    "student",
    "handed_in",
    "penalty",
    "attempt",
    "override",
    "comment",
)


@pytest.fixture
def copy(tmp_path, monkeypatch):
    def of(name):
        shutil.copytree(FIXTURES / name, tmp_path, dirs_exist_ok=True)
        monkeypatch.chdir(tmp_path)
        course = Course(tmp_path / "unused")
        course.out = next(tmp_path.rglob("grades.csv")).parent
        return course

    return of


def grades(course):
    return {name: [row.get(column) for column in COLUMNS] for name, row in course.rows().items()}


def holds(now, stored):
    """Whether all that was stored is there. A later release may add fields."""
    if isinstance(stored, dict):
        return all(key in now and holds(now[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(now) == len(stored) and all(map(holds, now, stored))
    return now == stored


def test_every_field_of_every_record_is_read():
    records = [json.loads(path.read_bytes()) for path in FIXTURES.rglob(".marks/*.json")]
    assert len(records) == 6
    assert all(holds(dataclasses.asdict(Marks.read(record)), record) for record in records)


def test_a_term_of_console_games_keeps_its_attempts_overrides_and_confirmations(copy):
    course = copy("term")
    before, gradebook = grades(course), (course.out / "blackboard.csv").read_bytes()
    assert [row[2] for row in before.values()] == ["marked", "marked", "marked", "needs review"]
    for name in ("grades.csv", "blackboard.csv"):
        (course.out / name).unlink()
    assert command("assignment.toml", "--roster", "roster.csv", "--confirm", "s1") == 0
    assert grades(course) == before and (course.out / "blackboard.csv").read_bytes() == gradebook
    page = (course.out / "report.html").read_text("utf-8")
    assert all(words in page for words in ("Attempt 1: 8.5", "Only a slip.", "Player 2 voitti"))


@pytest.mark.parametrize("options", [["--confirm", "Student One"], ["--answers", "answers.csv"]])
def test_sheets_keep_their_problems_and_their_marks(copy, options):
    course = copy("sheet")
    before, record = grades(course), json.loads(Path("sheets/.sheets.json").read_bytes())
    (course.out / "grades.csv").unlink()
    assert main(["sheet", "sheet.toml", *options]) == 0 and grades(course) == before
    assert (
        main(["sheet", "sheet.toml", "--student", "Student One", "--student", "Student Two", "--out", "b"])
        == 0
    )
    assert holds(json.loads(Path("b/.sheets.json").read_bytes()), record)


@pytest.mark.parametrize("name", ["console", "functions", "program"])
def test_an_assignment_with_the_new_keys_gives_right_work_full_marks(tmp_path, name):
    course, folder = Course(tmp_path), FIXTURES / "assignments" / name
    course.assignment, course.submissions = folder / "assignment.toml", folder / "submissions"
    assert course.grade().scores() == {"right": 10}, course.feedback("right")


@pytest.mark.parametrize("name", ["functions", "programs"])
def test_an_assignment_on_the_new_boards_asks_the_same_positions(capsys, name):
    path = FIXTURES / "assignments" / "boards" / f"{name}.toml"
    assert command(path, "--json") == 0
    asked = {each for part in json.loads(capsys.readouterr().out)["parts"] for each in part["positions"]}
    assert asked == set((path.parent / "positions.txt").read_text("utf-8").splitlines())

"""A results folder keeps every grade through later runs, and those of release 0.1 open whole."""

import shutil
from pathlib import Path

import pytest

from nimatron.grading._assignment.file import read_assignment
from tests.grading.support import RIGHT, Course, assignment, command

WRONG = "def best_move(heaps): return 0, 1"
FORMAT_1 = Path(__file__).parent / "fixtures" / "format-1"


def late(course, files, expect=0):
    """Grade another folder into the same results."""
    shutil.rmtree(course.folder / "late", ignore_errors=True)
    course.submissions = course.folder / "late"
    course.hand_in(files)
    return course.grade(expect=expect)


def test_a_run_on_another_folder_adds_to_the_class(tmp_path):
    course = Course(tmp_path, assignment(), {"early.py": RIGHT, "again.py": ""}).grade()
    assert late(course, {"late.py": RIGHT, "again.py": RIGHT}).scores() == dict.fromkeys(
        ["again", "early", "late"], 10
    )
    assert all("early" in (course.out / name).read_text() for name in ("junit.xml", "report.html"))


def test_a_late_download_replaces_the_same_students_row(tmp_path):
    course = Course(tmp_path, assignment(), {"one_11_501_nim.py": WRONG, "two_12_502_nim.py": RIGHT}).grade()
    late(course, {"one_LATE_11_600_nim-1.py": RIGHT})
    assert course.scores() == {"one_LATE_11_600_nim-1": 10, "two_12_502_nim": 10}
    assert not (course.out / "one_11_501_nim").exists()


@pytest.mark.parametrize(
    ("first", "second"),
    [("one_11_501_nim", "one_LATE_11_600_nim-1"), ("one", "one")],
)
def test_running_the_first_folder_again_keeps_a_resubmission(tmp_path, capsys, first, second):
    course = Course(tmp_path, assignment(), {f"{first}.py": WRONG}).grade()
    late(course, {f"{second}.py": RIGHT}).grade().submissions = tmp_path / "submissions"
    assert course.grade().grade("--regrade").scores() == {second: 10}
    assert f"{first} is older" in capsys.readouterr().err
    shutil.rmtree(course.out / second)
    assert course.grade().scores()[first] < 10


def test_an_older_upload_that_is_marked_later_replaces_nothing(tmp_path):
    course = Course(tmp_path, assignment(), {"one_LATE_11_600_nim-1.py": RIGHT}).grade()
    assert late(course, {"one_11_501_nim.py": WRONG}).scores() == {"one_LATE_11_600_nim-1": 10}


def test_work_of_unknown_age_that_lowers_a_score_needs_review(tmp_path, capsys):
    course = Course(tmp_path, assignment(), {"one.py": RIGHT, "two.py": WRONG}).grade()
    for options in ([], ["--regrade"]):
        rows = late(course, {"one.py": WRONG, "two.py": RIGHT}).grade(*options).rows()
        assert [row["status"] for row in rows.values()] == ["needs review", "marked"]
    assert "replaced work from another folder that scored 10" in capsys.readouterr().err
    assert course.grade("--confirm", "one").grade().rows()["one"]["status"] == "marked"


@pytest.mark.parametrize("files", [{"one_LATE_11_600_report.pdf": "%PDF"}, {"one_LATE_11_600_nim.py": ""}])
def test_work_with_no_code_leaves_the_earlier_mark_and_warns(tmp_path, capsys, files):
    course = Course(tmp_path, assignment(), {"one_11_501_nim.py": RIGHT}).grade()
    assert late(course, files).scores() == {"one_11_501_nim": 10}
    assert "has no code to run, so the mark of one_11_501_nim stands" in capsys.readouterr().err


def test_grades_are_copied_before_a_score_changes_or_goes(tmp_path, capsys):
    course = Course(tmp_path, assignment(), {"one.py": RIGHT, "two.py": RIGHT}).grade()
    before = (course.out / "grades.csv").read_bytes()
    assert not list(late(course, {"one.py": RIGHT}).out.glob("grades.*.csv"))
    assert late(course, {"one.py": "def best_move(heaps): pass"}).scores() == {"one": 0, "two": 10}
    assert (course.out / "grades.1.csv").read_bytes() == before
    assert "kept as grades.1.csv, because the score of one" in capsys.readouterr().err
    shutil.rmtree(course.out / "two")
    assert course.grade().grade().scores() == {"one": 0}
    assert len(list(course.out.glob("grades.*.csv"))) == 2


def test_another_assignments_grades_are_neither_mixed_in_nor_lost(tmp_path, capsys):
    course = Course(tmp_path, 'title = "Lab 1"\n' + assignment(), {"one.py": WRONG, "two.py": RIGHT}).grade()
    before = (course.out / "grades.csv").read_bytes()
    course.assignment.write_text('title = "Lab 2"\n' + assignment())
    assert late(course, {"one.py": RIGHT}).scores() == {"one": 10}
    assert (course.out / "grades.1.csv").read_bytes() == before
    assert "leave out two" in capsys.readouterr().err


def test_a_mark_from_before_the_assignment_changed_is_kept_with_a_warning(tmp_path, capsys):
    course = Course(tmp_path, assignment(), {"early.py": RIGHT}).grade()
    course.assignment.write_text("seed = 2\n" + assignment())
    assert late(course, {"late.py": RIGHT}).scores() == {"early": 10, "late": 10}
    assert "changed since it marked early" in capsys.readouterr().err


def format_1(tmp_path):
    shutil.copytree(FORMAT_1, tmp_path, dirs_exist_ok=True)
    return Course(tmp_path, (tmp_path / "assignment.toml").read_text("utf-8"))


def test_a_folder_of_release_0_1_opens_whole(tmp_path):
    course = format_1(tmp_path)
    rows, files = course.rows(), {path: path.read_bytes() for path in course.out.glob("*/*")}
    assert [row["status"] for row in rows.values()].count("marked") == 5 and len(rows) == 6
    after = late(course, {"late.py": RIGHT}, expect=1).rows()
    assert after.pop("late")["score"] == "10" and after == rows
    assert {path: path.read_bytes() for path in files} == files
    assert "Missing the misère endgame" in (course.out / "report.html").read_text("utf-8")
    assert command(course.assignment, "--out", course.out, "--confirm") == 1
    assert course.rows().keys() == {*rows, "late"}


def test_no_run_resumes_from_the_marks_of_release_0_1():
    as_0_1_has_it = "684e6c5aee52a7d62e2905c223880ff3502cffee41400d54094d0b68d16cdb98"
    assert read_assignment(FORMAT_1 / "assignment.toml")[0].fingerprint != as_0_1_has_it


def test_a_student_whom_release_0_1_split_gets_one_row(tmp_path):
    course, prefix = format_1(tmp_path), "Student One_11_assignsubmission_file_"
    late(course, {f"{prefix}main.py": "from rule import best_move", f"{prefix}rule.py": RIGHT}, expect=1)
    assert [score for name, score in course.scores().items() if name.startswith(prefix)] == [10]

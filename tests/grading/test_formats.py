"""Where results go."""

import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import junitparser
import pytest
from playwright.sync_api import sync_playwright

from nimatron import InvalidArgument
from tests.grading.support import RIGHT, Course, assignment, right_but, unpack_bundle

MARKUP = "<img src=x onerror=\"document.title='ran'\">&amp;]]>"
HIDDEN = "[[part]]\nname = 'Secret'\npoints = 5\nhidden = true\npositions = [[987654, 3], [987654, 4]]\n"
ROSTER = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (71),Nim (72),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,5.00,20.00,(read only)
"01, Élève",101,007,e01@example.edu,A,4.00,,80
"02, Student",102,008,s02,A,3.00,,60
"03, Student",103,009,s03,B,5.00,17.00,90
=04,104,010,s04,B,,,
"05, Student",105,011,s05,B,,,
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    files = {
        "right.py": RIGHT,
        f"={MARKUP}.py": right_but(f"print('\\x1b[2J\\0')\nraise ValueError({MARKUP!r} + '\\ud800')"),
        # It tries to carry a hidden position into every channel that a student can read.
        "spy.py": "seen = []\ndef best_move(heaps):\n    seen.append(max(heaps))\n"
        "    print(max(seen))\n    raise ValueError(max(seen))",
    }
    text = assignment().replace("[[part]]", HIDDEN + "[[part]]\nname = 'Open'")
    return Course(tmp_path_factory.mktemp("formats"), text, files).grade()


def test_gradescope_gets_a_total_and_a_plain_text_test_for_each_part(course):
    results = course.results("right")
    assert results["score"] == 15
    assert {results[key] for key in ("output_format", "test_output_format", "test_name_format")} == {"text"}
    assert [
        [test[key] for key in ("name", "score", "max_score", "status", "visibility")]
        for test in results["tests"]
    ] == [
        ["Secret", 5, 5, "passed", "after_published"],
        ["Open", 10, 10, "passed", "visible"],
    ]
    assert "seccomp" in results["output"]


def test_prairielearn_gets_a_fraction(course):
    right, spy = (
        json.loads((course.out / name / "prairielearn.json").read_text()) for name in ("right", "spy")
    )
    assert (right["gradable"], right["score"], spy["gradable"], spy["score"]) == (True, 1, True, 0)
    assert [(test["points"], test["max_points"]) for test in spy["tests"]] == [(0, 5), (0, 10)]


def test_junit_readers_get_a_suite_for_each_student_and_markup_as_text(course):
    suites = {suite.name: suite for suite in junitparser.JUnitXml.fromfile(str(course.out / "junit.xml"))}
    assert {name: (suite.tests, suite.failures) for name, suite in suites.items()} == {
        f"={MARKUP}": (2, 2),
        "right": (2, 0),
        "spy": (2, 2),
    }
    assert MARKUP in list(suites[f"={MARKUP}"])[1].result[0].text


def test_a_name_is_never_a_formula_and_output_never_a_terminal_code(course):
    assert f"'={MARKUP}" in course.rows()
    assert "\ufffd[2J\ufffd" in course.feedback(f"={MARKUP}")


def test_hidden_positions_reach_the_teachers_report_and_no_other_file(course):
    holding = [path for path in course.out.rglob("*") if path.is_file() and b"987654" in path.read_bytes()]
    assert {path.relative_to(course.out).parts[0] for path in holding} == {"report.html", ".marks"}


def test_the_report_counts_mistakes_and_shows_students_text_as_text(course):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.goto((course.out / "report.html").as_uri())
        assert page.locator("tr", has_text="Crashing").inner_text().split() == ["Crashing", "2"]
        page.locator("summary").first.click()
        assert page.locator("details").first.inner_text().count(MARKUP) >= 2
        assert page.locator("img").count() == 0


@pytest.mark.parametrize("saved", [ROSTER.encode("utf-8-sig"), ROSTER.replace("\n", "\r\n").encode("cp1252")])
def test_canvas_gets_its_own_column_for_the_students_who_have_one_mark(tmp_path, capsys, saved):
    files = {"eleve 01.py": RIGHT, "02student_LATE_102_555_nim.py": "", "s04.py": RIGHT, "guest.py": RIGHT}
    course = Course(tmp_path, 'title = "Nim"\n' + assignment(), files | {"s05.py": RIGHT, "105.py": ""})
    (tmp_path / "roster.csv").write_bytes(saved)
    course.grade("--roster", tmp_path / "roster.csv")
    assert list(csv.reader((course.out / "canvas.csv").read_text("utf-8-sig").splitlines())) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Nim (72)"],
        ["    Points Possible", "", "", "", "", "20"],
        ["01, Élève", "101", "007", "e01@example.edu", "A", "20"],
        ["02, Student", "102", "008", "s02", "A", "0"],
        ["'=04", "104", "010", "s04", "B", "20"],
    ]
    warnings = capsys.readouterr().err
    for words in ("scaled to Canvas's 20", "guest matches no", "03, Student has no mark", "105 and s05"):
        assert words in warnings


def test_a_file_that_is_no_roster_is_refused_before_marking(tmp_path):
    course = Course(tmp_path, assignment(), {"student.py": RIGHT})
    with pytest.raises(InvalidArgument, match="not a Canvas gradebook export"):
        course.grade("--roster", course.assignment)
    (tmp_path / "roster.csv").write_text(ROSTER.replace("Nim", "assignment").replace("20.00", "n/a"), "utf-8")
    with pytest.raises(InvalidArgument, match="Points Possible"):
        course.grade("--roster", tmp_path / "roster.csv")
    assert not course.out.exists()


def test_the_bundle_grades_a_submission_in_gradescopes_layout(tmp_path):
    (tmp_path / "rules.py").write_text("")
    course = Course(
        tmp_path, assignment('support_files = ["rules.py"]'), {"nim.py": right_but("import rules")}
    )
    unpack_bundle(course, root := tmp_path / "autograder")
    (tmp_path / "apt-get").symlink_to(shutil.which("true"))  # the test installs nothing
    path = os.pathsep.join([str(tmp_path), str(Path(sys.executable).parent), os.defpath])
    subprocess.run(
        ["bash", root / "source" / "setup.sh"], env={"PATH": path, "PIP_NO_INDEX": "1"}, check=True
    )
    subprocess.run([root / "run_autograder"], env={"PATH": path}, check=True)
    assert json.loads((root / "results" / "results.json").read_text())["score"] == 10

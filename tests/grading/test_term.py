"""Attempts, lateness, and the teacher's own scores and comments."""

import json
import os
import shutil
import subprocess
from datetime import datetime, timedelta, timezone

import pytest

from nimatron import InvalidArgument
from nimatron.grading._times import read_time, show_time
from tests.grading.support import EXAMPLES, RIGHT, Course, assignment, command, right_but

WRONG = "def best_move(heaps): return heaps.index(max(heaps)), max(heaps)"
DOUBTED = right_but("import absent")
DEADLINE = 'deadline = "2026-03-01 23:59"\n'


def term(folder, keys, files):
    return Course(folder, assignment(part="heaps = 2\nmax_size = 3") + "[term]\n" + keys, files)


def at(login, time):
    return f"Nim_{login}_attempt_2026-03-{time}_nim.py"


def column(course, heading):
    return [row.get(heading) for row in course.rows().values()]


def amend(course, *options):
    assert command(course.assignment, "--out", course.out, *options) == 0
    return course


def test_the_example_gives_each_student_of_the_roster_one_row(tmp_path):
    course = Course(tmp_path)
    shutil.copytree(EXAMPLES / "second-chances", tmp_path, dirs_exist_ok=True)
    rows = course.grade("--roster", course.folder / "roster.csv").rows().values()
    assert sorted((row["student"], row["score"], row["late"], row["attempt"]) for row in rows) == [
        ("01, Student", "10", "", "2 of 3"),
        ("02, Student", "8", "late", ""),
        ("03, Student", "10", "", ""),
        ("04, Student", "8", "15 hours 30 minutes late", "2 of 2"),
    ]
    lines = (course.out / "canvas.csv").read_text("utf-8-sig").splitlines()
    assert [line.rpartition(",")[2] for line in lines[2:]] == ["10", "8", "10", "8"]


@pytest.mark.parametrize(
    "names",
    [
        (at("s1", "01-10-00-00"), at("s1", "01-11-00-00")),
        ("one_11_501_nim.py", "one_11_600_nim-1.py"),
        ("1-7 - One - Mar 1, 2026 105 PM - nim.py", "1-7 - One - Mar 1, 2026 205 PM - nim.py"),
    ],
)
def test_the_best_attempt_of_a_download_counts_only_when_asked_for(tmp_path, capsys, names):
    files = dict(zip(names, [RIGHT, WRONG], strict=True))
    assert float(column(term(tmp_path, "", files).grade(), "score")[0]) < 5
    course = term(tmp_path, 'attempts = "best"', files).grade()
    assert (column(course, "score"), column(course, "attempt")) == (["10"], ["1 of 2"])
    assert "Attempt 1 of 2 counts" in course.feedback(*course.rows())
    capsys.readouterr()
    course.grade("--json")
    assert json.loads(capsys.readouterr().out)["resumed"] == 1


def test_the_best_attempt_outlives_its_files_and_is_chosen_after_the_penalty(tmp_path):
    nearly = right_but("assert heaps != [3, 3]")
    course = term(tmp_path, 'attempts = "best"\npenalty = 0.5', {"one_11_501_nim.py": nearly}).grade()
    (first,) = course.scores().values()
    shutil.rmtree(course.submissions)
    course.hand_in({"one_LATE_11_600_nim-1.py": RIGHT})
    assert 5 < first < 10 and list(course.grade().grade("--regrade").scores().values()) == [first]
    (course.out / "overrides.csv").write_text("name,deadline\none_11_501_nim,2026-03-09\n")
    assert (column(course.grade(), "score"), column(course, "attempt")) == (["10"], ["2 of 2"])


def test_a_doubt_about_an_attempt_that_lost_holds_back_the_score(tmp_path):
    files = {at("s1", "01-10-00-00"): DOUBTED, at("s1", "01-11-00-00"): WRONG}
    files |= {at("s2", "01-10-00-00"): DOUBTED, at("s2", "01-11-00-00"): RIGHT}
    assert column(term(tmp_path, 'attempts = "best"', files).grade(), "status") == ["needs review", "marked"]


def test_each_day_begun_costs_its_share_up_to_the_most(tmp_path, capsys):
    times = ["01-23-59-59", "02-00-00-00", "02-23-59-00", "03-00-00-00", "20-12-00-00"]
    keys = DEADLINE + 'penalty = 0.05\npenalty_per_day = "10%"\nmax_penalty = "50%"'
    course = term(tmp_path, keys, {at(f"s{n}", time): RIGHT for n, time in enumerate(times)}).grade()
    assert column(course, "score") == ["10", "8.5", "8.5", "7.5", "5"]
    assert column(course, "late")[:4] == ["", "1 minute late", "1 day late", "1 day 1 minute late"]
    name = list(course.rows())[-1]
    assert "costs 5 of the points" in course.feedback(name) and course.results(name)["score"] == 5
    course.assignment.write_text(course.assignment.read_text().replace("03-01", "03-30"))
    capsys.readouterr()
    assert column(course.grade("--json"), "score") == ["10"] * 5
    assert json.loads(capsys.readouterr().out)["resumed"] == 5


def test_lateness_of_unknown_length_needs_review_until_the_time_is_given(tmp_path, capsys):
    files = {"one_LATE_11_600_nim.py": RIGHT, "two_12_601_nim.py": RIGHT, "unknown.py": RIGHT}
    course = term(tmp_path, DEADLINE + "penalty_per_day = 0.1", files).grade()
    assert column(course, "status") == ["needs review", "marked", "marked"]
    assert "Nothing says when unknown came in" in capsys.readouterr().err
    (course.out / "overrides.csv").write_text("name,handed_in\none_LATE_11_600_nim,4 March 2026 9:00 AM\n")
    assert (column(course.grade(), "score")[0], column(course, "status")[0]) == ("7", "marked")


def commit(folder, time):
    when = os.environ | {"GIT_COMMITTER_DATE": time}
    for words in (["init", "-q"], ["add", "."], ["commit", "--allow-empty", "-qm", "Play"], ["gc", "-q"]):
        git = ["git", "-c", "user.name=Student", "-c", "user.email=s1@example.edu", *words]
        subprocess.run(git, cwd=folder, env=when, check=True)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize(("attempts", "work", "day"), [("latest", WRONG, "02-28"), ("best", RIGHT, "03-09")])
def test_neither_an_older_clone_nor_a_commit_of_nothing_lowers_a_score(tmp_path, attempts, work, day):
    keys = f'attempts = "{attempts}"\ndeadline = "2026-03-02 00:00 UTC"\npenalty = 0.1'
    course = term(tmp_path, keys, {"nim-s1/nim.py": RIGHT})
    commit(course.submissions / "nim-s1", "2026-03-01T10:00:00Z")
    course.grade().submissions = tmp_path / "again"
    course.hand_in({"nim-s1/nim.py": work})
    commit(course.submissions / "nim-s1", f"2026-{day}T10:00:00Z")
    assert (column(course.grade(), "score"), column(course, "status")) == (["10"], ["marked"])


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_repository_came_in_at_its_last_commit(tmp_path):
    course = term(tmp_path, DEADLINE + "penalty = 0.1", {"nim-s1/nim.py": RIGHT})
    commit(course.submissions / "nim-s1", "2026-03-01T23:30:00Z")
    assert column(course.grade(), "status") == ["needs review"]  # the deadline has no time zone
    course.assignment.write_text(course.assignment.read_text().replace("23:59", "23:59 +01:00"))
    assert (column(course.grade(), "score"), column(course, "late")) == (["9"], ["31 minutes late"])


def test_an_override_settles_a_review_and_survives_a_regrade(tmp_path):
    course = term(tmp_path, "", {"one.py": DOUBTED, "two.py": DOUBTED}).grade()
    amend(
        course, "--override", "one", "7,5", "--comment", "one", "=Good, but\nslow", "--comment", "two", "Hm"
    )
    for _ in range(2):
        assert (column(course, "score"), column(course, "status")) == (
            ["7.5", "0"],
            ["marked", "needs review"],
        )
        assert course.results("one")["score"] == 7.5 and "=Good, but\nslow" in course.feedback("one")
        assert column(course, "comment") == ["'=Good, but\nslow", "Hm"]
        course.grade("--regrade")
    assert column(amend(course, "--override", "one", ""), "status") == ["needs review"] * 2
    assert "Good" in course.feedback("one")


def test_an_override_follows_its_student_and_asks_again_when_new_work_comes(tmp_path):
    course = term(tmp_path, "", {"one_11_501_nim.py": WRONG}).grade()
    amend(course, "--override", "one_11_501_nim", "60%").hand_in({"one_11_600_nim-1.py": RIGHT})
    assert (column(course.grade(), "score"), column(course, "status")) == (["6"], ["needs review"])
    assert column(amend(course, "--override", "one_11_600_nim-1", "6"), "status") == ["marked"]
    course.hand_in({"one_11_700_nim-2.py": RIGHT + "#"})
    assert column(course.grade(), "status") == ["needs review"]
    assert column(amend(course, "--confirm"), "status") == ["marked"]


@pytest.mark.parametrize(("work", "status"), [(WRONG, "marked"), (RIGHT, "needs review")])
def test_an_override_survives_a_new_title_but_does_not_pass_to_the_next_assignment(
    tmp_path, capsys, work, status
):
    course = amend(term(tmp_path, "", {"s1.py": WRONG}).grade(), "--override", "s1", "3")
    course.assignment.write_text('title = "Week 2"\n' + course.assignment.read_text())
    course.hand_in({"s1.py": work})
    for _ in range(2):
        assert (column(course.grade(), "score"), column(course, "status")) == (["3"], [status])
    assert capsys.readouterr().err.count("has lines for s1 from before the title") == 1


def test_overrides_are_read_as_a_spreadsheet_saves_them_and_never_rewritten(tmp_path, capsys):
    course = term(tmp_path, "", {"one.py": WRONG}).grade()
    saved = "Lab 1\r\n\r\n Student ;Mark;Comments;Mine\r\nONE;7,5;Très bien;x\r\nnobody;1;;\r\n".encode(
        "cp1252"
    )
    (course.out / "overrides.csv").write_bytes(saved)
    assert course.grade().scores() == {"one": 7.5} and "Très bien" in course.feedback("one")
    assert "line 5: nobody names no submission" in capsys.readouterr().err
    assert (course.out / "overrides.csv").read_bytes() == saved
    assert "Très bien,x" in (amend(course, "--override", "one", "8").out / "overrides.csv").read_text("utf-8")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("name,score\none,11", "line 2: a score is a number from 0 to 10"),
        ("name,score\none,7,5", "more cells than headings"),
        ("name,deadline\none,3/4/2026", "the day or the month first"),
        ("name,score\n,5", "has no name"),
        ("name,scores,comment\none,5,Good", "a column scores, which is not read"),
        ("one,5", "needs a line of headings"),
    ],
)
def test_an_override_in_doubt_is_refused_before_marking(tmp_path, text, words):
    course = term(tmp_path, "", {"one.py": RIGHT})
    course.out.mkdir()
    (course.out / "overrides.csv").write_text(text)
    with pytest.raises(InvalidArgument, match=words):
        course.grade()


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("penalty = 10", 'such as "10%"'),
        ("penalty_per_day = 0.1", "needs a deadline"),
        ('deadline = "Friday"', "is not a date"),
        ('attempts = "highest"', "attempts cannot be"),
    ],
)
def test_a_mistake_in_the_term_is_reported_with_its_line(tmp_path, keys, words):
    with pytest.raises(InvalidArgument, match=rf"line \d+: .*{words}"):
        term(tmp_path, keys, {}).grade()


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("2026-03-14", datetime(2026, 3, 14, 23, 59)),
        ("Saturday, 14 March 2026, 12:05 AM", datetime(2026, 3, 14, 0, 5)),
        ("Saturday, March 14th, 2026 at 1:05\u202fp.m.", datetime(2026, 3, 14, 13, 5)),
        ("14.03.2026 13:05", datetime(2026, 3, 14, 13, 5)),
        ("3/14/2026 1:05 PM", datetime(2026, 3, 14, 13, 5)),
        ("2026-03-14 13:05:00 UTC", datetime(2026, 3, 14, 13, 5, tzinfo=timezone.utc)),
        ("2026-03-14T13:05:00-05:30", datetime(2026, 3, 14, 13, 5, tzinfo=timezone(-timedelta(hours=5.5)))),
    ],
)
def test_times_are_read_as_people_and_course_systems_write_them(text, time):
    assert read_time(text) == read_time(show_time(time)) == time


def test_an_upload_that_the_teacher_mends_is_not_another_attempt(tmp_path):
    course = term(tmp_path, 'attempts = "best"', {at("s1", "01-10-00-00"): DOUBTED}).grade()
    course.hand_in({at("s1", "01-10-00-00"): WRONG})
    assert (column(course.grade(), "status"), column(course, "attempt")) == (["marked"], [None])

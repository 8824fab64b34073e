import sys
import time

import pexpect
import pytest

import nimatron
from nimatron._shared.progress import bar


def slow(position):
    time.sleep(0.1)
    return position.best_move()


@pytest.mark.parametrize("progress", [None, False])
def test_no_bar_is_written_to_a_log(progress, capsys):
    nimatron.match("nim 1", slow, slow, games=8, progress=progress)
    assert capsys.readouterr() == ("", "")


def test_a_bar_that_is_asked_for_is_drawn_and_then_wiped(capsys):
    nimatron.match("nim 1", slow, slow, games=10, progress=True)
    *_, last, wipe, rest = capsys.readouterr().err.split("\r")
    assert " of 10" in last
    assert (wipe, rest) == (" " * len(last), "")


@pytest.mark.parametrize("words", ["match classic random random --games 1e15", "sequence octal(0.007) 3e6"])
def test_long_work_in_a_terminal_shows_a_bar_and_obeys_an_interrupt(words):
    child = pexpect.spawn(sys.executable, ["-m", "nimatron", *words.split()], encoding="utf-8", timeout=60)
    child.expect(r"\[[#.]{20}\] +\d+%")
    child.sendintr()
    assert "Traceback" not in child.read()
    assert child.wait() == 130


def test_measuring_reports_its_progress_as_the_engine_does(capsys):
    calls = []
    nimatron.measure("perfect", "nim 2", progress=lambda *call: calls.append(call))
    assert calls == [(1, 3), (2, 3), (3, 3)]
    nimatron.measure(slow, "nim 8", progress=True)
    assert " of 9" in capsys.readouterr().err


def test_work_with_no_known_end_shows_a_count_and_no_share(capsys):
    calls = []
    nimatron.quotient("kayles", progress=lambda *call: calls.append(call))
    assert (0, 0) not in calls[-1:]
    bar("kayles", forced=True).update(1234, 0)
    assert capsys.readouterr().err == "\rkayles  1,234 so far"

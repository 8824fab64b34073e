import pytest

from fuzz.dialogues import check, seeds


@pytest.mark.parametrize(("program", "seed"), list(seeds()), ids=lambda value: value[:12])
def test_each_seed_keeps_the_promises_and_a_right_program_gets_full_marks(program, seed):
    marks = check(seed)
    assert program != "right" or marks.passed, marks.feedback

"""Programs in other languages."""

import pytest

from tests.grading.support import Course, assignment

TWENTY_ONE = {"game": "twenty-one", "part": ""}
BATCH = 'file = "nim.c"\nbuild = "cc -o nim nim.c"\nrun = "./nim"\ninput = "batch"\nreturns = "count"\n'


def c_program(first=""):
    return f"""
        #include <stdio.h>
        #include <stdlib.h>
        int main(void) {{
            int cases, n;
            scanf("%d", &cases);
            for (int done = 0; done < cases; done++) {{
                scanf("%d", &n);
                {first}
                printf("%d\\n", n % 4 == 1 ? 1 : (n - 1) % 4);
            }}
            return 7;
        }}
    """


@pytest.mark.parametrize(("way", "get"), [("arguments", "n=$1"), ("stdin", "printf 'Objects? '; read n")])
def test_a_script_is_given_one_position_at_a_time(tmp_path, way, get):
    text = assignment(
        f'file = "take.sh"\nrun = "./take.sh"\ninput = "{way}"\nreturns = "count"', **TWENTY_ONE
    )
    right = f"#!/bin/sh\r\n{get}\r\necho $(( n % 4 == 1 ? 1 : (n - 1) % 4 ))\r\n".encode("utf-8-sig")
    files = {"right.sh": right, "one.sh": "#!/bin/sh\necho 1", "mute.sh": "#!/bin/sh", "other.txt": ""}
    course = Course(tmp_path, text, files).grade()
    assert course.scores() == {"right": 10, "one": 0, "mute": 0, "other": 0}
    assert ("./take.sh 3 printed 1" if way == "arguments" else r"given '3\n', printed 1") in course.feedback(
        "one"
    )
    assert "printed no answer" in course.feedback("mute")
    assert "has no take.sh" in course.feedback("other")


def test_a_failure_in_a_batch_costs_only_the_positions_that_cause_it(tmp_path):
    files = {
        "right.c": c_program(),
        "crashes.c": c_program("if (n == 10) abort();"),
        "loops.c": c_program("while (n == 10);"),
        "floods.c": c_program('while (n == 10) printf("%9999d", n);'),
        "hoards.c": c_program("while (n == 10) *(volatile char *) malloc(4000) = 1;"),
        "prompts.c": c_program('puts("How many?");'),
        "first-only.c": c_program("if (done) return 0;"),
        "overflows.c": c_program("fflush(stdout); if (done == 20) abort();"),
    }
    course = Course(tmp_path, assignment(BATCH + "memory_mb = 64", **TWENTY_ONE), files).grade()
    assert course.scores()["right"] == course.scores()["prompts"] == 10
    for name in ("crashes", "loops", "floods", "hoards"):
        assert "Right in 20 of 21" in course.feedback(name)
        assert "subtraction(1,2,3) 10\n" in course.feedback(name)
    assert "Aborted" in course.feedback("crashes")
    assert "more than 64 MB of memory" in course.feedback("hoards")
    assert "Right in 1 of 21" in course.feedback("first-only")
    assert r"given '2\n' in a batch, failed" in course.feedback("first-only")
    assert "It printed 1 line for a batch of 21" in course.feedback("first-only")
    assert "Right in 20 of 21" in course.feedback("overflows")


def test_a_program_lists_winning_moves_on_one_line_or_several(tmp_path):
    program = """
        import sys
        a, b, c = heaps = [int(word) for word in sys.argv[1:]]
        moves = [f"{i + 1} {n - (n ^ a ^ b ^ c)}" for i, n in enumerate(heaps) if n ^ a ^ b ^ c < n]
        print(SEPARATOR.join(moves) or "none")
    """
    files = {f"{n}.py": program.replace("SEPARATOR", repr(s)) for n, s in enumerate([" ", "\n", "; "])}
    submission = 'file = "nim.py"\nrun = "python3 nim.py"\ninput = "arguments"\nfirst_heap = 1'
    part = 'ask = "winning-moves"\npositions = [[1, 1, 1], [1, 2, 3], [3, 4, 5], [5, 6, 7]]'
    assert set(Course(tmp_path, assignment(submission, part, "nim"), files).grade().scores().values()) == {10}

"""Time and memory of `nimatron grade`, beside the cost of just starting as many interpreters.

Run with: python benches/grading.py [CLASS_SIZE ...]
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

EXAMPLES = Path(__file__).parents[1] / "examples" / "grading" / "misere-nim" / "submissions"
ASSIGNMENT = """\
game = "misere nim"
[submission]
function = "best_move"
[[part]]
points = 10
heaps = [2, 6]
max_size = 1000
cases = 500
"""
# Half the class is right. The rest need a diagnosis and feedback, which cost more.
SOLUTIONS = ["right", "no-endgame", "right", "empties-a-heap"]
# The grader's own peak, without that of the submissions.
MEASURED = """
import atexit, resource, runpy, sys
atexit.register(lambda: print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, file=sys.stderr))
runpy.run_module("nimatron", run_name="__main__")
"""


def grade(size: int) -> tuple[float, float, float]:
    """Seconds, CPU seconds and peak megabytes for a class."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "assignment.toml").write_text(ASSIGNMENT)
        (folder / "submissions").mkdir()
        for student in range(size):
            code = (EXAMPLES / f"{SOLUTIONS[student % 4]}.py").read_text()
            (folder / "submissions" / f"student-{student:05}.py").write_text(code)
        command = [sys.executable, "-c", MEASURED, "grade", "assignment.toml", "submissions", "--json"]
        began, cpu = time.perf_counter(), sum(os.times()[2:4])
        run = subprocess.run(command, cwd=folder, capture_output=True, check=True)
        seconds, cpu = time.perf_counter() - began, sum(os.times()[2:4]) - cpu
    full_marks = [each["score"] == 10 for each in json.loads(run.stdout)["submissions"]]
    assert full_marks == [student % 2 == 0 for student in range(size)]
    return seconds, cpu, int(run.stderr.split()[-1]) / 1024


def start_interpreters(count: int, jobs: int) -> float:
    """Seconds to start and end interpreters that do nothing."""
    began = time.perf_counter()
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(subprocess.check_call, [[sys.executable, "-c", "pass"]] * count))
    return time.perf_counter() - began


def main() -> None:
    jobs = len(os.sched_getaffinity(0))
    print(f"500 cases for each submission, {jobs} cores")
    print("submissions  grading (s)  its CPU (s)  interpreters alone (s)  grader's peak (MB)")
    for size in map(int, sys.argv[1:] or ["20", "200", "2000"]):
        seconds, cpu, peak = grade(size)
        print(
            f"{size:11}  {seconds:11.1f}  {cpu:11.1f}  {start_interpreters(size, jobs):22.1f}  {peak:18.1f}"
        )


if __name__ == "__main__":
    main()

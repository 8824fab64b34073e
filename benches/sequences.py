"""Times Grundy sequences of octal games beside ogsolve, each on one core, and checks that they agree.

    python benches/sequences.py                  # the standard games; several minutes
    python benches/sequences.py 0.644:100000     # any others, as CODE:UPTO

ogsolve is taken from PATH, or else built for this processor under target/. Both programs start from
nothing and time themselves. Nimatron's time includes its proof of the period, after which it computes no
more values. So the standard games are also raced to where their periods start, and both compute every value.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
from dataclasses import dataclass

from programs import build_example, find_peer

OGSOLVE_VERSION = "0.0.7"
METHODS = ["rc2", "rc2s", "rc", "rcs", "naive"]
SPARSE = ["0.16:510000", "0.56:654000", "0.127:94000", "0.6:1000000", "0.354:20200000", "0.376:4600000"]
BEFORE_PERIODS = [
    "0.16:105351",
    "0.56:326640",
    "0.127:46578",
    "0.6:1000000",
    "0.354:10061916",
    "0.376:2268248",
]
DENSE = ["0.007:100000"]
# Codes, last heaps and published periods.
LONG = [("0.104", 420_000_000, 11_770_282), ("0.454", 450_000_000, 60_620_715)]
# Runs are repeated, up to three times, while they have taken less than this many seconds in all.
PATIENCE = 5.0


@dataclass(frozen=True)
class Run:
    seconds: float
    checksum: int
    period: tuple[int, int] | None
    method: str = ""
    peak_bytes: int | None = None


def run_engine(program: str, code: str, upto: int) -> Run:
    answer = json.loads(subprocess.check_output([program, f"octal({code})", str(upto)]))
    period = answer["period"] and (answer["period"], answer["preperiod"])
    return Run(answer["seconds"], answer["checksum"], period, peak_bytes=answer["bytes"])


def run_ogsolve(program: str, code: str, upto: int, method: str, timeout: float | None) -> Run:
    command = [program, code, "-n", str(upto), "-m", method]
    text = subprocess.check_output(command, encoding="utf-8", timeout=timeout)
    time = re.search(r"calculation time: ([\d.]+)(\w*)s", text)
    checksum = re.search(r"checksum: (\w+)", text)
    if not time or not checksum:
        sys.exit(f"ogsolve's output was not understood:\n{text}")
    seconds = float(time[1]) * {"": 1, "m": 1e-3, "µ": 1e-6, "n": 1e-9}[time[2]]
    period = re.search(r"period of length (\d+) and pre-period (\d+)", text)
    return Run(seconds, int(checksum[1], 16), (int(period[1]), int(period[2])) if period else None, method)


def race(program: str, code: str, upto: int) -> Run:
    """The fastest of ogsolve's methods. Each is stopped once it has clearly lost."""
    runs: list[Run] = []
    for method in METHODS:
        timeout = min((run.seconds + 0.5 for run in runs), default=None)
        try:
            runs.append(run_ogsolve(program, code, upto, method, timeout))
        except subprocess.TimeoutExpired:
            continue
    return fastest(runs)


def fastest(runs: list[Run]) -> Run:
    return min(runs, key=lambda run: run.seconds)


def wants_more(runs: list[Run]) -> bool:
    return len(runs) < 3 and sum(run.seconds for run in runs) < PATIENCE


def compare(engine: str, ogsolve: str, game: str, *, thorough: bool) -> float:
    """Prints one row, and returns how many times faster the engine is."""
    code, heaps = game.split(":")
    upto = int(heaps)
    # The longest games choose their method on a tenth of the heaps.
    trial = upto if thorough or upto <= 1_000_000 else upto // 10
    winner = race(ogsolve, code, trial)
    theirs = [winner] if trial == upto else []
    ours: list[Run] = []
    while wants_more(ours):
        ours.append(run_engine(engine, code, upto))
        if wants_more(theirs):
            theirs.append(run_ogsolve(ogsolve, code, upto, winner.method, None))

    our, their = fastest(ours), fastest(theirs)
    # Within a heap or two of the bound, the two programs may differ on whether a period is proved yet.
    provable = their.period and upto >= 2 * sum(their.period) + len(code)
    if our.checksum != their.checksum or ((our.period or provable) and our.period != their.period):
        sys.exit(f"{code} to {upto}: the answers differ\n  nimatron {our}\n  ogsolve  {their}")
    ratio = their.seconds / our.seconds
    memory = "-" if our.peak_bytes is None else f"{our.peak_bytes / (upto + 1):.1f}"
    proved = "{:,} from {:,}".format(*our.period) if our.period else "none"
    times = f"{our.seconds:>10.3f}{their.seconds:>10.3f} {their.method:<6}"
    print(f"{code:<10}{upto:>11,}{times}{ratio:>7.1f}x{memory:>12}  {proved}", flush=True)
    return ratio


def table(title: str, engine: str, ogsolve: str, games: list[str], *, thorough: bool) -> None:
    print(f"{title}, in seconds:")
    print(
        f"{'game':<10}{'heaps':>11}{'nimatron':>10}{'ogsolve':>10} method   ratio  bytes/heap  period proved"
    )
    ratios = [compare(engine, ogsolve, game, thorough=thorough) for game in games]
    print(f"geometric mean {statistics.geometric_mean(ratios):.1f}x, least {min(ratios):.1f}x\n")


def long_periods(engine: str) -> None:
    print("Long periods, with no race:")
    for code, upto, published in LONG:
        run = run_engine(engine, code, upto)
        if not run.period or run.period[0] != published:
            sys.exit(f"{code} to {upto}: the period is {published}, not {run.period}")
        memory = "" if run.peak_bytes is None else f"{run.peak_bytes / 1e6:>8,.0f} MB"
        print(f"{code:<10}{upto:>11,}{run.seconds:>10.3f}{memory}  {published:,} from {run.period[1]:,}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", nargs="*", metavar="CODE:UPTO")
    parser.add_argument("--thorough", action="store_true", help="try each ogsolve method at full length")
    options = parser.parse_args()
    if wrong := [game for game in options.games if not re.fullmatch(r"[04]\.[0-7]+:\d+", game)]:
        parser.error(f"{wrong[0]} is not an octal code and a last heap, such as 0.16:510000")
    engine, ogsolve = build_example("sequence"), find_peer("ogsolve", OGSOLVE_VERSION)

    if options.games:
        table("The given games", engine, ogsolve, options.games, thorough=options.thorough)
        return
    for title, games in [
        ("Sparse games, with every value computed", BEFORE_PERIODS),
        ("The same, as far as ogsolve needs to prove their periods", SPARSE),
        ("A game that is not sparse", DENSE),
    ]:
        table(title, engine, ogsolve, games, thorough=options.thorough)
    long_periods(engine)


if __name__ == "__main__":
    main()

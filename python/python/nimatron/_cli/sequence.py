"""`nimatron sequence`: the Grundy values of single heaps."""

import argparse
import json
import sys
from collections.abc import Iterator

from nimatron._cli import common
from nimatron._core import InvalidArgument, Sequence, Values, sequence

CHUNK = 65_536
ROWS_SHOWN = 10

EXAMPLES = """\
examples:
  nimatron sequence kayles 200
  nimatron sequence "octal(0.16)" 10000 --json
  nimatron sequence "subtraction(1,3,4)" 50 --csv > values.csv"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Compute the Grundy value of each heap from 0 to UPTO, and the period if it is proved."
    )
    parser.epilog = EXAMPLES
    parser.add_argument("rules", metavar="RULES", help="a game played on separate heaps, such as kayles")
    parser.add_argument(
        "upto",
        metavar="UPTO",
        nargs="?",
        type=common.whole_number(0),
        default=1000,
        help="the largest heap (default 1000)",
    )
    parser.add_argument("--csv", action="store_true", help="print every heap and its value")
    common.add_shared_options(parser, "print the result as JSON, with every value", limits_work=False)


def _chunks(values: Values) -> Iterator[tuple[int, list[int]]]:
    """The values a few at a time, since a list of them all takes many times their own memory."""
    for start in range(0, len(values), CHUNK):
        yield start, values[start : start + CHUNK]


def _overview(result: Sequence) -> str:
    """The first values, in rows of whole periods where those fit, so that the repeats line up."""
    period, width = result.period or 1, len(str(max(result.values[:400])))
    columns = period * max(1, 20 // period) if period * (width + 1) <= 72 else 20
    values = result.values[: ROWS_SHOWN * columns]
    lines = [str(result), ""]
    for start in range(0, len(values), columns):
        lines.append(
            f"{start:>4}: " + " ".join(f"{value:>{width}}" for value in values[start : start + columns])
        )
    if len(values) < len(result.values):
        lines.append("      ... (--csv prints them all)")
    lost = result.lost_heaps
    more = f" and {len(lost) - 12:,} more" if len(lost) > 12 else ""
    return "\n".join([*lines, "", f"Lost heaps: {', '.join(map(str, lost[:12]))}{more}"])


def run(args: argparse.Namespace) -> int:
    if args.csv and args.json:
        raise InvalidArgument("give --csv or --json, not both")
    result = sequence(args.rules, args.upto, budget=common.budget_of(args))
    if args.csv:
        print("heap,grundy")
        for start, chunk in _chunks(result.values):
            sys.stdout.write("".join(f"{heap},{value}\n" for heap, value in enumerate(chunk, start)))
    elif args.json:
        fields = ("rules", "period", "preperiod", "largest", "lost_heaps")
        head = json.dumps({field: getattr(result, field) for field in fields})
        sys.stdout.write(f'{head[:-1]}, "values": [')
        for start, chunk in _chunks(result.values):
            sys.stdout.write((", " if start else "") + json.dumps(chunk)[1:-1])
        print("]}")
    else:
        print(_overview(result))
    return 0

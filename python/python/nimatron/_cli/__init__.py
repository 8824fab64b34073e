"""The `nimatron` command. Each subcommand is a module with `configure(parser)` and `run(args)`."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from nimatron._cli import analyse, match, play, sequence
from nimatron._cli.common import BAD_INPUT, FAILED, INTERRUPTED, exit_code, explain, report
from nimatron._core import NimatronError, __version__
from nimatron.grading import _command as grade

COMMANDS = {
    "analyse": (analyse, "say who wins a position, and how"),
    "play": (play, "play in the terminal, against a bot or a friend"),
    "sequence": (sequence, "compute a game's Grundy values and their period"),
    "match": (match, "play two bots against each other"),
    "grade": (grade, "mark a folder of coursework"),
}

EPILOG = """\
examples:
  nimatron play
  nimatron analyse misere nim 3 5 7 --explain
  nimatron sequence kayles 200
  nimatron match classic hard easy --games 1000

`nimatron COMMAND --help` says more, and `nimatron analyse --help` lists the games."""


def build_parser() -> argparse.ArgumentParser:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        "nimatron",
        description="An exact engine for Nim and every impartial game.",
        epilog=EPILOG,
        formatter_class=layout,
    )
    parser.add_argument("--version", action="version", version=f"nimatron {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, (module, summary) in COMMANDS.items():
        aliases = ["analyze"] if name == "analyse" else []
        command = commands.add_parser(name, aliases=aliases, help=summary, formatter_class=layout)
        module.configure(command)
        command.set_defaults(run=module.run)
    return parser


def _prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        stream = getattr(sys, name)
        if stream is None:
            # The caller has closed it, as some job runners do.
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            # A character that the terminal's encoding lacks is no reason to stop.
            stream.reconfigure(errors="replace")


def main(argv: Sequence[str] | None = None) -> int:
    _prepare_streams()
    parser = build_parser()
    args = parser.parse_args(argv)
    if "run" not in args:
        parser.print_help(sys.stderr)
        return BAD_INPUT
    try:
        code: int = args.run(args)
        sys.stdout.flush()
        return code
    except NimatronError as error:
        report(explain(error))
        return exit_code(error)
    except KeyboardInterrupt:
        print(file=sys.stderr)
        return INTERRUPTED
    except OSError as error:
        # Python flushes once more at exit, and would complain of output that cannot be written.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            report(str(error))
        return FAILED
    except MemoryError:
        report("out of memory")
        return FAILED

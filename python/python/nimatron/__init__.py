"""An exact engine for Nim and every impartial game.

>>> import nimatron
>>> nimatron.Position("nim 3 5 7").is_win()
True
"""

import os as _os
import sys as _sys

from nimatron._core import (
    BOTS,
    PRESETS,
    Analysis,
    BinaryTable,
    Bot,
    Budget,
    BudgetExceeded,
    Component,
    CustomGame,
    CycleError,
    Explanation,
    Game,
    GameRecord,
    Genus,
    Hint,
    IllegalMove,
    InvalidArgument,
    InvalidPosition,
    Judgement,
    LegalMoves,
    MatchResult,
    Move,
    NimatronError,
    Nimber,
    Position,
    Puzzle,
    Quotient,
    Review,
    Row,
    Ruleset,
    Sequence,
    Solver,
    Take,
    Values,
    __version__,
    best_moves,
    chomp,
    coin_game,
    count_lost,
    cram,
    dawsons_chess,
    dawsons_kayles,
    fibonacci,
    grundy,
    hackenbush,
    half,
    heap_game,
    heap_label,
    kayles,
    lasker,
    match,
    mock_turtles,
    moore,
    nim,
    node_kayles,
    octal,
    officers,
    puzzle,
    quotient,
    ruler,
    rulesets,
    sequence,
    squares,
    staircase,
    state_game,
    subtraction,
    take_and_break,
    tartan,
    tokens,
    turning,
    turtles,
    wythoff,
)

# protoc writes a gRPC client's stubs to nimatron/v1/, which this package would otherwise hide.
__path__ += [
    _os.path.abspath(_os.path.join(entry, "nimatron"))
    for entry in _sys.path
    if _os.path.isdir(_os.path.join(entry, "nimatron", "v1"))
]

# The parts written in Python load on first use: `typing` and `dataclasses` alone would take several
# times as long to import as the engine.
_LAZY = {
    "GameEvent": "_client.server",
    "Measurement": "_measure",
    "Mistake": "_measure",
    "RemoteGame": "_client.game",
    "Server": "_client.server",
    "ServerError": "_client.errors",
    "connect": "_client.server",
    "env": "_launch",
    "grundy_table": "_display.grundy_table",
    "measure": "_measure",
    "plot_grundy_table": "_display.grundy_table",
    "plot_outcomes": "_display.plot",
    "plot_sequence": "_display.plot",
    "to_networkx": "_display.graph",
    "widget": "_launch",
}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from nimatron._client.errors import ServerError
    from nimatron._client.game import RemoteGame
    from nimatron._client.server import GameEvent, Server, connect
    from nimatron._display.graph import to_networkx
    from nimatron._display.grundy_table import grundy_table, plot_grundy_table
    from nimatron._display.plot import plot_outcomes, plot_sequence
    from nimatron._launch import env, widget
    from nimatron._measure import Measurement, Mistake, measure
else:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'nimatron' has no attribute {name!r}")
        from importlib import import_module

        globals()[name] = getattr(import_module(f"nimatron.{_LAZY[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *_LAZY})


del TYPE_CHECKING

__all__ = [
    "BOTS",
    "PRESETS",
    "Analysis",
    "BinaryTable",
    "Bot",
    "Budget",
    "BudgetExceeded",
    "Component",
    "CustomGame",
    "CycleError",
    "Explanation",
    "Game",
    "GameEvent",
    "GameRecord",
    "Genus",
    "Hint",
    "IllegalMove",
    "InvalidArgument",
    "InvalidPosition",
    "Judgement",
    "LegalMoves",
    "MatchResult",
    "Measurement",
    "Mistake",
    "Move",
    "NimatronError",
    "Nimber",
    "Position",
    "Puzzle",
    "Quotient",
    "RemoteGame",
    "Review",
    "Row",
    "Ruleset",
    "Sequence",
    "Server",
    "ServerError",
    "Solver",
    "Take",
    "Values",
    "__version__",
    "best_moves",
    "chomp",
    "coin_game",
    "connect",
    "count_lost",
    "cram",
    "dawsons_chess",
    "dawsons_kayles",
    "env",
    "fibonacci",
    "grundy",
    "grundy_table",
    "hackenbush",
    "half",
    "heap_game",
    "heap_label",
    "kayles",
    "lasker",
    "match",
    "measure",
    "mock_turtles",
    "moore",
    "nim",
    "node_kayles",
    "octal",
    "officers",
    "plot_grundy_table",
    "plot_outcomes",
    "plot_sequence",
    "puzzle",
    "quotient",
    "ruler",
    "rulesets",
    "sequence",
    "squares",
    "staircase",
    "state_game",
    "subtraction",
    "take_and_break",
    "tartan",
    "to_networkx",
    "tokens",
    "turning",
    "turtles",
    "widget",
    "wythoff",
]

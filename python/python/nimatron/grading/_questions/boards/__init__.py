"""All that the grader keeps for each board kind: the variables of a call, and the forms of an answer."""

from __future__ import annotations

from nimatron._core import Position

from ..answers import Convention
from ..own_states import OwnStates
from .cells import Bar, CoinGrid, Grid
from .coins import Coins
from .graphs import Graph, GroundedGraph, Tokens
from .heaps import Heaps, LimitedHeap

CONVENTIONS: dict[str, type[Convention]] = {
    "heaps": Heaps,
    "states": OwnStates,
    "limited-heap": LimitedHeap,
    "coins": Coins,
    "bar": Bar,
    "grid": Grid,
    "coin-grid": CoinGrid,
    "graph": Graph,
    "grounded-graph": GroundedGraph,
    "tokens": Tokens,
}
"""By the engine's name for each board kind."""


def convention_for(position: Position) -> type[Convention]:
    """The convention of the board that the position's game is played on."""
    return CONVENTIONS[position.components[0].board_kind]

"""A small game as a networkx graph."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nimatron._core import Budget, Position
from nimatron._shared.extras import require
from nimatron._shared.walk import MAX_MOVES, walk

if TYPE_CHECKING:
    import networkx as nx


def to_networkx(
    position: Position | str, *, max_moves: int = MAX_MOVES, budget: Budget | None = None
) -> nx.DiGraph[Position]:
    """The graph of every position that play can reach. Needs networkx.

    A node is a `Position`, with `is_win` and, in normal play, `grundy`. An edge has the `move` in
    words and whether it is `winning`. Attributes are plain values, so networkx can write the graph to
    a file. A game of more than `max_moves` moves in all raises `BudgetExceeded`.
    """
    require("networkx")
    import networkx as nx

    steps = list(walk(Position(position), max_moves))
    graph: nx.DiGraph[Position] = nx.DiGraph()
    for node, _ in steps:
        graph.add_node(node, is_win=node.is_win(budget=budget))
        if not node.misere:
            graph.nodes[node]["grundy"] = node.grundy(budget=budget)
    for node, options in steps:
        for move, option in options:
            graph.add_edge(node, option, move=node.describe(move), winning=not graph.nodes[option]["is_win"])
    return graph

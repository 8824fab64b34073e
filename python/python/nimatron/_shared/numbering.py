"""A networkx graph as the lists of numbered vertices that the games on graphs take."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from numbers import Integral
from typing import TYPE_CHECKING, Any

from nimatron._core import InvalidPosition
from nimatron._shared.words import clip

if TYPE_CHECKING:
    import networkx as nx

Pairs = list[tuple[int, int]]


def edges_and_vertices(graph: nx.Graph[Any]) -> list[tuple[int, int] | int]:
    numbers = _numbers(graph, directed=False)
    return [*_pairs(graph, numbers), *numbers.values()]


def grounded_edges(graph: nx.Graph[Any], ground: Hashable | None) -> Pairs:
    """The edges, once the ground has swapped its number with whichever node has 0."""
    numbers = _numbers(graph, directed=False)
    if not numbers:
        return []
    lowest = numbers[_node(graph, 0 if ground is None else ground, "the ground; name one with ground=")]
    return _pairs(graph, {node: {lowest: 0, 0: lowest}.get(n, n) for node, n in numbers.items()})


def arcs_and_tokens(graph: nx.Graph[Any], nodes: Any) -> tuple[Pairs, list[int]]:
    """`nodes` is one node, which may itself be a tuple, or a list of them."""
    numbers = _numbers(graph, directed=True)
    if nodes in graph or isinstance(nodes, str) or not isinstance(nodes, Iterable):
        nodes = [nodes]
    return _pairs(graph, numbers), [numbers[_node(graph, node, "under a token")] for node in nodes]


def _numbers(graph: nx.Graph[Any], directed: bool) -> dict[Hashable, int]:
    if graph.is_directed() != directed:
        raise InvalidPosition(f"this game is played on {'a directed' if directed else 'an undirected'} graph")
    is_numbered = all(isinstance(node, Integral) and int(node) >= 0 for node in graph)
    return {node: int(node) if is_numbered else n for n, node in enumerate(graph)}


def _node(graph: nx.Graph[Any], node: Hashable, role: str) -> Hashable:
    if node not in graph:
        raise InvalidPosition(f"the graph has no node {clip(repr(node), 60)} to be {role}")
    return node


def _pairs(graph: nx.Graph[Any], numbers: dict[Hashable, int]) -> Pairs:
    return [(numbers[a], numbers[b]) for a, b in graph.edges()]

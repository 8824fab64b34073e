"""Games on graphs, from networkx."""

import pickle

import networkx as nx
import pytest

import nimatron
from nimatron import Move, Position, hackenbush, node_kayles, tokens


def test_a_graph_keeps_its_whole_numbers_and_its_lone_nodes():
    graph = nx.Graph([(5, 2), (2, 9)])
    graph.add_node(7)
    assert node_kayles(graph, misere=True) == Position("misere node-kayles 2-5 2-9 7")
    assert node_kayles(nx.Graph()).is_over()


def test_other_nodes_are_numbered_in_order_and_the_ground_becomes_0():
    assert node_kayles(nx.grid_2d_graph(2, 2)) == Position("node-kayles 0-1 0-2 1-3 2-3")
    tree = nx.MultiGraph([("leaf", "trunk"), ("trunk", "soil"), ("trunk", "soil"), ("leaf", "leaf")])
    assert hackenbush(tree, ground="soil") == Position("hackenbush 0-1 0-1 1-2 2-2")


def test_tokens_on_the_graph_of_a_game_play_that_game():
    start = Position("kayles 4 3")
    assert tokens(nimatron.to_networkx(start), [start]).grundy() == start.grundy()


def test_a_lone_token_may_stand_on_a_node_that_is_a_tuple():
    graph = nx.DiGraph([((1, 1), (0, 1)), ((0, 1), (0, 0))])
    assert tokens(graph, (0, 1)) == tokens(graph, [(0, 1)]) == Position("tokens(0>1,1>2) 1")


@pytest.mark.parametrize(
    ("game", "graph", "keywords", "cause"),
    [
        (node_kayles, nx.DiGraph([(0, 1)]), {}, "an undirected graph"),
        (node_kayles, nx.Graph([(0, 0)]), {}, "0-0 is a loop"),
        (hackenbush, nx.Graph([("a", "b")]), {}, "name one with ground="),
        (hackenbush, nx.Graph([(0, 1), (2, 3)]), {}, "2-3 does not reach the ground"),
        (hackenbush, [(0, 1)], {"ground": 1}, "the ground is vertex 0"),
        (tokens, nx.Graph([(0, 1)]), {"vertices": [0]}, "a directed graph"),
        (tokens, nx.DiGraph([(0, 1)]), {"vertices": [4]}, "no node 4"),
        (tokens, nx.DiGraph([(0, 1)]), {"vertices": [[0]]}, r"no node \[0\]"),
        (tokens, nx.DiGraph([(0, 1), (1, 0)]), {"vertices": [0]}, "cycle 0>1>0"),
    ],
)
def test_a_graph_that_does_not_suit_the_game_is_refused_with_its_cause(game, graph, keywords, cause):
    with pytest.raises(nimatron.InvalidPosition, match=cause):
        game(graph, **keywords)


@pytest.mark.parametrize(
    ("notation", "move", "after"),
    [
        ("node-kayles 0-1 1-2 2-3", Move(vertex=0), "node-kayles 2-3"),
        ("hackenbush 0-1 0-1 1-2", Move(edge=(1, 0, 1)), "hackenbush 0-1 1-2"),
        ("nim 1 + tokens(2>1) 2 2", Move(slide=(1, 1), component=1), "nim 1 + tokens(2>1) 2 1"),
    ],
)
def test_a_move_on_a_graph_plays_pastes_back_and_pickles(notation, move, after):
    assert Position(notation).play(move) == Position(after)
    assert eval(repr(move)) == pickle.loads(pickle.dumps(move)) == move
    assert Position(notation).components[-1] != Position(after).components[-1]

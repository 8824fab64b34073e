"""The protocol learns each ruleset from the engine."""

import pytest
from google.rpc.error_details_pb2 import ErrorInfo
from grpc import RpcError
from grpc_status import rpc_status

import nimatron
from tests.server.client import refused, take


@pytest.fixture
def client(serve):
    return serve().connect()


def test_every_ruleset_is_taken_by_its_notation_and_names_its_board(client):
    listed = client.ListRulesets().rulesets
    assert [ruleset.name for ruleset in listed] == [ruleset.name for ruleset in nimatron.rulesets()]
    for ruleset, known in zip(listed, nimatron.rulesets(), strict=True):
        analysis = client.Analyse(notation=ruleset.example).analysis
        (component,) = analysis.position.components
        board = (
            component.DESCRIPTOR.fields_by_name["board_kind"]
            .enum_type.values_by_number[component.board_kind]
            .name
        )
        assert (board, ruleset.board_kind) == (
            "BOARD_KIND_" + known.board_kind.upper().replace("-", "_"),
            component.board_kind,
        )
        component.rules.notation = known.example.components[0].rules
        assert client.Analyse(position=analysis.position).analysis.notation == ruleset.example
    assert client.GetSequence(rules={"notation": "Octal(.77)"}, upto=5).values == [0, 1, 2, 3, 1, 4]
    with refused("INVALID_ARGUMENT", "INVALID_POSITION"):
        client.Analyse(position={"components": [{"rules": {"notation": "nim 3"}, "heaps": [3]}]})


def test_a_position_is_drawn_as_the_notebook_draws_it_even_without_analysis(serve):
    client = serve("--no-analysis").connect()
    for ruleset in nimatron.rulesets():
        assert client.DrawPosition(notation=str(ruleset.example)).svg == ruleset.example._repr_svg_()
    plain, marked = (client.DrawPosition(notation="nim 3 2", move=move) for move in (None, take(0, 2)))
    assert plain.text == marked.text == "  A  3  | | |\n  B  2  | |"
    assert plain.svg != marked.svg
    with refused("INVALID_ARGUMENT", "ILLEGAL_MOVE"):
        client.DrawPosition(notation="nim 3 2", move=take(0, 4))


@pytest.mark.parametrize(
    ("request_", "metadata"),
    [
        ({"notation": "nim 3 x"}, {"fault": "unreadable", "column": "7"}),
        ({"notation": "nim 3 5", "move": take(2, 1)}, {"fault": "no-such-place", "index": "2", "count": "2"}),
        ({"notation": "wythoff 9000000000 7 + nim 1"}, {"resource": "work", "limit": "100000000"}),
    ],
)
def test_an_error_carries_the_engines_figures(client, request_, metadata):
    with pytest.raises(RpcError) as caught:
        client.Analyse(**request_)
    info = ErrorInfo()
    rpc_status.from_call(caught.value).details[0].Unpack(info)
    assert dict(info.metadata) == metadata


@pytest.mark.parametrize("ending", ["normal", "misere"])
def test_every_ruleset_is_played_to_its_end_and_reviewed(client, ending):
    for ruleset in client.ListRulesets().rulesets:
        new = client.NewGame(notation=f"{ending} {ruleset.example}", players=["PLAYER_HUMAN", "PLAYER_EASY"])
        game = new.game
        while not game.HasField("winner"):
            move = client.ListLegalMoves(position=game.position).moves[-1]
            game = client.MakeMove(game_id=game.id, seat_token=new.seat_tokens[0], move=move).game
        assert nimatron.Position(game.notation).is_over()
        assert len(client.ReviewGame(game_id=game.id).entries) == game.revision - 1


def test_a_short_text_for_a_huge_board_is_refused_before_it_is_built(client):
    for notation in ("cram 4000x4000", " + ".join(["chomp 9000x2"] * 2)):
        with refused("RESOURCE_EXHAUSTED", "LIMIT_EXCEEDED"):
            client.Analyse(notation=notation)


@pytest.mark.parametrize(
    "move",
    [
        {"vertex": -1},
        {"edge": {"ends": [1]}},
        {"vertex": 1, "slide": {}},
        {"cells": [{}], "flips": [0]},
        {"vertex": 0},
    ],
)
def test_a_malformed_move_on_another_board_is_illegal(client, move):
    with refused("INVALID_ARGUMENT", "ILLEGAL_MOVE"):
        client.Analyse(notation="hackenbush 0-1", move=move)

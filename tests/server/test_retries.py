"""A repeated request_id replays the first answer."""

import uuid

import pytest

from tests.server.client import Table, refused, take


def fresh():
    return str(uuid.uuid4())


def test_a_retried_new_game_gives_the_first_answer_and_tokens(client):
    request = {"notation": "nim 9 12", "players": ["PLAYER_EASY", "PLAYER_HUMAN"], "request_id": fresh()}
    first = client.NewGame(**request)
    Table(client, first).act("Resign")
    assert client.NewGame(**request) == first
    with refused("INVALID_ARGUMENT", "REQUEST_ID_REUSED"):
        client.NewGame(**request, label="another request")


def test_twin_requests_at_once_create_one_game(client):
    label = fresh()
    calls = [client.begin("NewGame", notation="nim 3", label=label, request_id=label) for _ in range(16)]
    assert all(call.result() == calls[0].result() for call in calls)
    assert len(client.ListGames(label=label).games) == 1


def test_a_retried_move_is_replayed_before_its_revision_is_checked(client):
    table = client.table("nim 50 50", players=["PLAYER_HUMAN", "PLAYER_PERFECT"])
    first = table.take(request_id="m1", expected_revision=1)
    latest = table.take(request_id="m2")
    assert table.take(request_id="m1", expected_revision=1) == first
    with refused("INVALID_ARGUMENT", "REQUEST_ID_REUSED"):
        table.take(0, 2, request_id="m1", expected_revision=1)
    with refused("INVALID_ARGUMENT", "REQUEST_ID_REUSED"):
        table.act("Resign", request_id="m2")
    assert table.get() == latest


def test_a_refused_request_does_not_use_up_its_id(client):
    table = client.table()
    with refused("INVALID_ARGUMENT", "ILLEGAL_MOVE"):
        table.take(0, 99, request_id="m1")
    assert table.take(request_id="m1").revision == 2


def test_a_retry_does_not_bring_a_deleted_game_back(client):
    request_id = fresh()
    client.table(request_id=request_id).delete()
    with refused("NOT_FOUND", "GAME_NOT_FOUND"):
        client.table(request_id=request_id)


@pytest.mark.parametrize("elsewhere", ["after a kill", "on another server"])
def test_every_changing_call_replays(serve, database, elsewhere):
    server = serve(database=database)
    answers = []

    def call(name, **fields):
        fields["request_id"] = fresh()
        answers.append((name, fields, getattr(server.client, name)(**fields)))
        return answers[-1][-1]

    table = Table(server.client, call("NewGame", notation="nim 9", allow_undo=True))
    call("MakeMove", **table.seat(0), move=take(0, 1), expected_revision=1)
    call("UndoMove", **table.seat(0), expected_revision=2)
    call("Resign", **table.seat(0), expected_revision=3)
    call("Rematch", **table.seat(1))
    doomed = server.client.table()
    call("DeleteGame", game_id=doomed.id, owner_token=doomed.owner_token)

    if elsewhere == "after a kill":
        server.restart()
    else:
        server = serve(database=database)
    for name, fields, answer in answers:
        assert getattr(server.client, name)(**fields) == answer
    assert [game.revision for game in server.client.ListGames().games] == [1, 5]

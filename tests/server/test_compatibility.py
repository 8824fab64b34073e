"""What was released stays: the protocol, and the stored formats.

At each release, renew the protocol's baseline:

    buf build proto --exclude-source-info -o tests/server/baseline/nimatron.binpb

The fixtures of a released format are never renewed. `record_fixtures.py` makes those of a new one.
"""

import json
import shutil
import subprocess

import pytest
from google.protobuf.json_format import MessageToDict, ParseDict

from tests.server.client import ENUM, PATIENCE, ROOT, refused, request_type, take
from tests.server.postgres import execute

HERE = ROOT / "tests/server"


@pytest.mark.parametrize(
    "check",
    [
        ["lint"],
        ["format", "--diff", "--exit-code"],
        ["breaking", "--against", HERE / "baseline/nimatron.binpb"],
    ],
    ids=lambda check: check[0],
)
def test_the_protocol_passes_buf(program, check):
    result = subprocess.run([program("buf"), *check], cwd=ROOT / "proto", capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def answer(client, method, request):
    message = ParseDict(request, request_type(method)())
    reply = client.stub(method)(message, metadata=client.metadata, timeout=PATIENCE)
    return [MessageToDict(message) for message in (reply if method == "WatchGame" else [reply])]


def assert_holds(actual, recorded):
    """A later server may add fields, but must give every recorded one."""
    if isinstance(recorded, dict):
        for name, value in recorded.items():
            assert_holds(actual[name], value)
    elif isinstance(recorded, list):
        for pair in zip(actual, recorded, strict=True):
            assert_holds(*pair)
    else:
        assert actual == recorded


def restore(folder, database):
    """Fills an empty database from a fixture. Returns its facts, and the calls that it answered."""
    kind, _, path = database.partition(":")
    if kind == "sqlite":
        shutil.copy(folder / "games.sqlite", path)
    else:
        execute(database, (folder / "postgres.sql").read_text())
    facts, *calls = map(json.loads, (folder / f"{kind}-calls.jsonl").read_text().splitlines())
    return facts, calls


def assert_opens_whole(server, facts, calls):
    client = server.connect(key=facts["key"])
    for method, request, replies in calls:
        assert_holds(answer(client, method, request), replies)
    with refused("NOT_FOUND", "GAME_NOT_FOUND"):
        client.GetGame(game_id=facts["deleted"])
    before = client.GetGame(game_id=facts["seat"]["game_id"]).game
    assert client.MakeMove(**facts["seat"], move=take(3, 1)).game.revision == before.revision + 2
    assert client.UndoMove(**facts["seat"]).game.notation == before.notation
    if "invitation" in facts:
        assert server.client.JoinGame(invitation=facts["invitation"]).game.status == ENUM.GAME_STATUS_ACTIVE
        assert server.client.GetGame(**facts["spectator"]).game.rematch_offered_by == 1


@pytest.mark.parametrize("folder", sorted(HERE.glob("fixtures/format-*")), ids=lambda folder: folder.name)
def test_a_database_of_a_released_format_opens_whole(serve, database, folder):
    facts, calls = restore(folder, database)
    server = serve("--api-keys", facts["entry"], "--keep-events-seconds", 10**9, database=database)
    assert_opens_whole(server, facts, calls)

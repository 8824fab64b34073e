"""Records the fixtures of a new stored format: a database of each kind, and the answers that it gave.

    python -m tests.server.record_fixtures tests/server/fixtures/format-N

The key and tokens in them open nothing else.
"""

import json
import shutil
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from google.protobuf.json_format import MessageToDict

from tests.server.client import WITH_A_FRIEND, take
from tests.server.postgres import Postgres, dump
from tests.server.process import ANY_PORT, Server, new_key
from tests.server.test_compatibility import answer

CHANGES = {"NewGame", "JoinGame", "CancelGame", "MakeMove", "UndoMove", "Resign", "Rematch"}


def play_with_guests(repeatable):
    """Stores open seats, a clock, an offer and a record. Returns the secrets that are still to be used."""
    options = {"notation": "cram 2x3", "players": WITH_A_FRIEND, "token_access": True}
    clock = {"initial": "300s", "increment": "2s"}
    hosted = repeatable(
        "NewGame", **options, player_ids=["host", ""], clock=clock, advice="ADVICE_AFTER_GAME"
    )
    game_id = hosted["game"]["id"]
    joined = repeatable("JoinGame", invitation=hosted["invitations"][1], player_id="guest")
    host, guest = (
        {"game_id": game_id, "seat_token": t} for t in (hosted["seatTokens"][0], joined["seatToken"])
    )
    repeatable("MakeMove", **host, move_text="A1 B1")
    # A clock that was left running would end the game once the fixture is opened.
    repeatable("Resign", **guest)
    repeatable("Rematch", **guest)
    record = repeatable("GetRecord", game_id=game_id)["record"]
    repeatable("WatchGame", game_id=repeatable("NewGame", record=record)["game"]["id"], after_revision=0)

    called_off = repeatable("NewGame", **options)
    repeatable("CancelGame", game_id=called_off["game"]["id"], token=called_off["ownerToken"])
    waiting = repeatable("NewGame", **options, open_to_anyone=True)
    repeatable("ListGames", open_to_anyone=True)
    repeatable("ListGames", player_id="guest")
    spectator = {"game_id": game_id, "token": hosted["spectatorToken"]}
    return {"invitation": waiting["invitations"][1], "spectator": spectator}


def play(client):
    """Stores every kind of event and every ruleset. Returns some facts, and the calls that repeat."""
    calls = []

    def repeatable(method, **request):
        if method in CHANGES:
            request["request_id"] = f"a request with the number {len(calls)}"
        replies = answer(client, method, request)
        for reply in replies:
            reply.pop("serverTime", None)
        calls.append([method, request, replies])
        return replies[-1]

    def seat_0(**options):
        created = repeatable("NewGame", **options)
        return {"game_id": created["game"]["id"], "seat_token": created["seatTokens"][0]}

    players = ["PLAYER_HUMAN", "PLAYER_GREEDY"]
    seat = seat_0(notation="misere nim 9 9 9 9", players=players, allow_undo=True, label="Zoë", seed=1)
    repeatable("MakeMove", **seat, move=take(0, 2), expected_revision=1)
    repeatable("UndoMove", **seat)
    repeatable("MakeMove", **seat, move=take(1, 3))
    repeatable("ListMoves", game_id=seat["game_id"])

    resigned = seat_0(notation=f"nim {2**63 - 1}", first="FIRST_SEAT_1")
    repeatable("Resign", **resigned)
    repeatable("Rematch", **resigned)
    repeatable("WatchGame", game_id=resigned["game_id"], after_revision=0, await_rematch=True)
    repeatable(
        "WatchGame", game_id=seat_0(notation="nim 1", move_time_limit="0.001s")["game_id"], after_revision=0
    )

    for ruleset in client.ListRulesets().rulesets:
        table = client.table(ruleset.example)
        move = MessageToDict(client.ListLegalMoves(notation=ruleset.example).moves[-1])
        answer(client, "MakeMove", {**table.seat(), "move": move})
    guests = play_with_guests(repeatable)
    client.table("kayles 2 + turtles H", players=["PLAYER_PERFECT"] * 2)
    deleted = client.table()
    deleted.delete()
    repeatable("ListGames")
    repeatable("ListGames", label="Zoë", status="GAME_STATUS_ACTIVE")
    repeatable("ListEvents", page_size=1000)
    return {"seat": seat, "deleted": deleted.id, **guests}, calls


def record(database, scratch, calls_path):
    key, entry = new_key("fixture")
    with closing(
        Server(["--listen", ANY_PORT, "--database", database, "--api-keys", entry], scratch)
    ) as server:
        facts, calls = play(server.connect(key=key))
        server.stop()
    lines = [{"key": key, "entry": entry, **facts}, *calls]
    calls_path.write_text("".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines))


def main(folder):
    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch, closing(Postgres()) as cluster:
        record(f"sqlite:{scratch}/games.db", scratch, folder / "sqlite-calls.jsonl")
        shutil.copy(f"{scratch}/games.db", folder / "games.sqlite")
        url = cluster.new_database()
        record(url, scratch, folder / "postgres-calls.jsonl")
        (folder / "postgres.sql").write_text(dump(url))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

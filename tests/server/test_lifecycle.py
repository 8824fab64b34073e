"""Starting, refusing to start, reporting and stopping."""

import json
import re
import signal
import sqlite3
from contextlib import closing

import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from tests.server.client import PATIENCE, eventually, refused
from tests.server.process import ANY_PORT, refusal, run
from tests.server.test_limits import ENDLESS, UNLIMITED

pytestmark = pytest.mark.usefixtures("binary")


def test_with_no_configuration_games_go_to_a_file_that_is_named(launch, tmp_path):
    server = launch(env={"NIMATRON_LISTEN": ANY_PORT})
    assert f"SQLite file {tmp_path / 'nimatron.db'}" in server.greeting
    table = server.client.table()
    table.take()
    server.restart()
    assert server.client.GetGame(game_id=table.id).game == table.game


def test_every_flag_is_also_a_variable():
    text = run("--help").stdout
    flags = set(re.findall(r"^ +--([a-z-]+)", text, re.MULTILINE))
    assert {flag.upper().replace("-", "_") for flag in flags} == set(re.findall(r"env: NIMATRON_(\w+)", text))
    assert "[default: 127.0.0.1:50051]" in text


def test_reflection_lists_the_services(analyst):
    services = set(ProtoReflectionDescriptorDatabase(analyst.channel).get_services())
    assert services >= {"nimatron.v1.GameService", "nimatron.v1.AnalysisService", "grpc.health.v1.Health"}


def test_a_wrong_setting_is_explained(serve, tmp_path):
    assert "--listen" in run("--listen", serve().address, "--database", "memory").stderr
    assert "sqlite:PATH" in refusal("games.db")
    assert "secret" not in refusal("mysql://user:secret@localhost/games")
    assert str(tmp_path / "absent") in refusal(f"sqlite:{tmp_path}/absent/games.db")
    assert "https://app.example.com" in refusal("memory", "--cors-origins", "app.example.com")


def with_sql(statement):
    def spoil(path):
        with closing(sqlite3.connect(path)) as connection, connection:
            connection.executescript(statement)

    return spoil


def overwrite_a_page(path):
    with open(path, "r+b") as file:
        file.seek(3 * 4096)
        file.write(b"\xff" * 4096)


@pytest.mark.parametrize(
    ("spoil", "saying"),
    [
        (with_sql("UPDATE nimatron_format SET version = version + 1"), "newer server"),
        (with_sql("DROP TABLE nimatron_events"), "damaged"),
        (with_sql("DROP TABLE nimatron_format"), "not a Nimatron database"),
        (overwrite_a_page, "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:10000]), "damaged"),
        (lambda path: path.write_text("a shopping list\n" * 99), "not a Nimatron database"),
    ],
)
def test_a_newer_or_damaged_file_is_refused_untouched(serve, tmp_path, spoil, saying):
    path = tmp_path / "games.db"
    server = serve(database=f"sqlite:{path}")
    server.client.table().take()
    assert server.stop() == 0
    spoil(path)
    before = path.read_bytes()
    assert saying in refusal(f"sqlite:{path}")
    assert path.read_bytes() == before


def test_one_unreadable_game_does_not_stop_the_others(serve, tmp_path):
    client = serve(database=f"sqlite:{tmp_path / 'games.db'}").client
    damaged, sound = client.table(), client.table()
    with_sql(f"UPDATE nimatron_events SET state = x'ff' WHERE game_id = '{damaged.id}'")(
        tmp_path / "games.db"
    )
    with refused("DATA_LOSS", "GAME_DAMAGED"):
        damaged.take()
    assert sound.take().revision == 2


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_open_streams_without_waiting_for_the_deadline(serve, stop):
    server = serve("--drain-seconds", 3600)
    stream = server.client.table().watch(after_revision=1)
    health = health_pb2_grpc.HealthStub(server.client.channel).Watch(health_pb2.HealthCheckRequest())
    assert next(health).status == health_pb2.HealthCheckResponse.SERVING

    server.process.send_signal(stop)
    with refused("UNAVAILABLE", "SHUTTING_DOWN", "after_revision"):
        next(stream)
    assert [reply.status for reply in health] == [health_pb2.HealthCheckResponse.NOT_SERVING]
    assert server.process.wait(PATIENCE) == 0


def test_a_call_in_flight_finishes_during_the_drain(serve):
    server = serve("--drain-seconds", 3600, "--max-work", 5_000_000)
    call = server.client.begin("Analyse", notation=ENDLESS)
    eventually(lambda: server.metric("engine_jobs") or call.done())
    assert server.stop() == 0
    with refused("RESOURCE_EXHAUSTED", "BUDGET_EXCEEDED"):
        call.result()


def test_the_drain_ends_at_its_deadline(serve):
    server = serve("--drain-seconds", 1, *UNLIMITED)
    call = server.client.begin("Analyse", notation=ENDLESS)
    eventually(lambda: server.metric("engine_jobs"))
    assert server.stop() == 0
    assert call.code().name == "UNAVAILABLE"
    assert "--drain-seconds" in server.log()


def test_calls_are_counted_and_logged_as_json(serve):
    server = serve("--log-format", "json", "--log-level", "debug")
    table = server.client.table()
    table.take()
    with refused("FAILED_PRECONDITION", "OUT_OF_TURN"):
        table.take(seat=0)

    assert server.metric('calls_total{method="MakeMove",code="OK"}') == 1
    assert server.metric('calls_total{method="MakeMove",code="FAILED_PRECONDITION"}') == 1
    assert server.metric('call_seconds_count{method="MakeMove"}') == 2
    lines = [json.loads(line) for line in server.log().splitlines()]
    moves = [(line["code"], line.get("reason")) for line in lines if line.get("method") == "MakeMove"]
    assert moves == [("OK", None), ("FAILED_PRECONDITION", "OUT_OF_TURN")]

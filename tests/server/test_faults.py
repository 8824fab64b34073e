"""Faults under concurrent play with retries. `crowd_on` ends with the audit."""

import resource
from contextlib import closing

import pytest

from tests.server.client import eventually, take
from tests.server.crowd import crowd_on
from tests.server.postgres import Postgres
from tests.server.process import run

needs_prlimit = pytest.mark.skipif(
    not hasattr(resource, "prlimit"), reason="only Linux limits a running process"
)


def test_kill_9_loses_and_doubles_no_move(serve, database):
    server = serve(database=database)
    with crowd_on(server) as crowd:
        for _ in range(4):
            server.restart()
            crowd.wait_for_moves()
    assert crowd.failures["UNAVAILABLE"]


def test_a_rolling_restart_loses_and_doubles_no_move(serve, postgres):
    url = postgres.new_database()
    replicas = serve(database=url), serve(database=url)
    with crowd_on(*replicas) as crowd:
        for replica in replicas:
            assert replica.stop() == 0
            crowd.wait_for_moves()
            replica.start()


@pytest.mark.usefixtures("postgres")
def test_a_postgres_crash_loses_and_doubles_no_move(serve):
    with closing(Postgres()) as cluster:
        url = cluster.new_database()
        first, second = serve(database=url), serve(database=url)
        with crowd_on(first, second) as crowd:
            cluster.crash()
            eventually(lambda: not first.client.serving())
            assert first.metric("ready") == 0
            assert run("--listen", first.address, "health").returncode == 1
            assert first.client.serving("liveness")
            assert first.client.Analyse(notation="nim 3").analysis.grundy == 3
            cluster.start()
            eventually(first.client.serving)
    assert crowd.failures["UNAVAILABLE"]


@needs_prlimit
def test_a_server_that_runs_out_of_open_files_says_so_and_recovers(serve):
    server = serve()
    table = server.client.table()
    _, most = resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE)
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (3, most))
    latecomer = server.connect().begin("GetGame", game_id=table.id)
    eventually(lambda: "cannot accept a connection" in server.log())
    table.take()
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (most, most))
    assert latecomer.result().game == table.game


@needs_prlimit
@pytest.mark.parametrize("then_killed", [False, True])
def test_a_full_disk_loses_and_doubles_no_move(serve, tmp_path, then_killed):
    server = serve(database=f"sqlite:{tmp_path / 'games.db'}")

    def limit_files(size):
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    with crowd_on(server) as crowd:
        # The limit falls inside a page, so the last write is torn.
        limit_files((tmp_path / "games.db-wal").stat().st_size + 50_001)
        eventually(lambda: crowd.failures["UNAVAILABLE"])
        limit_files(0)
        eventually(lambda: not server.client.serving())
        assert crowd.tables[0].get().revision > 1
        if then_killed:
            server.restart()
        else:
            limit_files(resource.RLIM_INFINITY)
        eventually(server.client.serving)


def test_callers_that_cancel_mid_move_lose_and_double_no_move(serve, database):
    with crowd_on(serve(database=database), impatient=True) as crowd:
        crowd.wait_for_moves(40)
    assert crowd.failures["CANCELLED"]


@pytest.mark.parametrize(("checked", "loss"), [(True, "ABORTED"), (False, "FAILED_PRECONDITION")])
def test_of_16_clients_racing_for_a_move_exactly_one_wins(serve, database, checked, loss):
    servers = serve(database=database), serve(database=database)
    racers = [server.connect() for server in servers * 8]
    table = racers[0].table("nim 1000")
    streams = [table.watch(racer, after_revision=1) for racer in racers[:2]]
    winners = []
    for revision in range(1, 11):
        fields = {**table.seat((revision - 1) % 2), "expected_revision": revision if checked else 0}
        calls = [racer.begin("MakeMove", **fields, move=take(0, n + 1)) for n, racer in enumerate(racers)]
        assert sorted(call.code().name for call in calls) == [loss] * 15 + ["OK"]
        winners += [call.result().game for call in calls if not call.exception()]
    for stream in streams:
        assert [next(stream).game for _ in winners] == winners

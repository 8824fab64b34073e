"""WatchGame, on every store."""

from datetime import timedelta

import psutil

from tests.server.client import ENUM, eventually, refused


def revisions(stream):
    return [reply.game.revision for reply in stream]


def test_a_watcher_gets_a_snapshot_and_then_every_event_until_the_end(client):
    table = client.table("nim 9", allow_undo=True)
    seen = [table.take()]
    stream = table.watch()
    seen += [table.take(), table.act("UndoMove", seat=1), table.take(0, 8)]
    assert [reply.game for reply in stream] == seen


def test_a_bots_reply_is_an_event_of_its_own(client):
    table = client.table("nim 1 1", players=["PLAYER_HUMAN", "PLAYER_GREEDY"])
    stream = table.watch()
    table.take()
    assert [reply.game.notation for reply in stream] == ["nim 1 1", "nim 0 1", "nim 0 0"]


def test_a_watcher_resumes_after_any_revision(client):
    table = client.table("nim 400", players=["PLAYER_HUMAN", "PLAYER_HUMAN"])
    for _ in range(299):
        table.take()
    streams = {after: table.watch(after_revision=after) for after in [0, 1, 150, 299, 300]}
    table.act("Resign")
    for after, stream in streams.items():
        assert revisions(stream) == list(range(after + 1, 302))
    assert revisions(table.watch(after_revision=301)) == []
    assert revisions(table.watch()) == [301]
    for after in [-1, 302]:
        with refused("INVALID_ARGUMENT", "INVALID_ARGUMENT", "0 to 301"):
            next(table.watch(after_revision=after))


def test_a_watcher_may_wait_for_the_rematch(client):
    table = client.table()
    table.act("Resign")
    stream = table.watch(after_revision=2, await_rematch=True)
    rematch = table.act("Rematch", seat=1)
    assert [(reply.game.event, reply.game.next_game_id) for reply in stream] == [
        (ENUM.EVENT_REMATCHED, rematch.id)
    ]


def test_a_watcher_sees_a_loss_on_time_with_nobody_calling(client):
    stream = client.table(move_time_limit=timedelta(milliseconds=100)).watch(after_revision=0)
    assert [reply.game.event for reply in stream] == [ENUM.EVENT_CREATED, ENUM.EVENT_TIMED_OUT]


def test_deleting_a_game_ends_its_watches(client):
    table = client.table()
    stream = table.watch(after_revision=1)
    table.delete()
    with refused("NOT_FOUND", "GAME_NOT_FOUND"):
        next(stream)


def test_watchers_that_do_not_read_hold_up_nothing_and_queue_nothing(serve, tmp_path):
    server = serve(database=f"sqlite:{tmp_path / 'games.db'}")
    table = server.client.table("nim " + f"{10**18} " * 1000)
    slow = server.connect(options=[("grpc.http2.bdp_probe", 0)])
    streams = [table.watch(slow) for _ in range(40)]
    memory = psutil.Process(server.process.pid).memory_info
    before = memory().rss
    for _ in range(200):
        table.take()
    table.act("Resign")

    owed = len(streams) * 200 * table.game.ByteSize()
    assert memory().rss - before < owed / 4
    assert revisions(table.watch(after_revision=0)) == revisions(streams[0]) == list(range(1, 203))


def test_watchers_are_limited_and_a_place_is_freed_when_one_leaves(serve):
    server = serve("--max-watchers", 2)
    table = server.client.table()
    first, _second = table.watch(), table.watch()
    with refused("RESOURCE_EXHAUSTED", "LIMIT_EXCEEDED", "--max-watchers"):
        next(table.watch())
    first.cancel()
    eventually(lambda: server.metric("watchers") == 1)
    assert next(table.watch()).game == table.game

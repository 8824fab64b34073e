"""Players and watchers who keep going through faults, and the audit of what they saw."""

import itertools
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import grpc

from tests.server.client import PATIENCE, eventually, take

START = 10**9


class Crowd:
    """Six games, each with a player and two watchers. Every call goes to a server picked at random."""

    def __init__(self, servers, impatient):
        self.servers, self.impatient = servers, impatient
        self.tables = [servers[0].client.table(f"nim {START}") for _ in range(6)]
        self.acknowledged = {table.id: [table.game] for table in self.tables}
        self.failures = Counter()
        self.finishing = threading.Event()
        self.threads = []

    def persist(self, attempt):
        """Tries until it works, as an app should when a server is away."""
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                return attempt(random.choice(self.servers).client)
            except grpc.RpcError as error:
                if error.code().name != "UNAVAILABLE" or time.monotonic() > deadline:
                    raise
                self.failures["UNAVAILABLE"] += 1
                time.sleep(0.02)

    def send(self, name, fields):
        if self.impatient:
            call = random.choice(self.servers).client.begin(name, **fields)
            time.sleep(random.uniform(0, 0.003))
            self.failures["CANCELLED"] += call.cancel()
        return self.persist(lambda client: getattr(client, name)(**fields).game)

    def play(self, table):
        # With no expected_revision, the request id alone stands between a retry and a double move.
        for ply in itertools.count():
            fields = {**table.seat(ply % 2), "request_id": f"move {ply}"}
            if self.finishing.is_set():
                self.acknowledged[table.id].append(self.send("Resign", fields))
                return
            self.acknowledged[table.id].append(self.send("MakeMove", {**fields, "move": take(0, ply + 1)}))

    def watch(self, table):
        seen = []

        def resume(client):
            for reply in client.WatchGame(game_id=table.id, after_revision=len(seen), timeout=None):
                seen.append(reply.game)

        self.persist(resume)
        return seen

    def wait_for_moves(self, count=10):
        """Returns once every game has gone `count` moves further."""
        goals = [(games, len(games) + count) for games in self.acknowledged.values()]

        def reached():
            for thread in self.threads:
                assert not thread.done(), thread.result()
            return all(len(games) >= goal for games, goal in goals)

        eventually(reached)

    def audit(self, table, watched):
        acknowledged = self.acknowledged[table.id]
        assert [game.revision for game in acknowledged] == list(range(1, len(acknowledged) + 1))
        moves = len(acknowledged) - 2
        assert acknowledged[-1].notation == f"nim {START - moves * (moves + 1) // 2}"
        assert watched == acknowledged
        assert self.watch(table) == acknowledged


@contextmanager
def crowd_on(*servers, impatient=False):
    """Plays throughout the block. Then audits: no move lost or doubled, and one history seen by all."""
    crowd = Crowd(servers, impatient)
    pool = ThreadPoolExecutor(3 * len(crowd.tables))
    watchers = [(table, pool.submit(crowd.watch, table)) for table in crowd.tables * 2]
    players = [pool.submit(crowd.play, table) for table in crowd.tables]
    crowd.threads = players + [watcher for _, watcher in watchers]
    try:
        crowd.wait_for_moves()
        yield crowd
        crowd.wait_for_moves()
    finally:
        crowd.finishing.set()
        pool.shutdown(wait=False)
    for player in players:
        player.result(PATIENCE)
    for table, watcher in watchers:
        crowd.audit(table, watcher.result(PATIENCE))

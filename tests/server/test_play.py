"""Playing, on every store."""

import uuid
from datetime import timedelta

import pytest

from tests.server.client import ENUM, eventually, refused, take

VERSUS_PERFECT = ["PLAYER_HUMAN", "PLAYER_PERFECT"]


def test_two_people_play_by_default_and_seat_0_starts(client):
    table = client.table("Nim 3, 5, 7")
    game = table.game
    assert (game.notation, game.revision, game.event) == ("nim 3 5 7", 1, ENUM.EVENT_CREATED)
    assert game.position.components[0].heaps == [3, 5, 7]
    assert game.players == [ENUM.PLAYER_HUMAN] * 2
    assert game.HasField("turn") and game.turn == 0
    assert len({*table.tokens, table.owner_token}) == 3
    assert table.get() == game


@pytest.mark.parametrize(("start", "winner"), [("nim 1 2", 1), ("misere nim 1 2", 0)])
def test_the_ending_decides_who_wins(client, start, winner):
    table = client.table(start)
    game = table.take(1, 2)
    assert (game.revision, game.turn, game.last_move.seat, game.move_count) == (2, 1, 0, 1)
    assert "B" in game.last_move.description
    game = table.take(0, 1)
    assert (game.status, game.end_reason) == (ENUM.GAME_STATUS_OVER, ENUM.END_REASON_NO_MOVES)
    assert game.winner == winner
    assert not game.HasField("turn")
    with refused("FAILED_PRECONDITION", "GAME_OVER", f"seat {winner} won"):
        table.take(seat=0)


def test_a_game_with_no_move_is_over_at_once(client):
    assert client.table("nim 0", players=VERSUS_PERFECT).game.winner == 1


def test_a_bot_replies_within_the_same_call(client):
    table = client.table("nim 2 2", players=VERSUS_PERFECT)
    assert table.tokens[1] == ""
    game = table.take(0, 1)
    assert (game.notation, game.revision, game.turn, game.last_move.seat) == ("nim 1 1", 3, 0, 1)
    assert table.get() == game
    with refused("PERMISSION_DENIED", "WRONG_TOKEN"):
        table.act("Resign", seat=1)


def test_a_bot_that_starts_has_moved_when_the_game_is_created(client):
    game = client.table("nim 1 4", players=VERSUS_PERFECT, first="FIRST_SEAT_1").game
    assert (game.notation, game.revision, game.turn) == ("nim 1 1", 2, 0)


def test_two_bots_play_the_whole_game(client):
    table = client.table("classic", players=["PLAYER_RANDOM", "PLAYER_PERFECT"])
    assert table.game.winner == 1
    assert len(client.ListMoves(game_id=table.id).moves) == table.game.move_count == table.game.revision - 1


def test_a_coin_flip_picks_either_seat(analyst):
    games = [analyst.table(first="FIRST_RANDOM").game for _ in range(40)]
    assert {(game.first, game.turn) for game in games} == {(ENUM.FIRST_SEAT_0, 0), (ENUM.FIRST_SEAT_1, 1)}


def test_bots_repeat_themselves_only_when_given_a_seed(analyst):
    def opening(**seed):
        return analyst.table(f"nim {2**62}", players=["PLAYER_RANDOM", "PLAYER_HUMAN"], **seed).game.notation

    assert opening(seed=7) == opening(seed=7) != opening(seed=8)
    assert opening() != opening()


def test_only_the_seat_to_move_may_move(client):
    table = client.table()
    with refused("FAILED_PRECONDITION", "OUT_OF_TURN", "seat 0 is to move"):
        table.take(seat=1)
    for token in ["", "guess", table.owner_token, client.table().tokens[0]]:
        with refused("PERMISSION_DENIED", "WRONG_TOKEN"):
            client.MakeMove(game_id=table.id, seat_token=token, move=take(0, 1))
    assert table.get().revision == 1


def test_a_stale_revision_is_aborted(client):
    table = client.table()
    table.take(expected_revision=1)
    with refused("ABORTED", "STALE_REVISION", "revision 2"):
        table.take(expected_revision=1)
    assert table.take(expected_revision=2).revision == 3


@pytest.mark.parametrize("game_id", ["0" * 32, "nope", "\0", "'; DROP TABLE nimatron_games; --"])
def test_an_unknown_game_is_not_found(client, game_id):
    with refused("NOT_FOUND", "GAME_NOT_FOUND"):
        client.GetGame(game_id=game_id)


def test_either_seat_may_resign(client):
    table = client.table()
    game = table.act("Resign", seat=1)
    assert (game.winner, game.end_reason, game.revision) == (0, ENUM.END_REASON_RESIGNATION, 2)
    with refused("FAILED_PRECONDITION", "GAME_OVER"):
        table.act("Resign", seat=0)


def test_undo_is_off_unless_asked_for(client):
    table = client.table()
    assert not table.take().HasField("undo_seat")
    with refused("FAILED_PRECONDITION", "UNDO_NOT_ALLOWED"):
        table.act("UndoMove", seat=0)


def test_a_person_takes_back_only_a_move_of_their_own(client):
    table = client.table(allow_undo=True)
    with refused("FAILED_PRECONDITION", "NOTHING_TO_UNDO"):
        table.act("UndoMove", seat=1)
    assert not table.game.HasField("undo_seat")
    first = table.take(0, 1)
    assert (first.HasField("undo_seat"), first.undo_seat, table.take(1, 1).undo_seat) == (True, 0, 1)
    with refused("FAILED_PRECONDITION", "NOTHING_TO_UNDO"):
        table.act("UndoMove", seat=0)
    game = table.act("UndoMove", seat=1)
    assert (game.notation, game.last_move, game.turn, game.revision) == (
        first.notation,
        first.last_move,
        1,
        4,
    )
    game = table.act("UndoMove", seat=0)
    assert (game.notation, game.move_count, game.HasField("last_move")) == ("nim 3 5 7", 0, False)


def test_undo_takes_back_the_bots_reply_too(client):
    table = client.table("nim 9 12", players=VERSUS_PERFECT, first="FIRST_SEAT_1", allow_undo=True)
    game = table.take(0, 4)
    assert (game.last_move.seat, game.HasField("undo_seat"), game.undo_seat) == (1, True, 0)
    game = table.act("UndoMove")
    assert not game.HasField("undo_seat")
    assert (game.notation, game.revision, game.event) == ("nim 9 9", 5, ENUM.EVENT_UNDONE)
    with refused("FAILED_PRECONDITION", "NOTHING_TO_UNDO"):
        table.act("UndoMove")


def test_moves_are_listed_without_those_undone_and_as_of_the_first_page(client):
    table = client.table("nim 100", allow_undo=True)
    for count in [1, 2, 9]:
        table.take(0, count)
    table.act("UndoMove", seat=0)
    table.take(0, 3)
    first = client.ListMoves(game_id=table.id, page_size=2)
    table.act("UndoMove", seat=0)
    table.take(0, 4)
    second = client.ListMoves(game_id=table.id, page_token=first.next_page_token)

    played = [(move.seat, move.move.takes[0].count) for move in [*first.moves, *second.moves]]
    assert played == [(0, 1), (1, 2), (0, 3)]
    assert (first.notation, second.notation, second.next_page_token) == ("nim 100", "nim 97", "")


def test_a_review_marks_each_blunder(client):
    table = client.table("nim 2 3")
    for heap, count in [(1, 1), (0, 1), (1, 2), (0, 1)]:
        table.take(heap, count)
    entries = [
        entry for page in client.pages("ReviewGame", game_id=table.id, page_size=3) for entry in page.entries
    ]
    assert [(entry.ply, entry.seat, entry.notation, entry.judgement.quality) for entry in entries] == [
        (0, 0, "nim 2 3", ENUM.QUALITY_KEEPS_WIN),
        (1, 1, "nim 2 2", ENUM.QUALITY_ALREADY_LOST),
        (2, 0, "nim 1 2", ENUM.QUALITY_BLUNDER),
        (3, 1, "nim 1 0", ENUM.QUALITY_KEEPS_WIN),
    ]
    blunder = entries[2].judgement
    assert (blunder.better_move.takes[0].count, blunder.refutation.takes[0].heap) == (1, 0)


def test_rematches_alternate_the_starter_and_keep_a_tally(client):
    table = client.table("nim 1")
    with refused("FAILED_PRECONDITION", "GAME_NOT_OVER"):
        table.act("Rematch")
    for starter, wins in [(0, [1, 0]), (1, [1, 1]), (0, [2, 1])]:
        assert table.game.turn == starter
        assert table.take().wins == wins
        rematch = table.act("Rematch", seat=0)
        assert table.act("Rematch", seat=1) == rematch
        assert (rematch.previous_game_id, table.get().next_game_id) == (table.id, rematch.id)
        assert (rematch.notation, rematch.wins) == ("nim 1", wins)
        table.id = rematch.id


def test_the_seat_to_move_loses_when_its_time_runs_out(client):
    table = client.table(move_time_limit=timedelta(milliseconds=200))
    assert table.game.move_deadline.ToMilliseconds() == table.game.update_time.ToMilliseconds() + 200
    game = eventually(lambda: (game := table.get()).revision > 1 and game)
    assert (game.winner, game.end_reason, game.revision) == (1, ENUM.END_REASON_TIMEOUT, 2)


def test_a_late_move_is_refused_before_any_sweep(client):
    table = client.table(move_time_limit=timedelta(milliseconds=1))
    eventually(
        lambda: client.table().game.create_time.ToMilliseconds() > table.game.move_deadline.ToMilliseconds()
    )
    with refused("FAILED_PRECONDITION", "GAME_OVER"):
        table.take()


def test_each_move_restarts_the_clock(client):
    game = client.table(move_time_limit=timedelta(hours=1)).take()
    assert game.move_deadline.ToDatetime() - game.update_time.ToDatetime() == timedelta(hours=1)


def test_only_the_owner_deletes_a_game(client):
    table = client.table(label=str(uuid.uuid4()))
    with refused("PERMISSION_DENIED", "WRONG_TOKEN"):
        client.DeleteGame(game_id=table.id, owner_token=table.tokens[0])
    table.delete()
    for call in [table.get, table.take, table.delete]:
        with refused("NOT_FOUND", "GAME_NOT_FOUND"):
            call()
    assert not client.ListGames(label=table.game.label).games
    assert table.id not in [game.id for game in client.ListGames().games]


def test_deleting_a_game_leaves_its_rematch_which_the_same_token_deletes(client):
    table = client.table()
    table.act("Resign")
    rematch = client.Rematch(**table.seat(0)).game
    table.delete()
    assert client.GetGame(game_id=rematch.id).game == rematch
    client.DeleteGame(game_id=rematch.id, owner_token=table.owner_token)
    with refused("NOT_FOUND", "GAME_NOT_FOUND"):
        client.GetGame(game_id=rematch.id)


def test_games_are_listed_newest_first_by_page_and_filter(client):
    label = f"Zoë's %_ room {uuid.uuid4()}"
    tables = [client.table(label=label) for _ in range(5)][::-1]
    other = client.table()
    for table in tables[1::2]:
        table.act("Resign")

    def listed(**filters):
        return [
            [game.id for game in page.games] for page in client.pages("ListGames", label=label, **filters)
        ]

    a, b, c, d, e = (table.id for table in tables)
    assert listed(page_size=2) == [[a, b], [c, d], [e]]
    assert listed(status="GAME_STATUS_ACTIVE") == [[a, c, e]]
    assert listed(status="GAME_STATUS_OVER", page_size=2) == [[b, d]]
    newest = client.ListGames(page_size=2)
    assert list(newest.games) == [other.game, tables[0].game]
    with refused("INVALID_ARGUMENT", "INVALID_ARGUMENT", "page_token"):
        client.ListGames(label=label, page_token=newest.next_page_token)


def test_idle_games_expire_and_busy_ones_do_not(serve, database):
    client = serve("--expire-idle-seconds", 4, database=database).client
    busy, idle = client.table("nim 100000"), client.table()

    def only_the_busy_one_is_left():
        busy.take()
        return [game.id for game in client.ListGames().games] == [busy.id]

    eventually(only_the_busy_one_is_left)
    assert busy.take().update_time.ToMilliseconds() >= idle.game.update_time.ToMilliseconds() + 4000

"""The widget's Python side with a game on the real server."""

import pytest

import nimatron
from tests.explore.helpers import EXAMPLES, picked, send


@pytest.fixture
def server(shared_server):
    with nimatron.connect(shared_server("memory").address) as server:
        yield server


def sit_down(server, **options):
    game = server.new_game("nim 2 3", ("human", "open"), **options)
    host = nimatron.widget(game)
    assert (host._screen["turn"], game.invitations[1] in host._screen["notice"]) == (False, True)
    guest = nimatron.widget(server.join(game.invitations[1], player_id="student-2"))
    send(host, "poll")
    return host, guest


def without_defaults(value):
    if isinstance(value, dict):
        fields = {name: without_defaults(field) for name, field in value.items()}
        return {name: field for name, field in fields.items() if field}
    return list(map(without_defaults, value)) if isinstance(value, list) else value


@pytest.mark.parametrize("notation", [*EXAMPLES, "nim 1000 0 " + "1 " * 40])
def test_the_widget_gives_its_board_the_scene_that_the_server_gives_the_page(server, notation):
    served = server.call("AnalysisService/GetScene", notation=notation)["scene"]
    assert nimatron.widget(notation, "human")._screen["scene"] == without_defaults(served)


def test_each_player_moves_only_in_turn_and_a_poll_keeps_the_picks(server):
    host, guest = sit_down(server)
    send(guest, "click", "object:0:0:0")
    send(host, "click", "object:0:1:2")
    send(host, "poll")
    assert (picked(host), picked(guest)) == (["object:0:1:2"], [])
    assert send(host, "play")["status"] == "student-2 to move."
    screen = send(guest, "poll")
    assert (screen["status"], screen["history"]) == ("Your move.", ["Your opponent: take 1 from B"])
    guest.game.play("A 2")
    assert guest._screen["scene"]["title"] == "nim 0 2"
    send(host, "poll")
    host.play((1, 2))
    assert "BLUNDER" not in host._screen["review"] and host._screen["status"] == "You win!"


@pytest.mark.parametrize("advice", [None, "after-game", "any-time"])
def test_hints_and_the_table_are_shown_only_in_a_game_that_invites_them(server, advice):
    host, _ = sit_down(server, advice=advice)
    screen = send(host, "hint")
    assert [bool(screen[part]) for part in ("advice", "table", "move")] == [advice == "any-time"] * 3


def test_undo_is_offered_until_the_other_player_has_answered(server):
    host, guest = sit_down(server, allow_undo=True)
    assert send(host, "type", "A 1")["undo"] and not send(guest, "poll")["undo"]
    assert send(host, "undo")["scene"]["title"] == "nim 2 3"
    host.play("A 1")
    send(guest, "poll")
    guest.play("B 1")
    assert not send(host, "poll")["undo"]


@pytest.mark.parametrize("by_consent", [False, True])
def test_a_resignation_is_asked_about_and_both_players_reach_the_rematch(server, by_consent):
    host, guest = sit_down(server, rematch_by_consent=by_consent)
    first = host.game.id
    assert send(host, "resign")["question"] and not host.game.is_over()
    assert send(host, "yes")["status"] == "You resigned. student-2 wins."
    send(host, "new")
    assert "wants a rematch" in send(guest, "poll")["notice"]
    assert send(guest, "new")["status"] == "Your move."
    assert send(host, "poll")["status"] == "student-2 to move."
    assert host.game.id == guest.game.id != first


def test_a_spectator_follows_the_game_and_cannot_move(server):
    game = server.new_game("nim 2 3", ("human", "perfect"), move_time_limit=600)
    watcher = nimatron.widget(server.game(game.id, spectator_token=game.spectator_token))
    game.play("A 2")
    assert watcher._screen["deadline"] and not (watcher._screen["turn"] or watcher._screen["resign"])
    screen = send(watcher, "poll")
    assert (screen["status"], screen["pollSeconds"]) == ("The perfect bot wins.", 0)


def test_a_game_on_a_server_takes_no_opponent(server):
    with pytest.raises(nimatron.InvalidArgument, match="new_game"):
        nimatron.widget(server.new_game("nim 1"), "perfect")


def test_undo_against_a_bot_is_offered_once_you_have_moved(server):
    board = nimatron.widget(server.new_game("nim 9 9 9", ("human", "greedy"), first=1, allow_undo=True))
    assert not board._screen["undo"] and send(board, "type", "C 1")["undo"]
    assert not send(board, "undo")["undo"]


def test_a_pair_counts_heaps_across_a_sum_as_in_a_local_game(server):
    board = nimatron.widget(server.new_game("nim 2 + nim 3"))
    board.play((1, 2))
    assert board.game.position.heaps == (2, 1)

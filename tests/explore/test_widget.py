"""The widget's Python side, driven by the messages that its script sends."""

import gc
import weakref

import pytest

import nimatron
from tests.explore.helpers import EXAMPLES, SMALL_GAMES, buttons, picked, send


def keys_for(position, move):
    """The buttons that a person would press to make this move."""
    part = move.component
    keys = [f"coin:{part}:0:{coin}" for coin in move.flips]
    kind = "coin" if position.components[part].board_kind == "coin-grid" else "cell"
    keys += [f"{kind}:{part}:{row}:{column}" for row, column in move.cells]
    if move.vertex is not None:
        keys.append(f"vertex:{part}:0:{move.vertex}")
    if move.slide:
        keys.append("slide:{}:{}:{}".format(part, *move.slide))
    if move.edge:
        edges = [legal.edge for legal in position.legal_moves() if legal.component == part]
        keys.append(f"edge:{part}:0:{edges.index(move.edge)}")
    for take in move.takes:
        start = take.into[0] if take.into else position.components[part].heaps[take.heap] - take.count
        if take.count == 0:
            keys.append(f"cut:{part}:{take.heap}:{start}")
        keys += [f"object:{part}:{take.heap}:{index}" for index in range(start, start + take.count)]
        if len(take.into) == 3:
            keys.append(f"cut:{part}:{take.heap}:{start + take.count + take.into[1]}")
    return keys


@pytest.mark.parametrize("notation", EXAMPLES + SMALL_GAMES)
def test_every_legal_move_can_be_clicked(notation):
    start = nimatron.Position(notation)
    widget = nimatron.widget(start, "human")
    for move in start.legal_moves():
        for key in keys_for(start, move):
            if not buttons(widget)[key]:
                send(widget, "click", key)
        send(widget, "play")
        assert widget.game.position == start.play(move)
        send(widget, "undo")


@pytest.mark.parametrize("notation", EXAMPLES + SMALL_GAMES)
def test_hints_beat_the_perfect_bot_from_the_winning_side(notation):
    widget = nimatron.widget(
        notation, "perfect", first=0 if nimatron.Position(notation).is_win() else 1, seed=1
    )
    while not widget.game.is_over():
        assert send(widget, "hint")["note"]
        assert send(widget, "hint")["move"]
        send(widget, "play")
    assert widget._screen["status"] == "You win!"


def test_a_click_on_another_heap_moves_the_selection_in_nim():
    widget = nimatron.widget("nim 3 5", "human")
    send(widget, "click", "object:0:0:0")
    send(widget, "click", "object:0:1:3")
    send(widget, "play")
    assert widget.game.position.heaps == (3, 3)


def test_a_second_click_puts_objects_back():
    widget = nimatron.widget("kayles 7", "human")
    for index in (2, 3, 2):
        send(widget, "click", f"object:0:0:{index}")
    assert picked(widget) == ["object:0:0:3"]
    send(widget, "click", "object:0:0:3")
    assert picked(widget) == []


def test_an_illegal_selection_shows_the_reason_and_changes_nothing():
    widget = nimatron.widget("twenty-one", "human")
    with pytest.raises(nimatron.IllegalMove) as refusal:
        widget.game.position.play((0, 5))
    send(widget, "click", "object:0:0:16")
    assert str(refusal.value).lower() in send(widget, "play")["note"].lower()
    assert widget.game.moves == ()


def test_a_click_on_a_board_that_has_since_changed_is_refused_aloud():
    widget = nimatron.widget("nim 3 5", "human")
    old = widget._screen["revision"]
    widget.play("B 5")
    screen = send(widget, "click", "object:0:0:0", revision=old)
    assert (screen["move"], screen["problem"]) == ("", True)


def test_a_play_pressed_before_a_refusal_was_seen_is_not_played():
    widget = nimatron.widget("kayles 9", "human")
    for index in (5, 7):
        send(widget, "click", f"object:0:0:{index}")
    assert "side by side" in send(widget, "play", "unseen")["note"]
    assert (picked(widget), widget.game.moves) == (["object:0:0:5"], ())
    send(widget, "play", "seen")
    assert widget.game.position.heaps == (5, 3)


def test_each_match_of_a_kayles_row_of_two_is_picked_in_a_game_of_your_own_too():
    own = nimatron.heap_game("own", lambda n: [(a, n - k - a) for k in (1, 2) for a in range(n - k + 1)])
    for start in (nimatron.Position("kayles 2"), own(4).play((0, 2))):
        widget = nimatron.widget(start, "human")
        send(widget, "click", "object:0:0:0")
        assert send(widget, "click", "object:0:0:1")["move"] == "Take 2 from A"


def test_a_change_to_the_game_from_python_is_drawn_in_every_game_on_the_board():
    widget = nimatron.widget("nim 3 5", "human")
    for _ in range(2):
        widget.game.play("A 1")
        assert widget._screen["scene"]["title"] == "nim 2 5"
        widget.game.undo()
        assert widget._screen["scene"]["title"] == "nim 3 5"
        send(widget, "new", widget._screen["settings"])


def test_a_game_outlives_its_closed_widget():
    widget = nimatron.widget("nim 3 5", "human")
    game, gone = widget.game, weakref.ref(widget)
    widget.close()
    del widget
    gc.collect()
    assert (gone(), game.play("A 1"), game.position.heaps) == (None, None, (2, 5))


def test_only_a_game_under_way_is_asked_about_and_any_other_action_keeps_it():
    widget, friend_starts = nimatron.widget("nim 3 5", "perfect"), {"opponent": "human", "first": 1}
    assert send(widget, "new", friend_starts)["status"] == "Player 2 to move."
    widget.play("A 1")
    assert send(widget, "new", {"opponent": "easy", "first": 0})["question"]
    assert send(widget, "click", "object:0:0:0")["settings"] == friend_starts
    send(widget, "yes")
    assert widget.game.position.heaps == (2, 5)


def test_the_21_game_has_a_plain_title_and_hint_and_theory_only_on_request():
    widget = nimatron.widget("twenty-one", "human")
    hint = send(widget, "hint")
    assert (hint["title"], hint["plainTable"], hint["theory"]) == ("The 21 game", False, [])
    assert hint["note"].startswith("To win, leave 17, 13, 9, 5 or 1") and "Grundy" not in hint["note"]
    assert "Grundy" in send(widget, "why")["theory"][0]


def test_undo_is_offered_only_after_a_move_of_your_own():
    widget = nimatron.widget("nim 3 5 7", "perfect", first=1)
    assert len(widget.game.moves) == 1
    assert not send(widget, "undo")["undo"]
    widget.play(widget.game.position.best_move())
    assert widget._screen["undo"]
    send(widget, "undo")
    assert len(widget.game.moves) == 1


def test_two_people_can_play_a_game_that_is_too_large_to_solve():
    widget = nimatron.widget("misere kayles 500", "human", budget=nimatron.Budget(work=1000))
    assert "budget" in send(widget, "hint")["note"]
    send(widget, "type", "A 1")
    assert widget.game.position.heaps == (499,)


@pytest.mark.parametrize("heaps", [[10**18] * 3, [5] * 10_000])
def test_a_huge_position_makes_a_small_screen(heaps):
    widget = nimatron.widget(nimatron.nim([*heaps, 1]), "perfect")
    assert len(str(send(widget, "hint"))) < 70_000
    assert picked(widget)


def test_the_live_table_is_left_out_where_it_would_hold_up_every_click():
    assert nimatron.widget("moore(1) 90 120 + nim 1", "human", budget=nimatron.Budget())._screen["table"]
    assert not nimatron.widget("moore(1) 90 120 + nim 1", "human")._screen["table"]


@pytest.mark.parametrize("key", ["object:0:9:0", "object:0:0:3", "coin:0:0:0", "nonsense"])
def test_a_click_on_nothing_is_reported_and_the_selection_is_kept(key):
    widget = nimatron.widget("nim 3 5", "human")
    send(widget, "click", "object:0:1:3")
    screen = send(widget, "click", key)
    assert (screen["problem"], key in screen["note"], screen["move"]) == (True, True, "Take 2 from B")

"""A client that knows no rules: Play, moves as text, described moves and scenes."""

import itertools
from datetime import timedelta

import pytest

import nimatron
from tests.server.client import ENUM, refused, take

EXAMPLES = [str(ruleset.example) for ruleset in nimatron.rulesets()] + [
    "misere kayles 2 + turtles H",
    "nim 1",
]


def shown(scene):
    """The items and spots of a scene."""
    for panel in scene.panels:
        yield from itertools.chain(panel.diagram.spots, *(row.items for row in panel.rows))


@pytest.mark.parametrize("notation", EXAMPLES)
def test_each_move_is_described_played_and_marked_as_the_module_does(analyst, notation):
    position = nimatron.Position(notation)
    listed = analyst.ListLegalMoves(notation=notation, describe=True, page_size=8)
    assert listed.moves == analyst.ListLegalMoves(notation=notation, page_size=8).moves
    for move, result, own in zip(listed.moves, listed.results, position.legal_moves(), strict=False):
        after, words = position.play(own), position.describe(own)
        assert (result.description, result.notation) == (words, str(after))
        assert bool(result.finish) == after.is_over()
        played = analyst.Play(notation=notation, move_text=words)
        assert played == analyst.Play(position=listed.position, move=move)
        assert (played.notation, played.move, played.finish) == (result.notation, move, result.finish)
        marked = analyst.GetScene(notation=notation, move_text=words)
        assert (marked.move, marked.description) == (move, words)
        assert any(thing.marked for thing in shown(marked.scene))
    assert len(listed.results) == len(listed.moves) > 0


@pytest.mark.parametrize("notation", EXAMPLES)
def test_clicks_alone_make_a_move_in_every_ruleset(analyst, notation):
    things = list(shown(analyst.GetScene(notation=notation).scene))
    assert all(getattr(thing, "shape", None) or thing.kind for thing in things)
    targets = [thing.button.target for thing in reversed(things) if thing.HasField("button")]
    for clicks in itertools.chain.from_iterable(itertools.combinations(targets, n) for n in (1, 2, 3)):
        reply = analyst.GetScene(notation=notation, clicks=clicks)
        if reply.HasField("move"):
            break
    assert not reply.objection
    assert analyst.Play(notation=notation, move=reply.move).description == reply.description


def test_clicks_that_spell_no_move_keep_their_marks_and_get_a_reason(analyst):
    first = next(
        thing.button.target
        for thing in shown(analyst.GetScene(notation="cram 2x2").scene)
        if thing.button.target
    )
    half = analyst.GetScene(notation="cram 2x2", clicks=[first])
    assert half.objection and not half.HasField("move") and not half.click_refused
    assert sum(thing.marked for thing in shown(half.scene)) == 1
    assert analyst.GetScene(notation="cram 2x2", clicks=[first] * 2) == analyst.GetScene(notation="cram 2x2")


def test_the_scene_of_a_huge_position_is_small_and_says_what_it_leaves_out(analyst):
    scene = analyst.GetScene(notation=" + ".join(["nim" + f" {2**63 - 1}" * 100] * 50)).scene
    assert scene.ByteSize() < 1 << 20
    assert any(panel.omitted for panel in scene.panels) and any(row.omitted for row in scene.panels[0].rows)


def test_the_last_move_wins_or_loses_by_the_ending(analyst):
    finishes = [
        analyst.Play(notation=start, move_text="A 1").finish for start in ["nim 1", "misere nim 1", "nim 2"]
    ]
    assert finishes == [ENUM.FINISH_MOVER_WINS, ENUM.FINISH_MOVER_LOSES, ENUM.FINISH_UNSPECIFIED]


def test_text_is_taken_wherever_a_move_is(client):
    table = client.table("nim 3 5")
    for method in ["Analyse", "DrawPosition", "GetScene", "Play"]:
        call = getattr(client, method)
        assert call(notation="nim 3 5", move_text=" b2\r\n") == call(notation="nim 3 5", move=take(1, 2))
        with refused("INVALID_ARGUMENT", "ILLEGAL_MOVE", "1 to 5"):
            call(notation="nim 3 5", move_text="B 6")
        with refused("INVALID_ARGUMENT", "INVALID_ARGUMENT", "not both"):
            call(notation="nim 3 5", move_text="B 2", move=take(1, 2))
    with refused("INVALID_ARGUMENT", "ILLEGAL_MOVE"):
        table.act("MakeMove", move_text="I resign")
    first = table.act("MakeMove", move_text="take 2 from B", request_id="m")
    assert first.notation == "nim 3 3"
    assert table.act("MakeMove", 0, move_text="take 2 from B", request_id="m") == first


@pytest.mark.parametrize(
    ("fields", "saying"),
    [
        ({"clicks": ["match 3"]}, "not a target"),
        ({"clicks": ["object:0:7:0"]}, "no object:0:7:0"),
        ({"clicks": ["object:0:0:0"] * 1001}, "1000"),
        ({"clicks": ["object:0:0:0"], "move_text": "A 1"}, "not both"),
    ],
)
def test_a_bad_click_is_named(analyst, fields, saying):
    with refused("INVALID_ARGUMENT", "INVALID_ARGUMENT", saying):
        analyst.GetScene(notation="nim 3", **fields)


def test_an_exam_server_plays_stores_nothing_and_pages_described_moves_by_size(serve):
    client = serve("--no-analysis", "--max-message-bytes", 2000).client
    notation = "nim" + " 2" * 100
    assert client.Play(notation=notation, move_text="A 1") and client.GetScene(notation=notation)
    assert not client.ListGames().games
    pages = client.pages("ListLegalMoves", notation=notation, describe=True)
    assert len({result.notation for page in pages for result in page.results}) == 200
    assert all(page.ByteSize() < 2500 and len(page.moves) == len(page.results) for page in pages)


def test_replies_about_a_timed_game_carry_the_servers_time(client):
    created = client.NewGame(notation="nim 9", move_time_limit=timedelta(hours=1), allow_undo=True)
    seat = {"game_id": created.game.id, "seat_token": created.seat_tokens[0]}
    replies = [
        created,
        client.MakeMove(**seat, move_text="A 1"),
        client.GetGame(game_id=created.game.id),
        next(client.WatchGame(game_id=created.game.id)),
        *(getattr(client, method)(**seat) for method in ["UndoMove", "Resign", "Rematch"]),
    ]
    for reply in replies:
        assert 0 <= reply.server_time.ToMilliseconds() - reply.game.update_time.ToMilliseconds() < 60_000

"""How the page is served, and what the API tells it."""

import gzip
import re

import pytest

from tests.server.client import ENUM, ROOT, refused, take
from tests.server.process import new_key
from tests.server.web import Web, reason

SITE = ROOT / "service/src/page/site"
FILES = {
    "/" if file.name == "index.html" else f"/page/{file.relative_to(SITE).as_posix()}": file
    for file in SITE.rglob("*.*")
} | {f"/page/{name}": ROOT / "engine/src/scene/web" / name for name in ["board.js", "board.css"]}


def get(server, path, headers=None, method="GET"):
    with Web(server.address).open(path, None, headers, method) as response:
        return response.status, response.headers, response.read()


def test_the_server_prints_an_address_that_gives_the_page(serve):
    server = serve()
    assert server.greeting.splitlines()[0].endswith(f" is listening on {server.address}")
    assert f"Play:    http://{server.address}/\n" in server.greeting
    assert b"<title>Nimatron</title>" in get(server, "/?from=a-chat")[2]


def test_every_file_is_built_in_and_needs_no_key_and_has_a_strict_policy(serve):
    server = serve("--api-keys", new_key("app")[1])
    assert "by invitation only" in server.greeting
    for path, file in FILES.items():
        status, headers, body = get(server, path)
        assert (status, body) == (200, file.read_bytes()), path
        assert (headers["referrer-policy"], headers["x-content-type-options"]) == ("no-referrer", "nosniff")
        policy = dict(rule.split(maxsplit=1) for rule in headers["content-security-policy"].split("; "))
        assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
        assert set(policy.values()) == {"'none'", "'self'", "'script'"}


def test_a_file_is_compressed_for_those_who_ask_and_not_sent_twice(shared_server):
    server, path = shared_server("memory"), "/page/main.js"
    _, headers, body = get(server, path, {"accept-encoding": "br, gzip;q=0.8"})
    assert gzip.decompress(body) == FILES[path].read_bytes()
    assert get(server, path, {"accept-encoding": "gzip;q=0"})[2] == FILES[path].read_bytes()
    assert get(server, path, {"if-none-match": headers["etag"]})[::2] == (304, b"")
    assert get(server, path, {"if-none-match": 'W/"older"'})[0] == 200
    status, headers, body = get(server, path, method="HEAD")
    assert (status, int(headers["content-length"]), body) == (200, FILES[path].stat().st_size, b"")


def test_a_flag_turns_the_page_off(serve):
    server = serve("--no-page")
    assert "Play:" not in server.greeting
    for path in ["/", "/page/main.js"]:
        status, error = Web(server.address).send(path, None, method="GET")
        assert (status, reason(error)) == (405, "WRONG_METHOD")
    assert server.client.Analyse(notation="nim 1").analysis.grundy == 1


def test_the_page_names_no_ruleset(analyst):
    listed = analyst.ListRulesets()
    names = "|".join(re.escape(each.name) for each in [*listed.rulesets, *listed.presets])
    quoted = re.compile(rf'"(misere )?({names})[ ("]')
    assert [path for path, file in FILES.items() if quoted.search(file.read_text())] == []


def test_the_catalogue_has_titles_bots_and_whether_there_is_analysis(analyst, serve):
    listed = analyst.ListRulesets()
    assert {each.name: each.title for each in listed.presets}["twenty-one"] == "The 21 game"
    assert all(each.title for each in listed.rulesets)
    assert next(each.title for each in listed.rulesets if each.featured) == "Nim"
    names = ["perfect", "hard", "medium", "easy", "greedy", "random"]
    assert [(bot.name, bot.player) for bot in listed.bots] == [
        (name, getattr(ENUM, f"PLAYER_{name.upper()}")) for name in names
    ]
    assert not listed.analysis_disabled and serve("--no-analysis").client.ListRulesets().analysis_disabled


def test_the_catalogue_gives_canonical_notation_by_which_the_page_knows_its_games(analyst):
    listed = analyst.ListRulesets()
    starts = [each.example for each in listed.rulesets] + [each.notation for each in listed.presets]
    assert [analyst.DescribePosition(notation=start).notation for start in starts] == starts


def test_every_featured_ruleset_has_puzzles_of_each_difficulty(analyst):
    for day, ruleset in enumerate(
        (each for each in analyst.ListRulesets().rulesets if each.featured), 20_000
    ):
        for difficulty in ["DIFFICULTY_EASY", "DIFFICULTY_MEDIUM", "DIFFICULTY_HARD"]:
            assert analyst.GetPuzzle(notation=ruleset.name, difficulty=difficulty, seed=day).solutions


def test_a_position_is_described_for_a_form(analyst):
    described = analyst.DescribePosition(notation="Misère 3,5 + wythoff 1 2")
    assert (described.notation, described.fixed_heap_count) == ("misere nim 3 5 + wythoff 1 2", [False, True])
    assert described.normal_goal == "taking the last object wins"
    assert described.misere_goal == "taking the last object loses"
    assert analyst.DescribePosition(position=described.position) == described
    assert not described.over and analyst.DescribePosition(notation="grundy 2").over


def test_a_hint_gives_the_plain_rule_and_a_judgement_its_moves_in_words(analyst):
    hint = analyst.Analyse(notation="misere subtraction(1,2,3) 20", hint=True).hint
    assert "17, 13, 9, 5 or 1" in hint.rule and "take 3" in hint.summary
    assert hint.winning_move.takes[0].count == 3
    assert not analyst.Analyse(notation="twenty-one", hint=True).hint.HasField("winning_move")
    judged = analyst.Analyse(notation="nim 1 2", move=take(1, 2)).judgement
    assert (judged.refutation_description, judged.better_move_description) == (
        "take 1 from A",
        "take 1 from B",
    )


def test_a_refused_click_keeps_the_move_and_says_why(analyst):
    clicks = [f"object:0:{heap}:0" for heap in range(3)]
    two, three = (analyst.GetScene(notation="moore(2) 3 5 7", clicks=clicks[:count]) for count in (2, 3))
    assert (three.click_refused, two.click_refused) == (True, False)
    assert "2 heaps" in three.objection and not two.objection
    assert (three.scene, three.move) == (two.scene, two.move)


def test_a_graph_keeps_its_layout_as_it_is_played(client):
    def places(**fields):
        spots = client.GetScene(**fields).scene.panels[0].diagram.spots
        return {spot.label: (spot.at.x, spot.at.y) for spot in spots}

    start = "node-kayles 0-1 1-2 2-3 3-4 4-5 5-6"
    table = client.table(start)
    after = table.act("MakeMove", move={"vertex": 0}).notation
    assert places(game_id=table.id) == places(notation=after, start=start) != places(notation=after)
    assert places(game_id=table.id).items() < places(notation=start).items()

    def drawn(**fields):
        return set(re.findall(r'<text x="(\d+)" y="(\d+)"[^>]*>(\d)<', client.DrawPosition(**fields).svg))

    assert drawn(notation=after) != drawn(game_id=table.id) < drawn(notation=start)


def test_a_scene_by_ply_leaves_out_undone_moves(client):
    table = client.table("nim 9", allow_undo=True)
    table.take(count=4)
    table.act("UndoMove", 0)
    table.take(count=1), table.take(count=2)
    titles = [client.GetScene(game_id=table.id, ply=ply).scene.title for ply in range(3)]
    assert titles == ["nim 9", "nim 8", "nim 6"]


@pytest.mark.parametrize(
    ("fields", "saying"),
    [
        ({"ply": 1}, "0 to 0"),
        ({"ply": -1}, "0 to 0"),
        ({"ply": 0, "revision": 1}, "not both"),
        ({"start": "nim 9"}, "not both"),
        ({"game_id": "", "notation": "nim 1", "ply": 0}, "goes with game_id"),
    ],
)
def test_a_scene_that_no_game_had_is_refused(analyst, fields, saying):
    with refused("INVALID_ARGUMENT", "INVALID_ARGUMENT", saying):
        analyst.GetScene(**{"game_id": analyst.table().id, **fields})


def test_a_seats_token_alone_is_told_its_seat(analyst):
    table = analyst.table(token_access=True)
    tokens = [*table.tokens, table.owner_token, table.spectator_token, "guess", ""]
    replies = [analyst.GetGame(game_id=table.id, token=token) for token in tokens]
    assert [reply.seat if reply.HasField("seat") else None for reply in replies] == [0, 1, *[None] * 4]

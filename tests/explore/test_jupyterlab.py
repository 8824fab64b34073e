"""The widget in real JupyterLab and Notebook 7. Set NIMATRON_SCREENSHOTS to a folder to keep pictures."""

import os
import re
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

import nimatron
from tests.explore.helpers import ROOT
from tests.explore.jupyter import CELLS, DESKTOP, PHONE, Notebook, jupyter_server
from tests.server.postgres import free_port
from tests.server.process import BINARY, Server

WORDS = 'nimatron.state_game("words", lambda word: [word[:i] for i in range(len(word))])("<b>")'
# A small game on each board kind, and each further shape of move on heaps.
GAMES = [
    "kayles 4 + grundy 3",
    "moore(2) 1 2 1",
    "fibonacci 4",
    "turtles HTH",
    "tartan(turtles,turtles) HT/TH",
    "node-kayles 0-1 1-2 2-3",
    "hackenbush 0-1 1-2 0-3",
    "tokens(2>1,1>0) 2 1",
    "cram 2x3",
    "chomp 2x2",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("jupyter")


@pytest.fixture(scope="module")
def addresses(folder):
    with jupyter_server(folder) as addresses:
        yield addresses


# The tests share one notebook, since opening it costs more than all their play.
@pytest.fixture(scope="module")
def shared_lab(browser, addresses):
    lab = Notebook(browser, addresses["lab"])
    lab.do("application:toggle-left-area")
    return lab


@pytest.fixture
def lab(shared_lab):
    shared_lab.page.set_viewport_size(DESKTOP)
    shared_lab.do("notebook:clear-all-cell-outputs")
    return shared_lab


@pytest.fixture(scope="module")
def axe(tmp_path_factory):
    npm = shutil.which("npm") or pytest.skip("npm is not installed")
    site = shutil.copytree(ROOT / "tests/server/axe", tmp_path_factory.mktemp("axe"), dirs_exist_ok=True)
    subprocess.run([npm, "ci", "--prefer-offline", "--ignore-scripts", "--no-audit"], cwd=site, check=True)
    return (site / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8")


def test_the_games_here_have_every_board_kind():
    kinds = {part.board_kind for game in GAMES for part in nimatron.Position(game).components}
    assert kinds == {ruleset.example.components[0].board_kind for ruleset in nimatron.rulesets()}


@pytest.mark.parametrize("start", [*map(repr, GAMES), WORDS])
def test_clicking_what_each_hint_marks_beats_the_perfect_bot(lab, start):
    widget = lab.widget(f"start := nimatron.Position({start}), 'perfect', first=int(not start.is_win())")
    while widget.status.inner_text() == "Your move.":
        widget.press("Hint")
        targets = widget.picked.evaluate_all("(buttons) => buttons.map((button) => button.dataset.target)")
        widget.keys("Escape")
        assert targets and not widget.picked.count()
        for target in targets:
            if (button := widget.find(f'[data-target="{target}"][aria-pressed=false]')).count():
                button.click()
                widget.settle()
        widget.play()
    expect(widget.status).to_have_text("You win!")
    expect(widget.find(".nim-review")).to_contain_text("0 blunders")


def play_by_keyboard(notebook):
    widget = notebook.widget("'nim 2 4', 'human'")
    widget.root.get_by_label("Who starts").focus()
    widget.keys("Tab", "ArrowDown", "ArrowRight", "ArrowRight", "Space")
    expect(widget.picked).to_have_count(2)
    expect(widget.find(".nim-table")).to_contain_text("After this move")
    widget.keys("Enter")
    expect(widget.sizes).to_have_text(["2", "2"])
    expect(widget.status).to_have_text("Player 2 to move.")
    widget.keys("u")
    expect(widget.sizes).to_have_text(["2", "4"])
    assert len(notebook.sources()) == CELLS
    return widget


def save_from_the_board(widget, file):
    with widget.root.page.expect_response(
        lambda reply: reply.request.method == "PUT" and file.name in reply.url
    ):
        widget.keys("Control+s")
    assert "nim 2 4" in file.read_text()


def lose_the_kernel(notebook, widget, how="restartKernel"):
    notebook.page.evaluate(f"jupyterapp.shell.currentWidget.sessionContext.{how}()")
    expect(widget.status).to_contain_text("Run the cell again")
    expect(widget.find(".nim-main")).to_have_css("filter", "grayscale(1)")
    expect(widget.find('button[aria-disabled="false"]')).to_have_count(0)


def test_the_keyboard_plays_and_ctrl_s_still_saves(lab, folder):
    save_from_the_board(play_by_keyboard(lab), folder / "lab.ipynb")


def test_a_pick_that_cannot_join_the_others_is_refused_with_a_reason(lab):
    widget = lab.widget("'moore(2) 3 5 7', 'human'")
    widget.press("Take 1 from A", "Take 2 from B", "Take 1 from C")
    expect(widget.note).to_contain_text("at most 2 heaps")
    expect(widget.picked).to_have_count(3)
    widget.press("Put back")
    expect(widget.picked).to_have_count(0)


def test_a_game_is_not_left_without_a_question(lab):
    widget = lab.widget("'nim 3 5', 'human'")
    widget.play("Take 1 from A")
    widget.keys("n")
    widget.press("Keep playing")
    opponent = widget.root.get_by_label("Opponent")
    opponent.focus()
    widget.keys("ArrowUp")
    expect(widget.find(".nim-question")).to_be_visible()
    widget.keys("Escape")
    expect(opponent).to_have_value("human")
    expect(widget.sizes).to_have_text(["2", "5"])

    opponent.select_option("perfect")
    widget.root.get_by_label("Who starts").select_option("1")
    widget.settle()
    widget.press("Start another")
    expect(widget.find(".nim-history")).to_contain_text("The perfect bot: take 2 from B")


def test_enter_plays_the_hint_after_a_click_on_undo(lab):
    widget = lab.widget("'nim 3 5', 'human'")
    widget.play("Take 1 from A")
    widget.play("Take 1 from B")
    widget.press("Undo")
    widget.keys("h", "Enter")
    expect(widget.sizes).to_have_text(["2", "2"])


def test_a_click_on_any_words_gives_the_board_the_keyboard(lab):
    widget = lab.widget("'nim 3 5', 'human'")
    for words in (".nim-status", ".nim-rule", ".nim-history", ".nim-table caption"):
        lab.cell().locator(".cm-content").click()
        sources = lab.sources()
        widget.find(words).click()
        widget.keys("a", "d", "d", "End", "Space")
        expect(widget.picked).to_have_count(1)
        widget.keys("Escape")
        assert lab.sources() == sources


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_board_stays_still_while_a_move_is_picked(lab, size):
    lab.page.set_viewport_size(size)
    widget = lab.widget("'grundy 20', 'human'")
    widget.root.get_by_label("Nim-sum").check()
    widget.press("Split A after 1")
    boxes = "(cuts) => cuts.map((cut) => JSON.stringify(cut.getBoundingClientRect()))"
    before = widget.find(".nim-cut").evaluate_all(boxes)
    for cut in (10, 13, 13):
        widget.press(f"Split A after {cut}")
        assert widget.find(".nim-cut").evaluate_all(boxes) == before


def test_a_busy_kernel_shows_a_wait_and_drops_no_move(lab, folder):
    widget = lab.widget("'nim 3 5', 'human'")
    # The kernel may take clicks on a thread of their own, so it is held up in the widget itself.
    lab.run(
        "import os, time\n"
        "def hold(*_):\n"
        "    while not os.path.exists('go'): time.sleep(0.02)\n"
        "board._msg_callbacks.callbacks.insert(0, hold)",
        index=1,
    )
    try:
        widget.button("Hint").click()
        expect(widget.find(".nim-wait")).to_have_text("Working out a hint…")
        widget.button("Take 1 from A").click()
        widget.find(".nim-play").click()
        expect(widget.button("Take 1 from B")).to_be_disabled()
    finally:
        (folder / "go").touch()
    expect(widget.sizes).to_have_text(["2", "5"])
    expect(widget.find(".nim-wait")).to_be_empty()


def test_a_move_made_in_a_cell_is_drawn_and_a_typed_one_reaches_python(lab):
    widget = lab.widget("nimatron.nim([10**18, 3]), 'human'")
    lab.run("board.game.play('B 1')", index=1)
    expect(widget.sizes).to_have_text([f"{10**18:,}", "2"])
    widget.root.get_by_label("Type a move").fill(f"A {10**18 - 2}")
    widget.keys("Enter")
    expect(lab.run("board.game.position.heaps", index=1)).to_contain_text("(2, 2)")


def blunder(widget):
    widget.play("Take 2 from B")
    expect(widget.find(".nim-review")).to_contain_text("Better: take 1 from B")


OVERFLOWING = """(root) => [root, ...root.querySelectorAll("*")]
    .filter((part) => part.scrollWidth > part.clientWidth + 1)
    .filter((part) => getComputedStyle(part).overflowX !== "visible")
    .map((part) => part.className || part.outerHTML.slice(0, 60))"""


def test_a_narrow_window_crops_no_review_board_or_picture(lab):
    lab.page.set_viewport_size(PHONE)
    blunder(lab.widget("'nim 1 2', 'perfect'"))
    lab.widget("'nim 40 + turtles HTHTHTHTHTHTHT + chomp 3x8', 'human'", index=1)
    lab.run("nimatron.Game('nim 3 5 7', ('easy', 'random'), seed=1).review()", index=2)
    expect(lab.cell(2).locator("table")).to_contain_text("Better")
    for index in range(CELLS):
        assert lab.cell(index).locator(".jp-OutputArea").evaluate(OVERFLOWING) == []

    lab.page.set_viewport_size({"width": 800, "height": 800})
    picture = lab.run("nimatron.Position('nim 30 + nim 20 + cram 2x24')")
    expect(picture.locator("img")).to_have_js_property("complete", True)
    assert picture.locator(".jp-OutputArea").evaluate(OVERFLOWING) == []


def test_two_people_finish_a_game_on_a_server_through_its_restart(lab, folder):
    if not BINARY.exists():
        pytest.skip("the server is not built: run `cargo build`")
    flags = ["--listen", f"127.0.0.1:{free_port()}", "--database", f"sqlite:{folder / 'games.db'}"]
    with closing(Server(flags, folder)) as server:
        lab.run(f"server = nimatron.connect({server.address!r})", index=2)
        host = lab.widget("server.new_game('nim 2 2', ('human', 'open'))")
        guest = lab.widget(
            re.search(r"server\.join\(.*?\)", host.find(".nim-notice").inner_text())[0], index=1
        )
        expect(guest.status).to_have_text("Your opponent to move.")
        expect(host.status).to_have_text("Your move.")
        host.play("Take 2 from A")
        server.kill()
        expect(host.find(".nim-notice")).to_contain_text("not answering")
        server.start()
        expect(guest.status).to_have_text("Your move.")
        guest.play("Take 2 from B")
        expect(guest.status).to_have_text("You win!")
        expect(host.status).to_have_text("Your opponent wins.")


AUDIT = """async (root) => {
    const rules = { "target-size": { enabled: true } };
    const { violations } = await axe.run(root, { rules, preload: false });
    return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
}"""


@pytest.mark.parametrize(("theme", "size"), [("dark", PHONE), ("light", DESKTOP)], ids=["dark", "light"])
def test_the_widget_follows_the_theme_and_is_accessible(lab, axe, theme, size):
    lab.page.set_viewport_size(size)
    boards = " + ".join(game for game in GAMES if not game.startswith(("moore", "fibonacci")))
    playing = lab.widget(f"nimatron.Position({boards!r}), 'human'")
    playing.play("Object 1 of A")
    playing.press("Hint", "Why?")
    over = lab.widget("'nim 1 2', 'perfect'", index=1)
    blunder(over)
    asking = lab.widget(f"{WORDS} + nimatron.nim(3), 'human'", index=2)
    asking.play("Take 1 from A")
    asking.press("New game")
    lab.set_theme(theme)
    lab.page.evaluate(axe)
    for name, widget in {"playing": playing, "over": over, "asking": asking}.items():
        expect(widget.root).to_have_css("color-scheme", theme)
        widget.root.scroll_into_view_if_needed()
        assert widget.root.evaluate(AUDIT) == []
        if pictures := os.environ.get("NIMATRON_SCREENSHOTS"):
            widget.root.screenshot(path=Path(pictures) / f"{name}-{theme}.png")


def test_a_restart_of_the_kernel_greys_the_board_and_says_what_to_do(lab):
    lose_the_kernel(lab, lab.widget("'nim 3 5'"))
    widget = lab.widget("'nim 1', 'human'")
    widget.play("Take 1 from A")
    expect(widget.status).to_have_text("Player 1 wins.")


def test_notebook_7_plays_saves_and_notices_a_kernel_that_is_shut_down(browser, addresses, folder):
    notebook = Notebook(browser, addresses["notebook"])
    widget = play_by_keyboard(notebook)
    save_from_the_board(widget, folder / "notebook.ipynb")
    lose_the_kernel(notebook, widget, "shutdown")

"""The widget in real JupyterLab. Set NIMATRON_SCREENSHOTS to a folder to keep pictures of it."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

PATIENCE_MS = 90_000
CELLS = {
    "nim": 'board = nimatron.widget("nim 3 5 7", "perfect", seed=1); board',
    "keys": 'nimatron.widget("nim 2 4", "human")',
    "moore": 'nimatron.widget("moore(2) 3 5 6", "human")',
    "splits": 'nimatron.widget("kayles 7 + grundy 6", "human")',
    "coins": 'nimatron.widget("turtles HTHHT", "human")',
    "huge": 'nimatron.widget(nimatron.nim([10**18, 3]), "human")',
    "second": 'nimatron.widget("nim 1 2", "perfect", first=1)',
    "read": 'print("moves:", [tuple(move) for move in board.game.moves[:1]], "winner:", board.game.winner)',
}

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture
def address(tmp_path):
    cells = [nbformat.v4.new_code_cell(f"import nimatron\n{source}") for source in CELLS.values()]
    kernel = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(
        nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), tmp_path / "play.ipynb"
    )
    settings = tmp_path / "config/lab/user-settings/@jupyterlab"
    for plugin, values in {
        "notebook-extension/tracker": {"windowingMode": "none"},
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    }.items():
        file = settings / f"{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(values))
    folders = {f"JUPYTER_{name.upper()}_DIR": str(tmp_path / name) for name in ("config", "data", "runtime")}
    flags = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"]
    with (tmp_path / "log").open("w") as log:
        server = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", *flags, "--LabApp.extension_manager=readonly"],
            cwd=tmp_path,
            env={**os.environ, **folders, "IPYTHONDIR": str(tmp_path / "ipython")},
            stdout=log,
            stderr=log,
        )
    try:
        # The server writes its port and token, and then this page.
        while not list(tmp_path.glob("runtime/jpserver-*-open.html")):
            assert server.poll() is None, (tmp_path / "log").read_text()
            time.sleep(0.1)
        info = json.loads(next(tmp_path.glob("runtime/jpserver-*.json")).read_text())
        yield f"{info['url']}lab/tree/play.ipynb?token={info['token']}"
    finally:
        server.terminate()
        server.wait()


class Lab:
    def __init__(self, page):
        self.page = page

    def do(self, command, **arguments):
        self.page.evaluate("([c, a]) => { window.jupyterapp.commands.execute(c, a) }", [command, arguments])

    def cell(self, name):
        return self.page.locator(".jp-CodeCell").nth(list(CELLS).index(name))

    def widget(self, name):
        return self.cell(name).locator(".nimatron")

    def photograph(self, name):
        if folder := os.environ.get("NIMATRON_SCREENSHOTS"):
            theme = "light" if self.page.get_attribute("body", "data-jp-theme-light") == "true" else "dark"
            self.cell(name).screenshot(path=Path(folder) / f"{name}-{theme}.png")


def press(widget, *names):
    for name in names:
        widget.get_by_role("button", name=name, exact=True).click()


def picked(widget):
    return widget.locator('[aria-pressed="true"]')


def play_picked(widget, count):
    expect(picked(widget)).to_have_count(count)
    widget.locator(".nim-play").click()
    expect(picked(widget)).to_have_count(0)


def sizes(widget):
    return widget.locator(".nim-size")


def beat_the_bot_with_hints(lab):
    widget = lab.widget("nim")
    expect(widget.locator(".nim-table")).to_contain_text("▲")
    press(widget, "Take 1 from C")
    expect(widget.locator(".nim-table")).to_contain_text("After this move")
    expect(widget.locator(".nim-table")).not_to_contain_text("▲")
    lab.photograph("nim")
    play_picked(widget, 1)
    expect(widget.locator(".nim-history")).to_contain_text("The perfect bot:")
    press(widget, "Undo")
    expect(sizes(widget)).to_have_text(["3", "5", "7"])
    press(widget, "Take 1 from B")
    play_picked(widget, 1)
    while "Your move" in widget.locator(".nim-status").inner_text():
        press(widget, "Hint")
        expect(picked(widget).first).to_be_visible()
        play_picked(widget, picked(widget).count())
    expect(widget.locator(".nim-status")).to_have_text("You win!")
    expect(widget.locator(".nim-review")).to_contain_text("0 blunders")

    lab.cell("read").locator(".cm-content").click()
    lab.do("notebook:run-cell")
    expect(lab.cell("read")).to_contain_text("moves: [(1, 1)] winner: 0")


def play_by_keyboard(lab):
    widget, keyboard = lab.widget("keys"), lab.page.keyboard
    widget.get_by_label("Opponent").focus()
    for key in ("Tab", "ArrowDown", "ArrowRight", "ArrowRight", "Space"):
        keyboard.press(key)
    expect(picked(widget)).to_have_count(2)
    lab.photograph("keys")
    keyboard.press("Enter")
    expect(sizes(widget)).to_have_text(["2", "2"])
    expect(widget.locator(".nim-status")).to_have_text("Player 2 to move.")
    keyboard.press("u")
    expect(sizes(widget)).to_have_text(["2", "4"])
    keyboard.press("h")
    expect(picked(widget)).to_have_count(2)
    keyboard.press("Escape")
    expect(picked(widget)).to_have_count(0)
    keyboard.press("h")
    expect(picked(widget)).to_have_count(2)
    keyboard.press("Enter")
    expect(sizes(widget)).to_have_text(["2", "2"])
    keyboard.press("n")
    expect(sizes(widget)).to_have_text(["2", "4"])
    expect(lab.page.locator(".jp-CodeCell")).to_have_count(len(CELLS))


def play_every_shape_of_move(lab):
    widget = lab.widget("moore")
    press(widget, "Take 1 from A", "Take 2 from C")
    expect(picked(widget)).to_have_count(3)
    lab.photograph("moore")
    play_picked(widget, 3)
    expect(sizes(widget)).to_have_text(["2", "5", "4"])

    widget = lab.widget("splits")
    press(widget, "Object 3 of A", "Object 4 of A")
    play_picked(widget, 2)
    press(widget, "Split A after 3")
    expect(widget.locator(".nim-note")).not_to_be_empty()
    expect(widget.locator(".nim-play")).to_be_disabled()
    press(widget, "Split A after 4")
    expect(widget.locator(".nim-play")).to_be_enabled()
    lab.photograph("splits")
    play_picked(widget, 1)
    expect(sizes(widget)).to_have_text(["2", "3", "4", "2"])

    widget = lab.widget("coins")
    press(widget, "Coin 4, heads", "Coin 2, tails")
    expect(picked(widget)).to_have_count(2)
    lab.photograph("coins")
    play_picked(widget, 2)
    expect(widget.locator(".nim-coin b")).to_have_text(list("HHHTT"))


def type_a_move_on_a_huge_heap(lab):
    widget = lab.widget("huge")
    entry = widget.get_by_label("Type a move")
    entry.fill("B 4")
    entry.press("Enter")
    expect(widget.locator(".nim-problem")).to_be_visible()
    lab.photograph("huge")
    entry.fill(f"A {10**18 - 3}")
    entry.press("Enter")
    expect(sizes(widget)).to_have_text(["3", "3"])


# One test, since starting JupyterLab costs more than all the play.
@pytest.mark.timeout(600)
def test_the_widget_is_played_by_mouse_and_keyboard_in_jupyterlab(browser, address):
    page = browser.new_page(viewport={"width": 1300, "height": 1000})
    page.set_default_timeout(PATIENCE_MS)
    page.goto(address)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
    )
    lab = Lab(page)
    lab.do("notebook:run-all-cells")
    expect(page.locator(".nimatron")).to_have_count(len(CELLS) - 1)

    expect(lab.widget("second")).to_contain_text("The perfect bot: take 1 from B Click to pick a move")
    beat_the_bot_with_hints(lab)
    play_by_keyboard(lab)

    lab.do("apputils:change-theme", theme="JupyterLab Dark")
    expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)
    lab.photograph("nim")
    play_every_shape_of_move(lab)
    type_a_move_on_a_huge_heap(lab)

    widget = lab.widget("nim")
    widget.get_by_label("Opponent").select_option("human")
    expect(widget.locator(".nim-status")).to_have_text("Player 1 to move.")
    expect(sizes(widget)).to_have_text(["3", "5", "7"])

"""docs/start-app.md, followed in an empty folder with only its ports changed."""

import re
import shlex
import socket
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.server.client import PATIENCE, ROOT, eventually
from tests.server.postgres import free_port


@pytest.fixture
def follow(serve, new_browser, tmp_path):
    """Takes the three steps, with some words of the page changed. Gives a function that opens a tab."""
    port, folder, context, faults = free_port(), tmp_path / "app", new_browser(), []
    manual = (ROOT / "docs/start-app.md").read_text().replace("8000", str(port))
    start, page, host = re.findall(r"^```\w+\n(.*?)^```", manual, re.MULTILINE | re.DOTALL)
    server = serve(*shlex.split(start.removeprefix("cargo run --release -- ")))
    folder.mkdir()

    def is_served():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    def tab(link):
        opened = context.new_page()
        opened.set_default_timeout(PATIENCE * 1000)
        opened.on("pageerror", lambda error: faults.append(str(error)))
        opened.goto(link)
        return opened

    def steps(old="", new=""):
        (folder / "index.html").write_text(page.replace("127.0.0.1:50051", server.address).replace(old, new))
        return tab(re.search(r"<(http://localhost\S+)>", manual)[1]), tab

    with subprocess.Popen([sys.executable, *shlex.split(host.removeprefix("python3 "))], cwd=folder) as site:
        try:
            eventually(is_served)
            yield steps
        finally:
            context.close()
            site.kill()
    assert faults == []


def friends(host, tab):
    expect(host.locator("#news")).to_contain_text("Send this link")
    return host, tab(host.locator("#news").inner_text().split()[-1])


def test_two_tabs_play_to_the_end_through_a_reload(follow):
    host, guest = friends(*follow())
    for page, move in [(host, "take 3 from A"), (guest, "take 5 from B"), (host, "take 7 from C")]:
        page.get_by_role("button", name=move).click()
        expect(page.get_by_role("button")).to_have_count(0)
        page.reload()
    expect(host.locator("#news")).to_have_text("You win!")
    expect(guest.locator("#news")).to_have_text("You lose.")
    host.wait_for_function("board.naturalWidth > 0")


def test_the_page_plays_another_game(follow):
    host, guest = friends(*follow("nim 3 5 7", "cram 4x4"))
    expect(host.get_by_role("button")).to_have_count(24)
    host.get_by_role("button").first.click()
    expect(guest.get_by_role("button")).to_have_count(20)


def test_the_page_plays_a_bot(follow):
    host, _ = follow("PLAYER_OPEN", "PLAYER_MEDIUM")
    host.get_by_role("button", name="take 7 from C").click()
    expect(host.get_by_role("button", name="take 7 from C")).to_have_count(0)
    expect(host.locator("#news")).to_have_text("Your move.")

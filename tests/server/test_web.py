"""gRPC-Web from a page in a real browser."""

import base64
import threading
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import Error as PageError
from playwright.sync_api import sync_playwright

from tests.server.client import path_of, reply_type, request_type, take
from tests.server.process import HTTP, new_key

# `start` opens a call, and `frame` resolves as soon as its next frame has arrived.
PAGE = b"""<!doctype html><script>
const calls = [];
async function start(url, headers, body) {
  const response = await fetch(url, {method: "POST", headers, body: new Uint8Array(body)});
  const text = response.headers.get("content-type").includes("text");
  calls.push({reader: response.body.getReader(), text, letters: "", bytes: []});
  return [calls.length - 1, Object.fromEntries(response.headers)];
}
async function frame(index) {
  const call = calls[index];
  const size = () => 5 + new DataView(new Uint8Array(call.bytes).buffer).getUint32(1);
  while (call.bytes.length < 5 || call.bytes.length < size()) {
    const {value} = await call.reader.read();
    if (!call.text) call.bytes.push(...value);
    else call.letters += String.fromCharCode(...value);
    for (; call.letters.length >= 4; call.letters = call.letters.slice(4))
      call.bytes.push(...Array.from(atob(call.letters.slice(0, 4)), (letter) => letter.charCodeAt(0)));
  }
  return call.bytes.splice(0, size());
}
</script>"""


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("content-type", "text/html")
        self.end_headers()
        self.wfile.write(PAGE)


@pytest.fixture(scope="module")
def origin():
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{site.server_port}"
        site.shutdown()


@pytest.fixture
def page(origin, program):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"))
        page = browser.new_page()
        page.goto(origin)
        yield page
        browser.close()


class WebCall:
    def __init__(self, page, server, name, fields, key="", content_type="application/grpc-web+proto"):
        self.page, self.name = page, name
        message = request_type(name)(**fields).SerializeToString()
        body = b"\0" + len(message).to_bytes(4, "big") + message
        body = base64.b64encode(body) if "text" in content_type else body
        headers = {"content-type": content_type, "accept": content_type, "authorization": f"Bearer {key}"}
        arguments = [f"http://{server.address}{path_of(name)}", headers, list(body)]
        self.index, self.headers = page.evaluate("(arguments_) => start(...arguments_)", arguments)

    def read(self):
        """The next reply, or at the end the trailers' text."""
        frame = bytes(self.page.evaluate("frame", self.index))
        return frame[5:].decode() if frame[0] else reply_type(self.name).FromString(frame[5:])


@pytest.mark.parametrize("content_type", ["application/grpc-web+proto", "application/grpc-web-text"])
def test_a_page_plays_watches_and_reads_errors(serve, page, origin, content_type):
    key, entry = new_key("web")
    server = serve("--cors-origins", f"https://app.example.com, {origin}/", "--api-keys", entry)

    def call(name, **fields):
        return WebCall(page, server, name, fields, key, content_type)

    created = call("NewGame", notation="nim 1 1").read()
    watch = call("WatchGame", game_id=created.game.id)
    assert watch.read().game == created.game

    failed = call("MakeMove", game_id=created.game.id, seat_token="guess", move=take(0, 1)).headers
    assert failed["grpc-status"] == "7" and "seat_token" in failed["grpc-message"]
    assert b"WRONG_TOKEN" in base64.b64decode(failed["grpc-status-details-bin"] + "==")

    for seat, token in enumerate(created.seat_tokens):
        moved = call("MakeMove", game_id=created.game.id, seat_token=token, move=take(seat, 1)).read()
        assert watch.read().game == moved.game
    assert "grpc-status:0" in watch.read()


def test_a_page_of_another_origin_cannot_call(serve, page):
    for server in [serve(), serve("--cors-origins", "https://app.example.com")]:
        with pytest.raises(PageError, match="Failed to fetch"):
            WebCall(page, server, "NewGame", {"notation": "nim 1"})
        assert not server.client.ListGames().games
    assert WebCall(page, serve("--cors-origins", "*"), "ListRulesets", {}).read().rulesets


def test_an_unlisted_origin_is_refused_even_with_no_preflight(serve):
    server = serve()
    request = urllib.request.Request(f"http://{server.address}{path_of('ListGames')}", bytes(5))
    request.add_header("content-type", "application/grpc-web")
    request.add_header("origin", "https://app.example.com")
    with HTTP.open(request) as reply:
        assert reply.headers["grpc-status"] == "7" and "--cors-origins" in reply.headers["grpc-message"]

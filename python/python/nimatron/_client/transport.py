"""Calls and streams over HTTP, tried again until they get through."""

import http.client
import json
import os
import random
import ssl
import struct
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any, NoReturn
from urllib.parse import urlsplit

from nimatron._client.errors import PASSING, ServerError, refusal
from nimatron._core import InvalidArgument, NimatronError

Json = dict[str, Any]
Tls = bool | str | os.PathLike[str] | ssl.SSLContext

HEARTBEAT_SECONDS = 15
# A connection that has gone dead in silence costs this long. Each later try waits twice as long as the last.
FIRST_WAIT_SECONDS = 15.0
# A router may forget a connection that has been idle for longer.
IDLE_SECONDS = 30
ENVELOPE = struct.Struct(">BI")
END_OF_STREAM = 2


class Retries:
    """The time left for trying again after failures that may pass."""

    def __init__(self, seconds: float) -> None:
        self.deadline, self.pause = time.monotonic() + seconds, 0.02

    def left(self) -> float:
        return self.deadline - time.monotonic()

    def wait_or_raise(self, error: NimatronError) -> None:
        """Waits before the next try, or raises `error`."""
        if error.reason not in PASSING or self.left() <= self.pause:
            raise error
        time.sleep(random.SystemRandom().uniform(self.pause / 2, self.pause))
        self.pause = min(2 * self.pause, 2.0)


class Transport:
    def __init__(self, address: str, key: str | None, tls: Tls | None, timeout: float) -> None:
        address = address.strip()
        try:
            url = urlsplit(address if "://" in address else f"{'https' if tls else 'http'}://{address}")
            host, self.port = url.hostname, url.port
        except ValueError:
            host = None
        if not host or url.scheme not in ("http", "https") or url.username or (tls and url.scheme == "http"):
            raise InvalidArgument('an address is "127.0.0.1:50051", or with TLS "https://games.example.com"')
        key = key and key.strip()
        if key and not (key.isascii() and key.isprintable()):
            raise InvalidArgument("key is not one that `nimatron-server new-key` printed")
        self.host, self.prefix, self.timeout = host, url.path.rstrip("/"), timeout
        self.url = f"{url.scheme}://{url.netloc}{self.prefix}"
        self.context = _context(tls) if url.scheme == "https" else None
        self.headers = {"authorization": f"Bearer {key}"} if key else {}
        # Threads share this, by `pop` and `append` alone.
        self.idle: list[tuple[http.client.HTTPConnection, float, int]] = []

    def call(self, name: str, request: Json, timeout: float | None = None) -> Json:
        """The reply. A request that changes a game must have a request id."""
        retries, wait = Retries(self.timeout if timeout is None else timeout), FIRST_WAIT_SECONDS
        while True:
            try:
                return self._call_once(name, request, max(min(wait, retries.left()), 1.0))
            except NimatronError as error:
                wait *= 2 if isinstance(error.__cause__, TimeoutError) else 1
                retries.wait_or_raise(error)

    def stream(self, name: str, request: Callable[[], Json]) -> Iterator[Json]:
        """The messages, with heartbeats. After a break, `request` is asked again where to go on from."""
        retries = None
        while True:
            try:
                for message in self._stream_once(name, request() | {"heartbeat": f"{HEARTBEAT_SECONDS}s"}):
                    retries = None
                    yield message
                return
            except NimatronError as error:
                retries = retries or Retries(self.timeout)
                retries.wait_or_raise(error)

    def close(self) -> None:
        with suppress(IndexError):
            while True:
                self.idle.pop()[0].close()

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "a server and its games cannot be pickled, since they hold its key and connections: "
            "keep a game's id and seat_tokens for Server.game, or its record()"
        )

    def _call_once(self, name: str, request: Json, wait: float) -> Json:
        connection = self._take(wait)
        try:
            with self._failures():
                response = self._send(connection, name, "application/json", json.dumps(request).encode())
                reply: Json = json.loads(response.read())
        except BaseException:
            connection.close()
            raise
        self.idle.append((connection, time.monotonic(), os.getpid()))
        return reply

    def _stream_once(self, name: str, request: Json) -> Iterator[Json]:
        body = json.dumps(request).encode()
        with closing(self._open(2.5 * HEARTBEAT_SECONDS)) as connection, self._failures():
            response = self._send(
                connection, name, "application/connect+json", ENVELOPE.pack(0, len(body)) + body
            )
            with response:
                while True:
                    flags, size = ENVELOPE.unpack(_read(response, ENVELOPE.size))
                    message = json.loads(_read(response, size))
                    if flags & END_OF_STREAM:
                        break
                    yield message
        if "error" in message:
            raise refusal(message["error"])

    def _send(
        self, connection: http.client.HTTPConnection, name: str, content_type: str, body: bytes
    ) -> http.client.HTTPResponse:
        path = f"{self.prefix}/nimatron.v1.{name}"
        connection.request("POST", path, body, self.headers | {"content-type": content_type})
        response = connection.getresponse()
        answered = response.getheader("content-type", "")
        if response.status == 200 and answered.startswith(content_type):
            return response
        if answered.startswith("application/json") and "code" in (error := json.loads(response.read())):
            raise refusal(error)
        unexpected = ServerError(f"{self.url} answered HTTP {response.status} {response.reason}")
        # These are a proxy's words for a server that is away.
        if response.status not in (429, 502, 503, 504):
            need = "" if self.context else ", or does it need https://"
            unexpected = ServerError(f"{unexpected}: is it no Nimatron server, or one of 0.1{need}?")
            unexpected.reason = "not-a-server"
        raise unexpected

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except (OSError, http.client.HTTPException, json.JSONDecodeError) as cause:
            error = ServerError(f"no answer from {self.url}: {str(cause) or type(cause).__name__}")
            if isinstance(cause, ssl.SSLCertVerificationError):
                error.reason = "untrusted-certificate"
            raise error from cause

    def _take(self, wait: float) -> http.client.HTTPConnection:
        with suppress(IndexError):
            while True:
                connection, since, process = self.idle.pop()
                if connection.sock and time.monotonic() - since < IDLE_SECONDS and process == os.getpid():
                    connection.sock.settimeout(wait)
                    return connection
                connection.close()
        return self._open(wait)

    def _open(self, wait: float) -> http.client.HTTPConnection:
        if self.context:
            return http.client.HTTPSConnection(self.host, self.port, timeout=wait, context=self.context)
        return http.client.HTTPConnection(self.host, self.port, timeout=wait)


def _context(tls: Tls | None) -> ssl.SSLContext:
    if isinstance(tls, ssl.SSLContext):
        return tls
    try:
        return ssl.create_default_context(cafile=None if tls is None or isinstance(tls, bool) else tls)
    except OSError as error:
        raise InvalidArgument(f"tls={tls!r} is no PEM file of certificates: {error}") from error


def _read(response: http.client.HTTPResponse, size: int) -> bytes:
    data = response.read(size)
    if len(data) < size:
        raise ConnectionError("the stream was cut")
    return data

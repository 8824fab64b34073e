"""One sandboxed process, seen from outside: asked through a pipe, watched, and killed at any limit."""

from __future__ import annotations

import contextlib
import errno
import fcntl
import json
import os
import select
import signal
import subprocess
import sys
import termios
import threading
import time
from typing import Any

import nimatron._core as _core

from .folders import holds_more_than
from .replies import FAILURES, GARBLED, Reply
from .usage import usage

MOST_OUTPUT = 8 << 20
_MOST_DISK = 256 << 20
_TICK = 0.05
_SIGNALS_SCOPED_FROM = 6  # the version of Landlock that keeps signals inside
# Time spent queueing for a core is not charged, up to this many times the limit.
_MOST_STRETCH = 10
_START = (
    "import sys; sys.path = [*sys.path[1:], sys.argv[1]]; "
    "from _inside.serve import serve; serve(int(sys.argv[2]), int(sys.argv[3]))"
)


class SandboxFault(Exception):
    """The sandbox failed before any code of the submission ran, so the fault is the grader's."""


class Stopped(Exception):
    """The run was interrupted."""


def ending(status: int) -> str:
    """How a process ended, in words."""
    if status >= 0:
        return f"exit status {status}"
    return f"signal {-status} ({signal.strsignal(-status)})"


def _ruleset(plan: dict[str, Any], closing: contextlib.ExitStack) -> tuple[int, ...]:
    """The descriptor of the plan's Landlock ruleset and the call that enters it, or nothing."""
    if not plan["landlock"]:
        return ()
    writable = [plan["home"], os.devnull]
    ruleset = _core._landlock_ruleset(plan["landlock"], plan["readable"], plan["listable"], writable)
    closing.callback(os.close, ruleset[0])
    return ruleset


def _terminal(closing: contextlib.ExitStack) -> tuple[int, int]:
    """Both ends of a pseudo-terminal that hands over whole lines, and neither echoes nor translates."""
    ends = os.openpty()
    for end in ends:
        closing.callback(os.close, end)
    settings = termios.tcgetattr(ends[1])
    settings[1], settings[3] = 0, termios.ICANON
    termios.tcsetattr(ends[1], termios.TCSANOW, settings)
    return ends


def _kill_when_closed(pipe: tuple[int, int], group: int) -> None:
    """Have the kernel kill a process group when the grader ends, even by `kill -9`.

    The grader alone holds both ends of the pipe. Whichever closes first, the other signals its owner.
    """
    if sys.platform == "linux":
        for end in pipe:
            fcntl.fcntl(end, fcntl.F_SETOWN, -group)
            fcntl.fcntl(end, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(end, fcntl.F_SETFL, os.O_ASYNC)


class SandboxedProcess:
    """A confined interpreter. It is told positions and never their answers."""

    def __init__(self, plan: dict[str, Any], stop: threading.Event | None = None) -> None:
        self._plan, self._stop = plan, stop
        self._next_watch = time.monotonic() + _TICK
        self._watches = 0
        self._queued: dict[int, float] = {}
        self._printed = b""
        self.alive = True
        self.seconds = 0.0
        """The time charged for the last request."""

        with contextlib.ExitStack() as theirs, contextlib.ExitStack() as ours:

            def pipe(reader: contextlib.ExitStack, writer: contextlib.ExitStack) -> tuple[int, int]:
                ends = os.pipe()
                reader.callback(os.close, ends[0])
                writer.callback(os.close, ends[1])
                return ends

            incoming, self._requests = pipe(theirs, ours)
            self._replies, outgoing = pipe(ours, theirs)
            self._output, output = pipe(ours, theirs)
            lifeline = pipe(ours, ours)
            ruleset = _ruleset(plan, theirs)
            terminal = _terminal(theirs) if plan.get("terminal") else ()
            here = os.path.dirname(os.path.abspath(__file__))
            self._process = subprocess.Popen(
                [sys.executable, "-S", "-X", "utf8", "-c", _START, here, str(incoming), str(outgoing)],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=(incoming, outgoing, *ruleset[:1], *terminal),
                cwd="/",
                env=plan["environment"],
                start_new_session=True,
            )
            _kill_when_closed(lifeline, self._process.pid)
            self._pipes = ours.pop_all()
        os.set_blocking(self._requests, False)
        self._poll = select.poll()
        self._poll.register(self._replies, select.POLLIN)
        self._poll.register(self._output, select.POLLIN)

        handed = {"ruleset": ruleset, "filters": self._filters(), "terminal": terminal}
        reply = self._exchange(plan | handed, 60, MOST_OUTPUT)
        if reply.value != "ready":
            self.close()
            last_words = reply.printed.strip().rpartition("\n")[2]
            raise SandboxFault(f"the sandbox did not start: {last_words or reply.detail}")

    def ask(self, name: str, arguments: list[Any], seconds: float, most_output: int = MOST_OUTPUT) -> Reply:
        """Send one request. After a limit or an exit, the process is no longer `alive`."""
        return self._exchange([name, arguments], seconds, most_output)

    def close(self) -> None:
        """Kill the process and all that it started."""
        if self.alive:
            self.alive = False
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.kill()
            self._process.wait()
            self._pipes.close()

    def _filters(self) -> list[str]:
        if not self._plan["seccomp"]:
            return []
        signals_kept_in = self._plan["user"] is not None or self._plan["landlock"] >= _SIGNALS_SCOPED_FROM
        return [code.hex() for code in _core._seccomp_filters(None if signals_kept_in else self._process.pid)]

    def _exchange(self, request: object, seconds: float, most_output: int) -> Reply:
        unsent = json.dumps(request).encode() + b"\n"
        line, printed, self._printed = bytearray(), 0, b""
        began, excused = time.monotonic(), 0.0
        while True:
            if unsent:
                unsent = self._send(unsent)
            ready = dict(self._poll.poll(1 if unsent else _TICK * 1000))
            if self._output in ready:
                printed += self._drain()
            if self._replies in ready:
                line += (data := os.read(self._replies, 1 << 16))
                if not data:
                    return self._ended()
            now = time.monotonic()
            if now >= self._next_watch:
                failure, queued = self._watch(now)
                if failure:
                    return failure
                excused = min(excused + queued, now - began, seconds * _MOST_STRETCH)
                if now - began - excused > seconds and not line.endswith(b"\n"):
                    self.seconds = seconds
                    return self._fail("time", f"It gave no answer within {seconds:g} s.")
            self.seconds = now - began - excused
            if printed > most_output or len(line) > 8 * most_output:
                return self._fail("output", f"It printed more than {most_output >> 20} MB.")
            if line.endswith(b"\n"):
                return self._read(line)
            if not ready and self._process.poll() is not None:  # a fork of it still holds the pipe
                return self._ended()

    def _send(self, data: bytes) -> bytes:
        try:
            return data[os.write(self._requests, data) :]
        except BlockingIOError:
            return data
        except BrokenPipeError:
            return b""

    def _drain(self) -> int:
        data = os.read(self._output, 1 << 16)
        if not data:
            self._poll.unregister(self._output)
        self._printed = (self._printed + data)[-600:]
        return len(data)

    def _watch(self, now: float) -> tuple[Reply | None, float]:
        """Any limit that is broken, and how long the process has queued for a core since the last watch."""
        if self._stop and self._stop.is_set():
            self.close()
            raise Stopped
        self._next_watch = now + _TICK
        self._watches += 1
        used, plan = usage(self._process.pid), self._plan
        if used.tasks > plan["processes"] + 1:
            return self._over("processes"), 0
        if used.memory > plan["memory"]:
            return self._over("memory"), 0
        if self._watches % 4 == 0 and holds_more_than(plan["home"], _MOST_DISK):
            return self._over("disk"), 0
        queued = max((total - self._queued.get(p, 0) for p, total in used.queued.items()), default=0)
        self._queued = used.queued
        return None, queued

    def _read(self, line: bytearray) -> Reply:
        """The submission runs in the process that replies, so a reply is checked like any other input."""
        try:
            fields = json.loads(line)
            shown, failure, detail = (fields.get(key, "") for key in ("shown", "failure", "detail"))
            if isinstance(shown, str) and isinstance(detail, str) and (failure == "" or failure in FAILURES):
                detail = detail[:3000].replace(self._plan["folder"] + os.sep, "")
                if failure == "processes" and usage(self._process.pid).tasks <= self._plan["processes"]:
                    return self._fail(failure, f"The system started no process: {os.strerror(errno.EAGAIN)}.")
                if failure in ("memory", "processes"):  # what it holds would count against the next call
                    return self._over(failure)
                return Reply(fields.get("value"), shown[:200], failure, detail, self._tail())
        except (ValueError, TypeError, AttributeError, RecursionError):
            pass
        return self._fail(GARBLED.failure, GARBLED.detail)

    def _ended(self) -> Reply:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(0.2)
        if self._output in dict(self._poll.poll(0)):
            self._drain()
        self.close()
        return self._fail(
            "exit", f"The process ended before it answered, with {ending(self._process.wait())}."
        )

    def _over(self, limit: str) -> Reply:
        details = {
            "processes": f"It had more than {self._plan['processes']} processes and threads.",
            "memory": f"It used more than {self._plan['memory'] >> 20} MB of memory.",
            "disk": f"It wrote more than {_MOST_DISK >> 20} MB of files.",
        }
        return self._fail(limit, details[limit])

    def _fail(self, failure: str, detail: str) -> Reply:
        self.close()
        # What a killed process had printed depends on the moment, and would make reports differ.
        return Reply(failure=failure, detail=detail, printed=self._tail() if failure == "exit" else "")

    def _tail(self) -> str:
        return self._printed.decode(errors="replace")

"""When to try again, and for how long."""

from __future__ import annotations

import random
import time
from collections.abc import Callable, Generator
from typing import TypeVar

import grpc

from ._errors import HanabiError, translated

_Reply = TypeVar("_Reply")

PATIENCE_SECONDS = 30
BUSY = ("SERVER_BUSY", "RATE_LIMITED")
"""The reasons of a server that did nothing, and asks to be called later."""

_FIRST_PAUSE_SECONDS = 0.05
_LONGEST_PAUSE_SECONDS = 1.0


def may_pass(error: HanabiError) -> bool:
    """Whether a stream that ended so is worth opening again."""
    return error.code == grpc.StatusCode.UNAVAILABLE or error.reason in BUSY


class Patience:
    """Pauses that grow, for `seconds` from the first of them."""

    def __init__(self, seconds: float = PATIENCE_SECONDS) -> None:
        self._seconds = seconds
        self.renew()

    def renew(self) -> None:
        """Starts afresh at the next pause."""
        self._end: float | None = None
        self._pause = _FIRST_PAUSE_SECONDS

    def pause(self) -> bool:
        """Sleeps before another attempt, or returns False if there is no time for one."""
        pause = self.next_pause()
        time.sleep(pause or 0)
        return pause is not None

    def next_pause(self) -> float | None:
        """The seconds to sleep before another attempt, or None if there is no time for one."""
        now = time.monotonic()
        if self._end is None:
            self._end = now + self._seconds
        # Jitter keeps clients that were refused together from returning together. The module's own
        # generator is the program's, which may have seeded it.
        pause = self._pause * random.SystemRandom().uniform(0.5, 1)
        if now + pause >= self._end:
            return None
        self._pause = min(2 * self._pause, _LONGEST_PAUSE_SECONDS)
        return pause


def replies(call: Callable[[], grpc._CallIterator[_Reply]]) -> Generator[_Reply, None, None]:
    """The replies of a stream, which is opened again while a busy server refuses to start it."""
    patience, started = Patience(), False
    while True:
        stream = call()
        try:
            with translated():
                for reply in stream:
                    started = True
                    yield reply
            return
        except HanabiError as error:
            if started or error.reason not in BUSY or not patience.pause():
                raise
        finally:
            stream.cancel()

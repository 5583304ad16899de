"""A bot's stream, which is read and written while the bot thinks."""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from queue import SimpleQueue

from ._client import Client
from ._errors import translated
from .v1.arena_pb2 import BotAnswer, BotHello, ConnectRequest, ConnectResponse

# Quick answers wait this long for others, since a message costs more than a quick move.
_FLUSH_SECONDS = 0.02
_SEND_SECONDS = 1


class BotStream:
    def __init__(self, client: Client, hello: BotHello) -> None:
        self.ended = False
        """Whether the server has hung up, though some of its messages may be unread."""
        self._inbox: SimpleQueue[ConnectResponse | Exception | None] = SimpleQueue()
        self._answers: deque[BotAnswer] = deque()
        self._flush, self._sent = threading.Event(), threading.Event()
        self._flushed_at = time.monotonic()
        self._call = client.arena.Connect(self._requests(hello))
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __iter__(self) -> Iterator[ConnectResponse]:
        while (received := self._inbox.get()) is not None:
            if isinstance(received, Exception):
                raise received
            self._flushed_at = time.monotonic()
            yield received

    def send(self, answer: BotAnswer) -> None:
        self._answers.append(answer)
        if time.monotonic() - self._flushed_at >= _FLUSH_SECONDS:
            # The next move may hold the interpreter's lock, and so keep this answer from leaving.
            self._sent.clear()
            self.flush()
            if not self.ended:
                self._sent.wait(_SEND_SECONDS)
            self._flushed_at = time.monotonic()

    def send_all(self, answers: Iterable[BotAnswer]) -> None:
        """Safe on any thread."""
        self._answers.extend(answers)
        self.flush()

    def fail(self, error: Exception) -> None:
        """Has the bot's own thread raise `error`."""
        self._inbox.put(error)

    def flush(self) -> None:
        self._flush.set()

    def close(self) -> None:
        self._call.cancel()
        self._reader.join()

    def _read(self) -> None:
        """Reads ahead, since the end of a stream shows only after its last message."""
        try:
            with translated():
                for message in self._call:
                    self._inbox.put(message)
        except Exception as error:  # noqa: BLE001 (raised again on the bot's thread)
            self._inbox.put(error)
        finally:
            self.ended = True
            self._sent.set()
            self._inbox.put(None)

    def _requests(self, hello: BotHello) -> Iterator[ConnectRequest]:
        """gRPC reads these on a thread of its own, and asks for the next once one is sent."""
        yield ConnectRequest(hello=hello)
        while not self.ended:
            self._flush.wait(_FLUSH_SECONDS)
            self._flush.clear()
            if ready := len(self._answers):
                yield ConnectRequest(answers=[self._answers.popleft() for _ in range(ready)])
            if not self._answers:
                self._sent.set()

from __future__ import annotations

import logging
import os
import threading
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator, Sequence

import grpc

from ._client import Client
from ._errors import HanabiError, translated
from .v1 import arena_pb2
from .v1.arena_pb2 import BotAnswer, BotGameOver, BotHello, BotTurn, ConnectRequest
from .v1.types_pb2 import Move, Observation

_log = logging.getLogger("hanabi_arena")
# Answers wait this long for the rest of their batch, so a slow turn holds up no earlier one.
_FLUSH_SECONDS = 0.02
_RETRY_SECONDS = 0.25


class _Outbox:
    """The requests of one stream. gRPC reads them on a thread of its own."""

    def __init__(self, hello: BotHello) -> None:
        self.hello = hello
        self.answers: deque[BotAnswer] = deque()
        self.flush = threading.Event()
        self.closed = False

    def __iter__(self) -> Iterator[ConnectRequest]:
        yield ConnectRequest(hello=self.hello)
        while not self.closed:
            self.flush.wait(_FLUSH_SECONDS)
            self.flush.clear()
            if ready := len(self.answers):
                yield ConnectRequest(answers=[self.answers.popleft() for _ in range(ready)])


class BaseBot(ABC):
    """What `Bot` and `HleBot` share. One object plays many games, whose turns interleave."""

    version: str = ""
    """Recorded in the manifest of each tournament."""

    @property
    def current_turn(self) -> BotTurn:
        """The turn being answered: its `game_id`, `seat`, `move_seconds` and `advice_allowed`."""
        return self.__turn

    @property
    def connection(self) -> Client:
        """The client of the server, while the bot runs."""
        return self.__client

    @abstractmethod
    def _encoding(self) -> arena_pb2.BotEncoding.ValueType: ...

    @abstractmethod
    def _answer(self, turn: BotTurn) -> BotAnswer: ...

    def game_over(self, ending: BotGameOver) -> None:  # noqa: B027
        """Called when a game ends. A bot that remembers its games forgets one here."""

    def run(
        self, name: str | None = None, *, address: str | None = None, retry_seconds: float = 30
    ) -> None:
        """Plays until the server needs the bot no more, and reconnects for `retry_seconds`.

        `name` is $HANABI_BOT_NAME by default, or else the class's name. The address and the API key
        are found as by `Client`. `hanabi tournament` sets all three.
        """
        name = name or os.environ.get("HANABI_BOT_NAME") or type(self).__name__
        last_heard = time.monotonic()
        while True:
            connected = False
            try:
                # A new channel each time, since an old one waits ever longer between its attempts.
                with Client(address) as client:
                    for _ in self._play(client, name):
                        connected = True
                return
            except HanabiError as error:
                if connected:
                    last_heard = time.monotonic()
                lost = error.code == grpc.StatusCode.UNAVAILABLE
                if not lost or time.monotonic() - last_heard >= retry_seconds:
                    raise
            time.sleep(_RETRY_SECONDS)

    def _play(self, client: Client, name: str) -> Iterator[None]:
        """Plays on one stream, and yields after each of the server's messages."""
        self.__client = client
        outbox = _Outbox(BotHello(name=name, version=self.version, encoding=self._encoding()))
        stream = client.arena.Connect(iter(outbox))
        try:
            with translated():
                for message in stream:
                    for warning in message.warnings:
                        _log.warning("%s: %s", name, warning)
                    for turn in message.turns:
                        self.__turn = turn
                        outbox.answers.append(self._answer(turn))
                    outbox.flush.set()
                    for ending in message.games_over:
                        self.game_over(ending)
                    yield
        finally:
            outbox.closed = True
            stream.cancel()


class Bot(BaseBot):
    """A tournament bot. Write `act`, and call `run`."""

    brief: bool = False
    """If true, observations lack `events` and `variant`: faster, but of no use for advice."""

    @abstractmethod
    def act(self, observation: Observation) -> Move:
        """Chooses one of `observation.legal_moves`."""

    def advice(self, observation: Observation, *, agent: str = "epistemic") -> Move:
        """The move that a built-in agent would make, if the tournament allows asking."""
        return self.connection.recommend(observation, agent=agent).moves[0].move

    def _encoding(self) -> arena_pb2.BotEncoding.ValueType:
        return arena_pb2.BOT_ENCODING_BRIEF if self.brief else arena_pb2.BOT_ENCODING_FULL

    def _answer(self, turn: BotTurn) -> BotAnswer:
        move = self.act(turn.observation)
        if not isinstance(move, Move):
            raise TypeError(
                f"{type(self).__name__}.act returned {type(move).__name__}, not a Move; "
                "return one of observation.legal_moves, or a move such as hanabi_arena.play(1)"
            )
        return BotAnswer(turn_id=turn.turn_id, move=move)


class HleBot(BaseBot):
    """A tournament bot for a policy trained on the Hanabi Learning Environment's vectors."""

    @abstractmethod
    def act(self, vector: bytes, legal_actions: Sequence[int]) -> int:
        """Chooses an action. `numpy.frombuffer(vector, numpy.uint8)` is HLE's vector of 0 and 1."""

    def _encoding(self) -> arena_pb2.BotEncoding.ValueType:
        return arena_pb2.BOT_ENCODING_HLE

    def _answer(self, turn: BotTurn) -> BotAnswer:
        action = self.act(turn.hle.vector, list(turn.hle.legal_actions))
        return BotAnswer(turn_id=turn.turn_id, hle_action=int(action))

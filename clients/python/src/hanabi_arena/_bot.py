from __future__ import annotations

import logging
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import SupportsInt, TypeAlias, TypeVar

from ._bot_stream import BotStream
from ._client import Client
from ._errors import HanabiError, translated
from ._requests import situation
from ._retry import PATIENCE_SECONDS, Patience, may_pass
from .v1 import arena_pb2
from .v1.advisor_pb2 import BatchRecommendRequest
from .v1.arena_pb2 import BotAnswer, BotGameOver, BotHello, BotTurn
from .v1.types_pb2 import Move, Observation

_log = logging.getLogger("hanabi_arena")
# The server keeps no more by default, and whole notes could make a batch of answers too large.
NOTE_CHARS = 300
_Choice = TypeVar("_Choice")

Noted: TypeAlias = _Choice | tuple[_Choice, str]
"""A choice, alone or with a note that a tournament keeps beside it."""


class BaseBot(ABC):
    """What all bots share. One object plays many games, whose turns interleave."""

    version: str = ""
    """Recorded in the manifest of each tournament."""

    every_turn: bool = False
    """If true, turns come with `hle.earlier_vectors`, and a game's end with `last_views`."""

    __turn: BotTurn | None = None
    __client: Client | None = None

    @property
    def current_turn(self) -> BotTurn:
        """The turn being answered: its `game_id`, `seat`, `move_seconds` and `advice_allowed`.

        If you call `act` yourself, as in a unit test, it is an empty turn, which allows no advice.
        """
        return BotTurn() if self.__turn is None else self.__turn

    @property
    def connection(self) -> Client:
        """The client of the server, while the bot runs."""
        if self.__client is None:
            raise RuntimeError(
                f"{type(self).__name__} is not running, so it has no server to ask; "
                "in a test, use hanabi_arena.put_turn(bot, game)"
            )
        return self.__client

    @abstractmethod
    def _encoding(self) -> arena_pb2.BotEncoding.ValueType: ...

    @abstractmethod
    def _answer(self, turn: BotTurn) -> BotAnswer: ...

    def game_over(self, ending: BotGameOver) -> None:  # noqa: B027
        """Called when a game ends. A bot that remembers its games forgets one here."""

    def run(
        self,
        name: str | None = None,
        *,
        address: str | None = None,
        retry_seconds: float = PATIENCE_SECONDS,
    ) -> None:
        """Plays until the server needs the bot no more, and reconnects when it is cut off.

        It gives up `retry_seconds` after the loss of a connection.
        `name` is $HANABI_BOT_NAME by default, or else the class's name. The address and the API key
        are found as by `Client`. `hanabi tournament` sets all three.
        """
        name = name or os.environ.get("HANABI_BOT_NAME") or self._usual_name()
        self._play(lambda: Client(address), name, Patience(retry_seconds))

    def _play(self, connect: Callable[[], Client], name: str, patience: Patience) -> None:
        while True:
            try:
                # A new channel each time, since an old one waits ever longer between its attempts.
                with connect() as client:
                    return self._play_stream(client, name, patience)
            except HanabiError as error:
                if not (may_pass(error) and patience.pause()):
                    raise

    def _play_stream(self, client: Client, name: str, patience: Patience) -> None:
        self.__client = client
        with closing(BotStream(client, self._hello(name))) as stream:
            for message in stream:
                patience.renew()
                for warning in message.warnings:
                    _log.warning("%s: %s", name, warning)
                self._take(message.turns, stream)
                stream.flush()
                for ending in message.games_over:
                    self.game_over(ending)

    def _usual_name(self) -> str:
        return type(self).__name__

    def _usual_move_seconds(self) -> float:
        """Its clock in `assess`, unless the caller sets one."""
        return 10

    def _hello(self, name: str) -> BotHello:
        """Called once for each connection."""
        return BotHello(
            name=name, version=self.version, encoding=self._encoding(), every_turn=self.every_turn
        )

    def _take(self, turns: Sequence[BotTurn], stream: BotStream) -> None:
        for turn in turns:
            if stream.ended:
                break
            self.__turn = turn
            stream.send(self._answer(turn))


def _with_note(chosen: Noted[_Choice], chooser: object) -> tuple[_Choice, str]:
    if not isinstance(chosen, tuple):
        return chosen, ""
    if len(chosen) != 2 or not isinstance(chosen[1], str):
        raise TypeError(f"{type(chooser).__name__}.act returned a tuple that is not (move, note)")
    return chosen[0], chosen[1][:NOTE_CHARS].encode(errors="replace").decode()


def move_answer(turn: BotTurn, chosen: Noted[Move], chooser: object) -> BotAnswer:
    move, note = _with_note(chosen, chooser)
    if not isinstance(move, Move):
        raise TypeError(
            f"{type(chooser).__name__}.act returned {type(move).__name__}, not a Move; "
            "return one of observation.legal_moves, or a move such as hanabi_arena.play(1)"
        )
    return BotAnswer(turn_id=turn.turn_id, move=move, note=note)


def action_answer(turn: BotTurn, chosen: Noted[SupportsInt | None], chooser: object) -> BotAnswer:
    action, note = _with_note(chosen, chooser)
    if action is None or isinstance(action, Move):
        raise TypeError(
            f"{type(chooser).__name__}.act returned {type(action).__name__}, not a number; "
            "return one of legal_actions"
        )
    return BotAnswer(turn_id=turn.turn_id, hle_action=int(action), note=note)


class Bot(BaseBot):
    """A tournament bot. Write `act`, and call `run`."""

    brief: bool = False
    """If true, observations lack `events` and `variant`: faster, but of no use for advice."""

    @abstractmethod
    def act(self, observation: Observation) -> Noted[Move]:
        """Chooses one of `observation.legal_moves`, alone or as `(move, "a note")`."""

    def advice(self, observation: Observation, *, agent: str = "epistemic") -> Move:
        """The move that a built-in agent would make, if the tournament allows asking."""
        # A batch leaves out the reasons, which take longer than the move.
        request = BatchRecommendRequest(situations=[situation(observation)], agent=agent)
        with translated():
            result = self.connection.advisor.BatchRecommend(request).results[0]
        if result.HasField("refusal"):
            # This raises the refusal with its own status.
            return self.connection.recommend(observation, agent=agent).moves[0].move
        return result.advice.moves[0].move

    def _encoding(self) -> arena_pb2.BotEncoding.ValueType:
        return arena_pb2.BOT_ENCODING_BRIEF if self.brief else arena_pb2.BOT_ENCODING_FULL

    def _answer(self, turn: BotTurn) -> BotAnswer:
        return move_answer(turn, self.act(turn.observation), self)


class HleBot(BaseBot):
    """A tournament bot for a policy trained on the Hanabi Learning Environment's vectors.

    It is shown its own turns alone. A recurrent policy needs `HlePlayer`.
    """

    @abstractmethod
    def act(self, vector: bytes, legal_actions: Sequence[int]) -> Noted[int]:
        """Chooses an action. `numpy.frombuffer(vector, numpy.uint8)` is HLE's vector of 0 and 1."""

    def _encoding(self) -> arena_pb2.BotEncoding.ValueType:
        return arena_pb2.BOT_ENCODING_HLE

    def _answer(self, turn: BotTurn) -> BotAnswer:
        return action_answer(turn, self.act(turn.hle.vector, list(turn.hle.legal_actions)), self)

"""Bots with memory: one object for each game and seat, which is told of every turn."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, SupportsInt, TypeVar

from ._bot import BaseBot, Noted, action_answer, move_answer
from .v1 import arena_pb2
from .v1.arena_pb2 import BotAnswer, BotGameOver, BotHello, BotTurn
from .v1.types_pb2 import Event, Move, Observation, Rules

_Player = TypeVar("_Player")


class Player(ABC):
    """One seat of one game. `Mine.bot(...)` is a bot that makes a `Mine(...)` for each."""

    def observe(self, event: Event) -> None:  # noqa: B027
        """Told of each event once, in order: the deal, every seat's moves, and the end."""

    @abstractmethod
    def act(self, observation: Observation) -> Noted[Move]:
        """Chooses one of `observation.legal_moves`, once it has been told all earlier events."""

    @classmethod
    def bot(cls, *args: Any, **kwargs: Any) -> BaseBot:
        """The arguments are those of the class."""
        return _EventBot(partial(cls, *args, **kwargs), cls.__name__)


class HlePlayer(ABC):
    """As `Player`, with the seat's HLE vector for each turn, as a recurrent policy was trained."""

    def start(self, rules: Rules, seat: int) -> None:  # noqa: B027
        """Called before the first vector."""

    def observe(self, vector: bytes) -> None:  # noqa: B027
        """Gets the vector of each turn of another seat, and the one after the last move."""

    @abstractmethod
    def act(self, vector: bytes, legal_actions: Sequence[int]) -> Noted[SupportsInt]:
        """Gets the vector of each of its own turns, and chooses an action."""

    @classmethod
    def bot(cls, *args: Any, **kwargs: Any) -> BaseBot:
        """The arguments are those of the class."""
        return VectorBot(partial(cls, *args, **kwargs), cls.__name__)


@dataclass
class _Seated(Generic[_Player]):
    player: _Player
    turn: int = 0
    """The last one that it was shown."""


class _PlayersBot(BaseBot, Generic[_Player]):
    every_turn = True

    def __init__(self, make: Callable[[], _Player], name: str) -> None:
        self._make, self._player_name = make, name
        self._seated: dict[tuple[str, int], _Seated[_Player]] = {}

    def _usual_name(self) -> str:
        return self._player_name

    def _hello(self, name: str) -> BotHello:
        # A new connection is sent each game from its start.
        self._seated = {}
        return super()._hello(name)

    def _seat(self, turn: BotTurn, number: int) -> _Seated[_Player]:
        seated = self._seated.get(key := (turn.game_id, turn.seat))
        is_again = turn.refusal or not turn.turn_id
        # After a pause, a game starts again under the same id.
        if seated is None or number < seated.turn or (number == seated.turn and not is_again):
            seated = self._seated[key] = _Seated(self._make())
        return seated

    @abstractmethod
    def _catch_up(self, turn: BotTurn) -> _Player: ...

    def game_over(self, ending: BotGameOver) -> None:
        for view in ending.last_views:
            if (view.game_id, view.seat) in self._seated:
                self._catch_up(view)
                del self._seated[view.game_id, view.seat]


class _EventBot(_PlayersBot[Player]):
    def _encoding(self) -> arena_pb2.BotEncoding.ValueType:
        return arena_pb2.BOT_ENCODING_FULL

    def _catch_up(self, turn: BotTurn) -> Player:
        seen = turn.observation
        seated = self._seat(turn, seen.turn)
        # Before turn T come the deal and T - 1 moves.
        for event in seen.events[seated.turn :]:
            seated.player.observe(event)
        seated.turn = seen.turn
        return seated.player

    def _answer(self, turn: BotTurn) -> BotAnswer:
        player = self._catch_up(turn)
        return move_answer(turn, player.act(turn.observation), player)


class VectorBot(_PlayersBot[HlePlayer]):
    def _encoding(self) -> arena_pb2.BotEncoding.ValueType:
        return arena_pb2.BOT_ENCODING_HLE

    def _catch_up(self, turn: BotTurn) -> HlePlayer:
        seated = self._seat(turn, turn.hle.turn)
        if seated.turn == 0:
            seated.player.start(turn.hle.rules, turn.seat)
        for vector in turn.hle.earlier_vectors:
            seated.player.observe(vector)
        if not turn.turn_id and turn.hle.turn > seated.turn:
            seated.player.observe(turn.hle.vector)
        seated.turn = turn.hle.turn
        return seated.player

    def _answer(self, turn: BotTurn) -> BotAnswer:
        player = self._catch_up(turn)
        action = player.act(turn.hle.vector, list(turn.hle.legal_actions))
        return action_answer(turn, action, player)

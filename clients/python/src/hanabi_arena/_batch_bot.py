"""Bots that choose many moves in one call, as a network on an accelerator likes to."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import SupportsInt, TypeVar

from ._bot import BaseBot, Noted, action_answer, move_answer
from ._bot_stream import BotStream
from .v1 import arena_pb2
from .v1.arena_pb2 import BotAnswer, BotTurn
from .v1.types_pb2 import Move, Observation

_Choice = TypeVar("_Choice")


class _Batching(BaseBot):
    __turns: Sequence[BotTurn] = ()

    @property
    def current_turns(self) -> Sequence[BotTurn]:
        """The turns being answered, in the order of the arguments of `act`."""
        return self.__turns

    @abstractmethod
    def _answers(self, turns: Sequence[BotTurn]) -> list[BotAnswer]: ...

    def _answer(self, turn: BotTurn) -> BotAnswer:
        return self._answers([turn])[0]

    def _take(self, turns: Sequence[BotTurn], stream: BotStream) -> None:
        if turns and not stream.ended:
            self.__turns = list(turns)
            stream.send_all(self._answers(self.__turns))

    def _paired(self, choices: Iterable[_Choice]) -> Iterator[tuple[BotTurn, _Choice]]:
        name, turns = type(self).__name__, self.current_turns
        if not isinstance(choices, Iterable):
            raise TypeError(f"{name}.act returned {type(choices).__name__}, not one for each turn")
        if len(chosen := list(choices)) != len(turns):
            raise ValueError(f"{name}.act returned {len(chosen)} choices for {len(turns)} turns")
        return zip(turns, chosen, strict=True)


class BatchBot(_Batching):
    """As `Bot`, with all the turns that are waiting in one call."""

    brief: bool = False
    """As in `Bot`."""

    @abstractmethod
    def act(self, observations: Sequence[Observation]) -> Iterable[Noted[Move]]:
        """Chooses a legal move for each observation, in order."""

    def _encoding(self) -> arena_pb2.BotEncoding.ValueType:
        return arena_pb2.BOT_ENCODING_BRIEF if self.brief else arena_pb2.BOT_ENCODING_FULL

    def _answers(self, turns: Sequence[BotTurn]) -> list[BotAnswer]:
        moves = self.act([turn.observation for turn in turns])
        return [move_answer(turn, move, self) for turn, move in self._paired(moves)]


class HleBatchBot(_Batching):
    """As `HleBot`, with all the turns that are waiting in one call."""

    @abstractmethod
    def act(
        self, vectors: Sequence[bytes], legal_actions: Sequence[Sequence[int]]
    ) -> Iterable[Noted[SupportsInt]]:
        """Chooses an action for each vector, in order."""

    def _encoding(self) -> arena_pb2.BotEncoding.ValueType:
        return arena_pb2.BOT_ENCODING_HLE

    def _answers(self, turns: Sequence[BotTurn]) -> list[BotAnswer]:
        legal_actions = [list(turn.hle.legal_actions) for turn in turns]
        actions = self.act([turn.hle.vector for turn in turns], legal_actions)
        return [action_answer(turn, action, self) for turn, action in self._paired(actions)]

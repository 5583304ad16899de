"""The interface of HLE's `rl_env`, so that its agents and scripts run with one import changed.

Observations have all of its keys but "pyhanabi". Needs the extra `numpy`.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from ._bot import BaseBot
from ._hle_dict import RANKS, Action, Follower, Layout, Observed, variant_of
from ._player import HlePlayer, VectorBot
from .env import Batch, VectorEnv
from .v1.types_pb2 import Rules

__all__ = ["Agent", "HanabiEnv", "bot", "make"]

_MINIMAL, _CARD_KNOWLEDGE = 0, 1
_SMALL = {"hand_size": 2, "max_information_tokens": 3, "max_life_tokens": 1}
_NAMED: dict[str, dict[str, int]] = {
    "Hanabi-Full": {},
    "Hanabi-Full-CardKnowledge": {},
    "Hanabi-Full-Minimal": {"observation_type": _MINIMAL},
    "Hanabi-Small": {"colors": 2, **_SMALL},
    "Hanabi-Very-Small": {"colors": 1, **_SMALL},
}
_DEFAULTS: dict[str, Any] = {
    "players": 2,
    "colors": 5,
    "ranks": RANKS,
    "hand_size": None,
    "max_information_tokens": 8,
    "max_life_tokens": 3,
    "seed": -1,
    "observation_type": _CARD_KNOWLEDGE,
    "random_start_player": False,
}
_SUPPORTED: dict[str, tuple[object, ...]] = {
    "ranks": (RANKS,),
    "observation_type": (_MINIMAL, _CARD_KNOWLEDGE),
    "random_start_player": (False,),
}


class Agent:
    """The base class of HLE's agents, which take a `config` and have `act(observation)`."""

    def __init__(self, config: Mapping[str, Any], *args: Any, **kwargs: Any) -> None:
        self.config = config

    def act(self, observation: Observed) -> Action | int | None:
        """An action on the agent's own turn, and None on another's."""
        raise NotImplementedError


class HanabiEnv:
    """`config` has HLE's keys. A seed gives other deals than in HLE."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        for key, value in config.items():
            if key not in _DEFAULTS:
                raise ValueError(f"there is no setting {key!r}; there are {', '.join(_DEFAULTS)}")
            if value not in _SUPPORTED.get(key, (value,)):
                raise ValueError(f"{key} is {value!r}; only {_SUPPORTED[key]} are supported")
        config = {**_DEFAULTS, **config}
        self.players: int = config["players"]
        rules = Rules(
            variant=variant_of(config["colors"]),
            players=self.players,
            hand_size=config["hand_size"] or (5 if self.players < 4 else 4),
            max_clue_tokens=config["max_information_tokens"],
            lives=config["max_life_tokens"],
        )
        seed = None if config["seed"] == -1 else config["seed"]
        self._env = VectorEnv(rules=rules, seed=seed, all_seats=True)
        self._layout = Layout(self._env.rules)
        self._is_minimal = config["observation_type"] == _MINIMAL
        self._followers: list[Follower] = []
        self._next_game: Batch | None = None

    def vectorized_observation_shape(self) -> list[int]:
        knowledge = self._layout.parts["knowledge"]
        return [knowledge.start if self._is_minimal else knowledge.stop]

    def num_moves(self) -> int:
        return self._env.action_count

    def reset(self) -> Observed:
        batch, self._next_game = self._next_game or self._env.reset(), None
        self._followers = [Follower(self._layout, seat) for seat in range(self.players)]
        return self._observed(batch.observations[0], batch.legal_actions[0])

    def step(self, action: Action | int) -> tuple[Observed, int, bool, dict[str, Any]]:
        if self._next_game or not self._followers:
            raise RuntimeError("no game is in progress; call reset()")
        batch = self._env.step([self._layout.number(action)])
        vectors, masks, done = batch.observations[0], batch.legal_actions[0], bool(batch.done[0])
        if done:
            self._next_game, vectors, masks = batch, batch.final_observations[0], masks & False
        return self._observed(vectors, masks), int(batch.rewards[0]), done, {}

    def _observed(self, vectors: Any, masks: Any) -> Observed:
        seats = []
        for follower, vector, mask in zip(self._followers, vectors, masks, strict=True):
            bits, (size,) = vector.tobytes(), self.vectorized_observation_shape()
            seen = follower.read(bits[:size].ljust(len(bits), b"\0"), np.flatnonzero(mask).tolist())
            del seen["vectorized"][size:]
            seats.append(seen)
        return {"player_observations": seats, "current_player": seats[0]["current_player"]}


def make(
    environment_name: str = "Hanabi-Full", num_players: int = 2, pyhanabi_path: str | None = None
) -> HanabiEnv:
    """One of HLE's named environments. `pyhanabi_path` is not needed, and is ignored."""
    if environment_name not in _NAMED:
        raise ValueError(f"there is no environment {environment_name!r}; use {', '.join(_NAMED)}")
    return HanabiEnv({**_NAMED[environment_name], "players": num_players})


class _AgentPlayer(HlePlayer):
    def __init__(self, agent_class: type, args: Sequence[Any], kwargs: Mapping[str, Any]) -> None:
        self._agent_class, self._args, self._kwargs = agent_class, args, kwargs
        self._seen: Observed = {}

    def start(self, rules: Rules, seat: int) -> None:
        self._layout = Layout(rules)
        self._follower = Follower(self._layout, seat)
        config = {"players": rules.players, "information_tokens": rules.max_clue_tokens}
        self._agent = self._agent_class(config, *self._args, **self._kwargs)

    def observe(self, vector: bytes) -> None:
        self._seen = self._follower.read(vector, ())
        # HLE's scripts never show an agent the end, at which it might be asked to move.
        if self._seen["current_player_offset"]:
            self._agent.act(self._seen)

    def act(self, vector: bytes, legal_actions: Sequence[int]) -> int:
        # A turn that is asked again must not be followed twice.
        if self._seen.get("current_player_offset") != 0:
            self._seen = self._follower.read(vector, legal_actions)
        return self._layout.number(self._agent.act(self._seen))


def bot(agent_class: type, *args: Any, **kwargs: Any) -> BaseBot:
    """A bot for `assess` or a tournament, with `agent_class(config, ...)` in each of its seats."""
    return VectorBot(partial(_AgentPlayer, agent_class, args, kwargs), agent_class.__name__)

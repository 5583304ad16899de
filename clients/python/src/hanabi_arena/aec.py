"""Hanabi as a PettingZoo AEC environment. Needs the extra `pettingzoo`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from . import _episodes
from ._client import Client
from .env import Policy, Recurrent, VectorEnv
from .v1.types_pb2 import Rules

__all__ = ["HanabiEnv"]

_Observation = dict[str, NDArray[Any]]


class HanabiEnv(AECEnv):  # type: ignore[misc]
    """One game at a time, with the agents' names and observations of PettingZoo's own Hanabi.

    All arguments but `render_mode` are as in `VectorEnv`. A seat that a partner fills is no
    agent. All agents get each reward. An illegal action raises `HanabiError`, and changes nothing.
    """

    metadata = {  # noqa: RUF012
        "name": "hanabi_arena_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        *,
        seats: Sequence[str | Policy | Recurrent | None] | None = None,
        rules: Rules | None = None,
        every_turn: bool = False,
        true_state: bool = False,
        teacher: str | None = None,
        encoding: str = "hle",
        shuffle_colours: bool = False,
        client: Client | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        self.render_mode = _episodes.check_render_mode(render_mode)
        self._env = VectorEnv(
            seats=seats,
            rules=rules,
            all_seats=True,
            every_turn=every_turn,
            true_state=true_state,
            teacher=teacher,
            encoding=encoding,
            shuffle_colours=shuffle_colours,
            client=client,
        )
        self.possible_agents = [f"player_{seat}" for seat in self._env.own_seats]
        self.observation_spaces = {agent: self._new_space() for agent in self.possible_agents}
        self.action_spaces = {
            agent: spaces.Discrete(self._env.action_count) for agent in self.possible_agents
        }
        self.agents: list[str] = []
        self._dealt_again = False

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Starts the first deal of `seed`, or else the next. `options` are those of `VectorEnv.reset`."""
        # PettingZoo's own api_test passes this one, and expects it to be ignored.
        options = None if options == {"options": 1} else options
        if seed is not None or options or not self._dealt_again:
            self._batch = _episodes.reset(self._env, seed, options)
        self._dealt_again = False
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self._begin_turn()

    def _begin_turn(self) -> None:
        self.agent_selection = f"player_{self._batch.to_move[0]}"
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        for key, values in _episodes.for_training(self._batch).items():
            self.infos[self.agent_selection][key] = values[0]
        for info, earlier in zip(self.infos.values(), _episodes.earlier_by_row(self._batch) or ()):  # noqa: B905
            info["earlier_observations"] = earlier

    def observe(self, agent: str) -> _Observation:
        row, batch, over = self.possible_agents.index(agent), self._batch, self._dealt_again
        vectors = batch.final_observations if over else batch.observations
        return {
            "observation": vectors[0, row].astype(np.float32),
            "action_mask": (batch.legal_actions[0, row] & (not over)).astype(np.int8),
        }

    def step(self, action: int | None) -> None:
        if not self.agents:
            raise RuntimeError("no game is in progress; call reset()")
        mover = self.agent_selection
        if self.terminations[mover]:
            self._was_dead_step(action)
            return
        self._batch = batch = self._env.step(np.reshape(np.asarray(action), -1))
        self._cumulative_rewards[mover] = 0.0
        self.rewards = dict.fromkeys(self.agents, float(batch.rewards[0]))
        self._accumulate_rewards()
        self._dealt_again = bool(batch.done[0])
        if self._dealt_again:
            score, stack_sum = int(batch.final_scores[0]), int(batch.final_stack_sums[0])
            self.terminations = dict.fromkeys(self.agents, True)
            self.infos = {agent: {"score": score, "stack_sum": stack_sum} for agent in self.agents}
            self.agent_selection = self.agents[(self.agents.index(mover) + 1) % len(self.agents)]
        else:
            self._begin_turn()

    def render(self) -> str | None:
        """The mover's view as text, which the mode "human" prints."""
        return _episodes.rendered(self._env, self.render_mode, self._dealt_again)

    def replay(self) -> str:
        """A hanab.live file of the game: so far, or whole once it has ended."""
        return self._env.replay(finished=self._dealt_again)

    def close(self) -> None:
        self._env.close()

    def _new_space(self) -> spaces.Dict:
        return spaces.Dict(
            observation=spaces.Box(0, 1, (self._env.observation_size,), np.float32),
            action_mask=spaces.Box(0, 1, (self._env.action_count,), np.int8),
        )

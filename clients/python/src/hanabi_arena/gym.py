"""Hanabi with Gymnasium's single and vector interfaces. Needs the extra `gymnasium`."""

from __future__ import annotations

import warnings
from functools import partial
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _episodes
from ._errors import HanabiError
from .env import Batch, VectorEnv

__all__ = ["HanabiEnv", "HanabiVectorEnv"]

_Vectors = NDArray[np.float32]
_Info = dict[str, Any]
_FIXED = ("games", "all_seats", "packed")


def _open(games: int, settings: dict[str, Any]) -> VectorEnv:
    for key in _FIXED:
        if key in settings:
            raise TypeError(f"{key} cannot be set here, since Gymnasium fixes the shapes")
    return VectorEnv(games, **settings)


def _infos(batch: Batch) -> _Info:
    """An entry for each game under each key."""
    infos: _Info = {"action_mask": batch.legal_actions.astype(np.int8), "seat": batch.to_move}
    if earlier := _episodes.earlier_by_row(batch):
        infos["earlier_observations"] = ragged = np.empty(len(earlier), object)
        for game, vectors in enumerate(earlier):
            ragged[game] = vectors
    return infos | _episodes.for_training(batch)


def _result(batch: Batch, ending: int) -> _Info:
    score, stack_sum = batch.final_scores[ending], batch.final_stack_sums[ending]
    return {"score": int(score), "stack_sum": int(stack_sum)}


class HanabiEnv(gymnasium.Env[_Vectors, np.int64]):
    """One game at a time. `settings` are those of `VectorEnv`, such as `pool=["piers", "rules"]`.

    The observation is the mover's HLE vector. An illegal action forfeits the game, as in a
    tournament: it ends the episode, takes the score back and warns.
    """

    metadata = {"render_modes": ["ansi", "human"], "render_fps": 2}  # noqa: RUF012

    def __init__(self, *, render_mode: str | None = None, **settings: Any) -> None:
        self.render_mode = _episodes.check_render_mode(render_mode)
        self._env = _open(1, settings)
        self.observation_space = spaces.Box(0, 1, (self._env.observation_size,), np.float32)
        self.action_space = spaces.Discrete(self._env.action_count)
        self._batch: Batch | None = None
        self._in_play, self._rewards = False, 0.0

    def reset(
        self, *, seed: int | None = None, options: _Info | None = None
    ) -> tuple[_Vectors, _Info]:
        """`options` are those of `VectorEnv.reset`: `deck`, `game` and `turn`, or `games`."""
        super().reset(seed=seed)
        if seed is not None or options or not (self._batch and self._batch.done[0]):
            self._batch = _episodes.reset(self._env, seed, options)
        self._batch.done[0] = False
        self._in_play, self._rewards = True, 0.0
        return self._turn(self._batch)

    def step(self, action: np.int64 | int) -> tuple[_Vectors, float, bool, bool, _Info]:
        if not (self._batch and self._in_play):
            raise RuntimeError("no game is in progress; call reset()")
        try:
            self._batch = batch = self._env.step(np.reshape(action, -1))
        except HanabiError as error:
            if error.reason != "ILLEGAL_MOVE":
                raise
            warnings.warn("an illegal action forfeits the game; see action_masks()", stacklevel=2)
            self._in_play = False
            forfeit = {"score": 0, "illegal_action": error.message}
            return self._turn(self._batch)[0], 0.0 - self._rewards, True, False, forfeit
        reward, self._in_play = float(batch.rewards[0]), not batch.done[0]
        self._rewards += reward
        if self._in_play:
            observation, info = self._turn(batch)
        else:
            observation, info = batch.final_observations[0].astype(np.float32), _result(batch, 0)
        return observation, reward, not self._in_play, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now."""
        if not self._batch:
            raise RuntimeError("no game is in progress; call reset()")
        return np.array(self._batch.legal_actions[0])

    def render(self) -> Any:
        """The mover's view as text, which the mode "human" prints."""
        return _episodes.rendered(self._env, self.render_mode, self._has_ended())

    def replay(self) -> str:
        """A hanab.live file of the game: so far, or whole once it has ended."""
        return self._env.replay(finished=self._has_ended())

    def close(self) -> None:
        self._env.close()

    def _has_ended(self) -> bool:
        return bool(self._batch and self._batch.done[0])

    def _turn(self, batch: Batch) -> tuple[_Vectors, _Info]:
        info = {key: values[0] for key, values in _infos(batch).items()}
        if "earlier_observations" in info:
            # Gymnasium's vector classes would stack arrays, and these differ in length.
            info["earlier_observations"] = list(info["earlier_observations"])
        return batch.observations[0].astype(np.float32), info


class HanabiVectorEnv(gymnasium.vector.VectorEnv[_Vectors, ArrayLike, NDArray[Any]]):
    """`num_envs` games. `settings` are as in `HanabiEnv`.

    A game that ends is dealt again in that step, or with `AutoresetMode.NEXT_STEP` in the next,
    which ignores its action. Gymnasium's observation wrappers need the latter.
    An illegal action raises `HanabiError`, and changes no game.
    """

    metadata = {"autoreset_mode": AutoresetMode.SAME_STEP, "render_modes": ["ansi"]}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        *,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
        **settings: Any,
    ) -> None:
        if (mode := AutoresetMode(autoreset_mode)) == AutoresetMode.DISABLED:
            raise ValueError("games are always dealt again; use SAME_STEP or NEXT_STEP")
        self.metadata = {**self.metadata, "autoreset_mode": mode}
        self._is_delayed = mode == AutoresetMode.NEXT_STEP
        self._ended: NDArray[np.bool_] | None = None
        """With NEXT_STEP: the games whose successors are dealt, but not yet shown."""
        self.render_mode = _episodes.check_render_mode(render_mode)
        self._env, self.num_envs = _open(num_envs, settings), num_envs
        self.single_observation_space = spaces.Box(0, 1, (self._env.observation_size,), np.float32)
        self.single_action_space = spaces.Discrete(self._env.action_count)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._masks: NDArray[np.bool_] | None = None

    def reset(
        self, *, seed: int | None = None, options: _Info | None = None
    ) -> tuple[_Vectors, _Info]:
        super().reset(seed=seed)
        self._ended = None
        return self._turns(_episodes.reset(self._env, seed, options))

    def step(
        self, actions: ArrayLike
    ) -> tuple[_Vectors, NDArray[Any], NDArray[Any], NDArray[Any], _Info]:
        batch = self._env.step(actions, held=self._ended)
        observations, infos = self._turns(batch)
        for ending, game in enumerate(np.flatnonzero(batch.done)):
            last, final = (
                batch.final_observations[ending].astype(np.float32),
                _result(batch, ending),
            )
            if not self._is_delayed:
                final = {"final_obs": last, "final_info": final}
            else:
                observations[game] = last
                if (earlier := infos.get("earlier_observations")) is not None:
                    earlier[game] = earlier[game][:0]
            infos = self._add_info(infos, final, int(game))
        self._ended = batch.done.copy() if self._is_delayed else None
        return observations, batch.rewards, batch.done, np.zeros(self.num_envs, np.bool_), infos

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now, in each game."""
        if self._masks is None:
            raise RuntimeError("no game is in progress; call reset()")
        return self._masks

    def render(self) -> Any:
        """Each mover's view as text."""
        if not self.render_mode:
            return None
        ended = [False] * self.num_envs if self._ended is None else self._ended.tolist()
        return tuple(self._env.render(game, finished=it) for game, it in enumerate(ended))

    def replay(self, game: int = 0) -> str:
        """A hanab.live file of the last game that ended in this place."""
        return self._env.replay(game)

    def close_extras(self, **_: Any) -> None:
        self._env.close()

    def _turns(self, batch: Batch) -> tuple[_Vectors, _Info]:
        self._masks, infos = batch.legal_actions, _infos(batch)
        present = {f"_{key}": np.ones(self.num_envs, np.bool_) for key in infos}
        return batch.observations.astype(np.float32), infos | present


gymnasium.register(
    "HanabiArena-v0",
    entry_point="hanabi_arena.gym:HanabiEnv",
    vector_entry_point="hanabi_arena.gym:HanabiVectorEnv",
)
gymnasium.register(
    "HanabiArena-v1",
    entry_point="hanabi_arena.gym:HanabiEnv",
    vector_entry_point=partial(HanabiVectorEnv, autoreset_mode=AutoresetMode.NEXT_STEP),
)

"""Many games in one environment for Stable-Baselines3, whose vector interface is not Gymnasium's."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv

from .gym import HanabiVectorEnv

__all__ = ["HanabiVecEnv"]


class HanabiVecEnv(VecEnv):  # type: ignore[misc]
    """As `HanabiVectorEnv`. sb3-contrib's MaskablePPO finds its masks by itself."""

    def __init__(self, num_envs: int = 1, **settings: Any) -> None:
        self._env = env = HanabiVectorEnv(num_envs, **settings)
        self._returns, self._lengths = np.zeros(num_envs), np.zeros(num_envs, int)
        super().__init__(num_envs, env.single_observation_space, env.single_action_space)

    def reset(self) -> NDArray[np.float32]:
        observations, _ = self._env.reset(seed=self._seeds[0], options=self._options[0])
        self._reset_seeds()
        self._reset_options()
        self._returns[:], self._lengths[:] = 0, 0
        return observations

    def step_async(self, actions: NDArray[np.int64]) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any], list[dict[str, Any]]]:
        observations, rewards, done, _, all_infos = self._env.step(self._actions)
        self._returns += rewards
        self._lengths += 1
        infos: list[dict[str, Any]] = [{} for _ in done]
        for game in np.flatnonzero(done):
            infos[game] = {
                "terminal_observation": all_infos["final_obs"][game],
                "episode": {"r": self._returns[game], "l": self._lengths[game]},
                **{key: all_infos["final_info"][key][game] for key in ("score", "stack_sum")},
            }
        self._returns[done], self._lengths[done] = 0, 0
        return observations, rewards, done, infos

    def close(self) -> None:
        self._env.close()

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self._env, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self._env, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> Any:
        """For a method that gives an entry for each game, as `action_masks` does."""
        results = getattr(self._env, method_name)(*args, **kwargs)
        return [results[game] for game in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

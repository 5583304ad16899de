"""What the adapters for other libraries share."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .env import Batch, VectorEnv

_OPTIONS = ("deck", "decks", "game", "games", "turn")


class _RenderModeError(ValueError, TypeError):
    """Stable-Baselines3 asks for "rgb_array", and does without only after a TypeError."""


def check_render_mode(render_mode: str | None) -> str | None:
    if render_mode not in (None, "ansi", "human"):
        raise _RenderModeError(f"render_mode is {render_mode!r}; use 'ansi', 'human' or None")
    return render_mode


def rendered(env: VectorEnv, render_mode: str | None, has_ended: bool = False) -> str | None:
    """Once a game has ended, the environment holds the next, which is not yet to be shown."""
    text = None if render_mode is None else env.render(finished=has_ended)
    if render_mode == "human":
        print(text, end="\n\n")
    return text if render_mode == "ansi" else None


def reset(env: VectorEnv, seed: int | None, options: dict[str, Any] | None) -> Batch:
    for key in options or {}:
        if key not in _OPTIONS:
            raise ValueError(f"there is no option {key!r}; there are {', '.join(_OPTIONS)}")
    return env.reset(seed, **(options or {}))


def for_training(batch: Batch) -> dict[str, NDArray[Any]]:
    """An entry for each game, under each key that the environment was asked for."""
    fields = {
        "true_state": batch.true_states,
        "teacher_action": batch.teacher_actions,
        "partner": batch.partners,
    }
    return {key: values for key, values in fields.items() if values is not None}


def earlier_by_row(batch: Batch) -> list[NDArray[np.float32]] | None:
    if batch.earlier_observations is None or batch.earlier_counts is None:
        return None
    ends = np.cumsum(batch.earlier_counts.ravel(), dtype=np.intp)
    return np.split(batch.earlier_observations.astype(np.float32), ends[:-1])

"""What a step of a `VectorEnv` gives, and where it may be written."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(slots=True)
class Batch:
    """Every game after a step. The first axis is the game; with `all_seats`, rows have one more.

    Where `done` is set, all but `rewards` already belongs to the next game. The `final_` arrays
    hold the games that are done and no others, as in `scores[batch.done] = batch.final_scores`.
    """

    observations: NDArray[Any]
    """`uint8`, or `float32` in JaxMARL's encoding."""
    legal_actions: NDArray[np.bool_]
    to_move: NDArray[np.uint8]
    """The seat to move, always one of yours."""
    rewards: NDArray[np.float32]
    """The change in score, partners' moves included."""
    done: NDArray[np.bool_]
    final_observations: NDArray[Any]
    final_scores: NDArray[np.uint8]
    final_stack_sums: NDArray[np.uint8]
    skipped_games: int
    """The games so far that partners ended before your first turn."""
    earlier_observations: NDArray[Any] | None = None
    """With `every_turn`: what each row's seat saw since its last row, row after row."""
    earlier_counts: NDArray[np.uint8] | None = None
    """With `every_turn`: how many of those each row has."""
    true_states: NDArray[np.int8] | None = None
    """With `true_state`: each hand from the mover's on, then the deck. 5 * suit + rank - 1, or -1."""
    teacher_actions: NDArray[np.uint8] | None = None
    """With `teacher`: the action that it would choose."""
    partners: NDArray[np.uint8] | None = None
    """With `pool`: the partner's place in it."""


@dataclass(frozen=True, slots=True)
class Buffers:
    """Your own arrays for fields of a `Batch`: NumPy's, or PyTorch's on the CPU.

    Each is contiguous, and has its field's shape and type. `observations` may also be `float32`.
    """

    observations: Any = None
    legal_actions: Any = None
    rewards: Any = None
    done: Any = None


Forms = dict[str, tuple[tuple[int, ...], tuple[type, ...]]]
"""For each field of `Buffers` in order, its shape and the types that it may have."""


def arrays_of(out: Buffers, forms: Forms) -> list[NDArray[Any] | None]:
    """NumPy's views of the buffers."""
    if not isinstance(out, Buffers):
        raise TypeError(f"out is a {type(out).__name__}; give Buffers(observations=...)")
    arrays: list[NDArray[Any] | None] = []
    for name, (shape, types) in forms.items():
        if (given := getattr(out, name)) is None:
            arrays.append(None)
            continue
        if not hasattr(given, "__array__"):
            raise TypeError(f"out.{name} is a {type(given).__name__}; give an array or a tensor")
        array = np.asarray(given)
        if array.shape != shape or array.dtype not in types:
            wanted = " or ".join(np.dtype(it).name for it in types)
            raise ValueError(
                f"out.{name} is {array.dtype} of shape {array.shape}, "
                f"but must be {wanted} of shape {shape}"
            )
        if not array.flags.carray:
            raise ValueError(f"out.{name} must be contiguous and writable")
        arrays.append(array)
    return arrays

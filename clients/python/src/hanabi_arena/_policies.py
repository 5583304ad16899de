"""A user's own policies, which are asked about many games at once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._jaxmarl import JaxmarlEncoding

Policy = Callable[[NDArray[Any], NDArray[np.bool_]], ArrayLike]
"""From rows of observations and of legal actions, to an action or a row of logits for each."""


@dataclass(frozen=True)
class Recurrent:
    """A policy with memory, which is shown every turn of its games: the other seats' too."""

    step: Callable[[NDArray[Any], NDArray[np.bool_], NDArray[Any]], tuple[ArrayLike, ArrayLike]]
    """As a `Policy`, with a row of memory for each game. It gives the new memory too."""
    memory: ArrayLike
    """One seat's memory at the start of a game."""


def chosen(output: ArrayLike, legal: NDArray[np.bool_]) -> NDArray[Any]:
    """A policy's actions. Of logits, the legal action with the highest is taken."""
    given = np.asarray(output)
    if given.shape == legal.shape:
        # A legal action whose logit is -inf still beats an illegal one.
        lowest = np.finfo(np.float64).min
        return np.asarray(
            np.where(legal, np.maximum(given, lowest, dtype=float), -np.inf).argmax(1)
        )
    if given.shape != legal.shape[:1] or given.dtype.kind not in "iu":
        raise ValueError(
            f"a policy gave {given.dtype} of shape {given.shape}, but must give {len(legal)} whole "
            f"numbers, or logits of shape {legal.shape}"
        )
    return given


class PolicyTurns(NamedTuple):
    """A row for each game in which a policy has to move as a partner."""

    games: NDArray[np.uint32]
    seats: NDArray[np.uint8]
    policies: NDArray[np.uint8]
    is_first: NDArray[np.bool_]
    observations: NDArray[Any]
    legal_actions: NDArray[np.bool_]
    earlier_observations: NDArray[Any]
    earlier_counts: NDArray[np.uint8]


class Partners:
    """The policies in an environment's `seats` or `pool`, and their memories."""

    def __init__(self) -> None:
        self.policies: list[Policy | Recurrent] = []
        self._memories: dict[int, NDArray[Any]] = {}
        """By policy, a row for each game and seat."""

    def named(self, entries: Sequence[Any]) -> Sequence[Any]:
        """`entries`, with the name that the extension knows it by in place of each policy."""
        if isinstance(entries, str) or not isinstance(entries, Sequence):
            return entries
        return [
            self._name(it) if callable(it) or isinstance(it, Recurrent) else it for it in entries
        ]

    def _name(self, policy: Policy | Recurrent) -> str:
        if not any(policy is known for known in self.policies):
            self.policies.append(policy)
        return f"policy {[policy is known for known in self.policies].index(True)}"

    def have_memory(self) -> bool:
        return any(isinstance(policy, Recurrent) for policy in self.policies)

    def act(
        self, turns: PolicyTurns, places: tuple[int, int], jaxmarl: JaxmarlEncoding | None
    ) -> NDArray[np.int64]:
        """`places` has the numbers of games and of seats."""
        waiting = np.zeros(turns.legal_actions.shape[1], np.bool_)
        if jaxmarl:
            waiting = jaxmarl.masks(waiting)
            turns = turns._replace(
                observations=jaxmarl.vectors(turns.observations),
                legal_actions=jaxmarl.masks(turns.legal_actions),
                earlier_observations=jaxmarl.vectors(turns.earlier_observations),
            )
        actions = np.empty(len(turns.games), np.int64)
        for number in np.unique(turns.policies).tolist():
            rows, policy = np.flatnonzero(turns.policies == number), self.policies[number]
            vectors, legal = turns.observations[rows], turns.legal_actions[rows]
            if not isinstance(policy, Recurrent):
                actions[rows] = chosen(policy(vectors, legal), legal)
                continue
            first = np.asarray(policy.memory)
            if number not in self._memories:
                self._memories[number] = np.empty(places + first.shape, first.dtype)
            memories, place = self._memories[number], (turns.games[rows], turns.seats[rows])
            memory = memories[place]
            memory[turns.is_first[rows]] = first
            counts = turns.earlier_counts.astype(np.intp)
            starts, counts = (counts.cumsum() - counts)[rows], counts[rows]
            for turn in range(counts.max()):
                behind = np.flatnonzero(counts > turn)
                seen = turns.earlier_observations[starts[behind] + turn]
                masks = np.tile(waiting, (len(behind), 1))
                memory[behind] = remembered(policy.step(seen, masks, memory[behind])[1], first)
            output, after = policy.step(vectors, legal, memory)
            actions[rows], memories[place] = chosen(output, legal), remembered(after, first)
        return actions


def remembered(memory: ArrayLike, first: NDArray[Any]) -> NDArray[Any]:
    """Refuses what would lose its fractions in an array of the type of the `first` memory."""
    given = np.asarray(memory)
    if given.shape[1:] != first.shape or not np.can_cast(given.dtype, first.dtype, "same_kind"):
        raise ValueError(
            f"a recurrent policy gave memory of {given.dtype} and shape {given.shape}, but each "
            f"row must be like its first: {first.dtype} of shape {first.shape}"
        )
    return given

"""How well a policy predicts the moves of recorded games. Needs the extra `arrow`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import datasets
from ._arguments import FilePath
from ._jaxmarl import encoding_named
from ._policies import Policy, Recurrent, chosen, remembered
from .env import VectorEnv
from .v1.types_pb2 import Rules

__all__ = ["Prediction", "score_policy"]

_ROWS_A_CALL = 4096


@dataclass(frozen=True)
class Prediction:
    """The first two figures are means over the moves. AH2AC2 calls the first `non_noop_accuracy`."""

    accuracy: float
    """The share of moves that had the highest logit among the legal ones."""
    cross_entropy: float
    """In nats, of the softmax over the legal actions."""
    moves: int
    players: int

    @property
    def all_seats_accuracy(self) -> float:
        """AH2AC2's `accuracy`, in which each waiting seat's one action counts as predicted."""
        return 1 - (1 - self.accuracy) / self.players

    @property
    def all_seats_cross_entropy(self) -> float:
        """AH2AC2's `loss`, in which each waiting seat adds a 0."""
        return self.cross_entropy / self.players


def score_policy(
    policy: Policy | Recurrent, files: FilePath | Iterable[FilePath], *, encoding: str = "hle"
) -> Prediction:
    """Scores a policy that gives logits, on games that all have one kind of vector.

    A recurrent one follows each seat through every turn, whatever it would have chosen.
    """
    paths = datasets._paths(files)
    rules, actions = _rules(paths)
    jaxmarl = encoding_named(encoding, rules)
    turns = datasets.load_turns(paths, every_turn=isinstance(policy, Recurrent))
    made = turns["action"].cast("int64").fill_null(-1).to_numpy()
    if not (moves := int((made >= 0).sum())):
        raise ValueError("the files show no move with all that its seat saw")
    if isinstance(policy, Recurrent):
        numbers, seats = turns["turn"].to_numpy(), turns["seat"].to_numpy()
        # A game's rows are together, by turn and then by seat.
        order = numbers.astype(np.int64) * rules.players + seats
        games = np.cumsum(np.diff(order, prepend=order[0]) <= 0) - 1
        holders, first = games * rules.players + seats, np.asarray(policy.memory)
        memory = np.repeat(first[None], holders.max() + 1, 0)
        groups = [np.flatnonzero(numbers == number) for number in np.unique(numbers)]
    else:
        groups = [np.flatnonzero(made >= 0)]
    hits, loss = 0, 0.0
    for rows in (
        it[at : at + _ROWS_A_CALL] for it in groups for at in range(0, len(it), _ROWS_A_CALL)
    ):
        part = turns.take(rows)
        vectors: NDArray[Any] = datasets.observations(part)
        legal = np.zeros((len(rows), actions), np.bool_)
        for mask, listed in zip(legal, part["legal_actions"].to_pylist(), strict=True):
            mask[listed] = True
        if jaxmarl:
            vectors, legal = jaxmarl.vectors(vectors), jaxmarl.masks(legal)
        if isinstance(policy, Recurrent):
            output, after = policy.step(vectors, legal, memory[holders[rows]])
            memory[holders[rows]] = remembered(after, first)
        else:
            output = policy(vectors, legal)
        logits, moved = np.asarray(output, np.float64), made[rows] >= 0
        if logits.shape != legal.shape:
            raise ValueError(f"the policy gave the shape {logits.shape}; logits have {legal.shape}")
        logits, legal, truth = logits[moved], legal[moved], made[rows][moved]
        hits += int((chosen(logits, legal) == truth).sum())
        totals = np.logaddexp.reduce(np.where(legal, logits, -np.inf), 1)
        loss += float((totals - logits[np.arange(len(truth)), truth]).sum())
    return Prediction(hits / moves, loss / moves, moves, rules.players)


def _rules(paths: list[Path]) -> tuple[Rules, int]:
    """The first game's, and its number of actions."""
    listed = datasets.load_games(paths)["rules"].to_pylist()
    if len(tables := {(it["players"], it["hand_size"]) for it in listed}) > 1:
        raise ValueError(f"the games have these players and hands: {sorted(tables)}; give one kind")
    with VectorEnv(rules=Rules(**listed[0])) as env:
        return env.rules, env.action_count

"""Trains a policy as train_small.py does, then improves its score by search over resampled hands.

On each turn of seat 0, every legal action is tried in worlds that the seat cannot tell from the
real one, and the policy plays each out. All those games run in one batch.
"""

import argparse
from typing import Any

# It limits NumPy's threads, so it comes first.
from train_small import train

# isort: split
import numpy as np
from numpy.typing import NDArray

import hanabi_arena as ha
from hanabi_arena.env import Game, Policy, VectorEnv

RULES = ha.Rules(variant="small")
LEAST_GAIN = 0.2
"""What a move must gain over the policy's own, since a few worlds give noisy means."""


class Searcher:
    def __init__(self, policy: Policy, worlds: int) -> None:
        self.policy, self.worlds = policy, worlds
        with VectorEnv(rules=RULES) as one:
            self.actions = np.arange(one.action_count)
        self.rollouts = VectorEnv(worlds * len(self.actions), rules=RULES)

    def usual(self, game: Game) -> int:
        legal = np.isin(self.actions, game.legal_actions())
        return int(np.asarray(self.policy(game.observation()[None], legal[None]))[0])

    def searched(self, game: Game, seed: str) -> int:
        usual = self.usual(game)
        tried = np.where(np.isin(self.actions, game.legal_actions()), self.actions, usual)
        # The worlds are used in turn, so each action meets the same ones.
        self.rollouts.reset(games=game.resample(count=self.worlds, seed=seed))
        scores = self.rollouts.play_out(self.policy, tried.repeat(self.worlds))
        means = scores.reshape(len(tried), self.worlds).mean(1)
        return int(tried[means.argmax()]) if means.max() > means[usual] + LEAST_GAIN else usual

    def score(self, deal: int, searches: bool) -> int:
        game, turn = Game(RULES, seed="test", deal=deal), 0
        while not game.is_over:
            turn += 1
            is_own = searches and game.to_move == 0
            game.step(self.searched(game, f"{deal} {turn}") if is_own else self.usual(game))
        return game.score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=4_000_000, help="moves to train on")
    parser.add_argument("--deals", type=int, default=500, help="games with search, and without")
    parser.add_argument("--worlds", type=int, default=64, help="sampled for each decision")
    options = parser.parse_args()
    network = train(options.steps)

    def policy(observations: NDArray[Any], legal: NDArray[np.bool_]) -> NDArray[np.intp]:
        logits = network.forward(observations.astype(np.float32))[1][:, :-1]
        return np.asarray(np.where(legal, logits, -np.inf).argmax(1))

    searcher, deals = Searcher(policy, options.worlds), range(options.deals)
    alone, searched = ([searcher.score(deal, it) for deal in deals] for it in (False, True))
    gains = np.subtract(searched, alone)
    print(f"\nThe policy alone: {np.mean(alone):.2f}\nWith search: {np.mean(searched):.2f}")
    print(f"Gain: {gains.mean():.2f}, standard error {gains.std(ddof=1) / len(gains) ** 0.5:.2f}")


if __name__ == "__main__":
    main()

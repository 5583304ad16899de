"""Trains a policy on the `small` variant by self-play, then enters it in a tournament.

The learner is an advantage actor-critic with one hidden layer, in plain NumPy.
"""

import argparse
import os
import time
from collections.abc import Sequence

# The matrices are small, and the server needs a core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from numpy.typing import NDArray

import hanabi_arena as ha
from hanabi_arena.env import VectorEnv

Floats = NDArray[np.float32]
GAMES, HORIZON, HIDDEN = 512, 4, 192
DISCOUNT, LEARNING_RATE, ENTROPY_BONUS = 0.99, 3e-3, 0.06
RIVALS = ["random", "modal", "epistemic"]


class Network:
    """Maps observations to a logit for each action and, last, the score still to come."""

    def __init__(self, inputs: int, actions: int, random: np.random.Generator) -> None:
        first = random.normal(0, inputs**-0.5, (inputs, HIDDEN))
        second = random.normal(0, 0.01, (HIDDEN, actions + 1))
        layers = [first, np.zeros(HIDDEN), second, np.zeros(actions + 1)]
        self.weights = [layer.astype(np.float32) for layer in layers]
        self.moments = [(np.zeros_like(it), np.zeros_like(it)) for it in self.weights]
        self.updates = 0

    def forward(self, inputs: Floats) -> tuple[Floats, Floats]:
        first, first_bias, second, second_bias = self.weights
        hidden = np.maximum(inputs @ first + first_bias, 0)
        return hidden, hidden @ second + second_bias

    def descend(self, inputs: Floats, hidden: Floats, error: Floats, rate: float) -> None:
        """One step of Adam, given the loss's gradient at the outputs."""
        inner = (error @ self.weights[2].T) * (hidden > 0)
        gradients = [inputs.T @ inner, inner.sum(0), hidden.T @ error, error.sum(0)]
        self.updates += 1
        rate *= (1 - 0.999**self.updates) ** 0.5 / (1 - 0.9**self.updates)
        for weight, (mean, square), gradient in zip(
            self.weights, self.moments, gradients, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient**2 - square)
            weight -= rate * mean / (np.sqrt(square) + 1e-4)


def train(steps: int) -> Network:
    random = np.random.default_rng(0)
    # Keeping the score after a strike-out spares a beginner from learning never to play.
    rules = ha.Rules(variant="small", keep_score=True)
    with VectorEnv(GAMES, rules=rules, seed="training") as env:
        network = Network(env.observation_size, env.action_count, random)
        batch, updates = env.reset(), max(1, steps // (GAMES * HORIZON))
        scores: list[int] = []
        for update in range(updates):
            left, taken, outcomes = 1 - update / updates, [], []
            for _ in range(HORIZON):
                inputs = batch.observations.astype(np.float32)
                hidden, outputs = network.forward(inputs)
                logits = np.where(batch.legal_actions, outputs[:, :-1], -np.inf)
                actions = (logits + random.gumbel(size=logits.shape)).argmax(1)
                batch = env.step(actions)
                # The cost of a strike-out grows, until it is the whole score as in the real rules.
                struck = np.zeros(GAMES, np.float32)
                struck[batch.done] = batch.final_scores * lost_last_life(batch.final_observations)
                taken.append((inputs, hidden, logits, outputs[:, -1], actions))
                outcomes.append((batch.rewards - struck * min(1, 1.5 * (1 - left)), batch.done))
                scores += batch.final_stack_sums.tolist()
            to_come = network.forward(batch.observations.astype(np.float32))[1][:, -1]
            returns = []
            for rewards, done in reversed(outcomes):
                to_come = rewards + DISCOUNT * to_come * ~done
                returns.append(to_come)
            inputs, hidden, logits, values, actions = map(np.concatenate, zip(*taken, strict=True))
            advantages = np.concatenate(returns[::-1]) - values
            error = loss_gradient(logits, actions, advantages, ENTROPY_BONUS * left)
            network.descend(inputs, hidden, error, LEARNING_RATE * left)
            if (update + 1) % max(1, updates // 10) == 0 and scores:
                print(
                    f"{(update + 1) * GAMES * HORIZON:>12,} steps: {np.mean(scores):.2f} cards played"
                )
                scores.clear()
    return network


def lost_last_life(vectors: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Reads the one life of `small`, which follows the hands, deck, stacks and clue tokens."""
    return np.equal(vectors[:, 22 + 16 + 10 + 3], 0)


def loss_gradient(
    logits: Floats, actions: NDArray[np.intp], advantages: Floats, bonus: float
) -> Floats:
    """Of the policy's loss, less the bonus for its entropy, and of the value's squared error."""
    chances = np.exp(logits - logits.max(1, keepdims=True))
    chances /= chances.sum(1, keepdims=True)
    logs = np.log(chances + 1e-12)
    error = chances * advantages[:, None]
    error[np.arange(len(actions)), actions] -= advantages
    error += bonus * chances * (logs - (chances * logs).sum(1, keepdims=True))
    return np.column_stack([error, -0.5 * advantages])


class Trained(ha.HleBot):
    """All that a trained policy needs to enter a tournament."""

    def __init__(self, network: Network) -> None:
        self.network = network

    def act(self, vector: bytes, legal_actions: Sequence[int]) -> int:
        _, outputs = self.network.forward(np.frombuffer(vector, np.uint8).astype(np.float32))
        return max(legal_actions, key=lambda action: float(outputs[action]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=4_000_000, help="moves to train on")
    parser.add_argument("--deals", type=int, default=1000, help="games for each pair of players")
    options = parser.parse_args()
    roster = f'format = "cross-play"\nvariant = "small"\nseed = "test"\ndeals = {options.deals}\n'
    roster += '[[bot]]\nname = "trained"\n' + "".join(f'[[bot]]\nagent = "{it}"\n' for it in RIVALS)
    started = time.monotonic()
    network = train(options.steps)
    print(f"Trained in {time.monotonic() - started:.0f} s.\n")
    with ha.local_server() as client:
        tournament = ha.run_tournament(client, roster, {"trained": Trained(network)})
        print(ha.export_results(client, tournament.tournament_id))


if __name__ == "__main__":
    main()

"""Steps a second of Game and VectorEnv, beside HLE's rl_env and OpenSpiel, in one run; and copies.

All play random legal moves in the standard game for two, and get the mover's vector and legal
moves at every step. Those that play one game choose with random.choice. Needs the whole
package, hanabi-learning-environment and open_spiel.
"""

import argparse
import importlib
import random
import statistics
import time
from collections.abc import Callable, Iterator, Sized
from typing import Any

import numpy as np

import hanabi_arena as ha
from hanabi_arena.env import Buffers, Game, VectorEnv


def hle() -> Iterator[int]:
    env = importlib.import_module("hanabi_learning_environment.rl_env").make("Hanabi-Full", 2)
    seen = env.reset()
    while True:
        mover = seen["player_observations"][seen["current_player"]]
        assert len(mover["vectorized"]) == 658
        seen, _, done, _ = env.step(random.choice(mover["legal_moves_as_int"]))
        if done:
            seen = env.reset()
        yield 1


def open_spiel() -> Iterator[int]:
    """Its bare states, which are faster than its rl_environment. Dealing counts as no step."""
    game = importlib.import_module("pyspiel").load_game("hanabi", {"players": 2})
    while True:
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node():
                cards, chances = zip(*state.chance_outcomes(), strict=True)
                state.apply_action(random.choices(cards, chances)[0])
                continue
            assert len(state.observation_tensor()) == 658
            state.apply_action(random.choice(state.legal_actions()))
            yield 1


def vector_env(games: int, has_buffers: bool = False, **settings: Any) -> Iterator[int]:
    generator = np.random.default_rng(0)
    with VectorEnv(games, seed=0, **settings) as env:
        batch = env.reset()
        arrays = batch.observations, batch.legal_actions, batch.rewards, batch.done
        out = Buffers(*arrays) if has_buffers else None
        while True:
            assert batch.observations.shape == (games, 658)
            draws = generator.random(batch.legal_actions.shape, np.float32)
            batch = env.step((draws + batch.legal_actions).argmax(1), out=out)
            yield games


def one_game() -> Iterator[int]:
    while True:
        game = Game()
        while not game.is_over:
            assert len(game.observation()) == 658
            game.step(random.choice(game.legal_actions()))
            yield 1


def copies(copy: Callable[[], object]) -> Iterator[int]:
    while True:
        for _ in range(100):
            copy()
        yield 100


def worlds(resample: Callable[[], Sized]) -> Iterator[int]:
    while True:
        yield len(resample())


def copies_after_ten_moves() -> dict[str, Iterator[int]]:
    """One seat clues, and the other discards."""
    env = importlib.import_module("hanabi_learning_environment.rl_env").make("Hanabi-Full", 2)
    seen, game = env.reset(), Game()
    for turn in range(10):
        legal = seen["player_observations"][seen["current_player"]]["legal_moves_as_int"]
        seen = env.step(0 if turn % 2 else max(legal))[0]
        game.step(0 if turn % 2 else max(game.legal_actions()))
    many = VectorEnv(1024, teacher="piers")
    batch = many.reset()
    for _ in range(10):
        batch = many.step(np.asarray(batch.teacher_actions))
    return {
        "HLE's `state.copy`": copies(env.state.copy),
        "`Game.copy`": copies(game.copy),
        "`Game.resample`, one world": copies(game.resample),
        "`Game.resample`, 1,024 worlds": worlds(lambda: game.resample(count=1024)),
        "`VectorEnv.resample`, one world of each of 1,024 games": worlds(many.resample),
    }


def rate(steps: Iterator[int], seconds: float) -> float:
    next(steps)
    started, count = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - started) < seconds:
        count += next(steps)
    return count / elapsed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, nargs="+", default=[1, 64, 1024])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=0.3, help="for each entry in each round")
    options = parser.parse_args()
    importlib.import_module("_hanabi_arena_native")
    with ha.local_server() as client:
        entries = {"HLE's `rl_env`": hle(), "OpenSpiel": open_spiel(), "`Game`": one_game()}
        for place, server in {"in process": None, "served": client}.items():
            for games in options.games:
                entries[f"`VectorEnv` of {games}, {place}"] = vector_env(games, client=server)
        most = max(options.games)
        entries[f"`VectorEnv` of {most}, into buffers"] = vector_env(most, True)
        entries[f"`VectorEnv` of {most}, into buffers, two threads"] = vector_env(
            most, True, threads=2
        )
        stepping = len(entries)
        entries |= copies_after_ten_moves()
        # Taking turns spreads the machine's changing load over all entries.
        rounds = [
            [rate(it, options.seconds) for it in entries.values()] for _ in range(options.rounds)
        ]
    rates = [statistics.median(column) for column in zip(*rounds, strict=True)]
    print("| Environment | Steps a second | Times HLE | Times OpenSpiel |\n|---|---|---|---|")
    for name, speed in zip(list(entries)[:stepping], rates, strict=False):
        print(f"| {name} | {speed:.0f} | {speed / rates[0]:.1f} | {speed / rates[1]:.2f} |")
    print("\n| After ten moves | Games a second | Cost of each, in copies |\n|---|---|---|")
    for name, speed in list(zip(entries, rates, strict=True))[stepping:]:
        print(f"| {name} | {speed:.0f} | {rates[stepping + 1] / speed:.1f} |")


if __name__ == "__main__":
    main()

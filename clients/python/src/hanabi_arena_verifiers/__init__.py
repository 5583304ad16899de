"""Hanabi as a verifiers environment: `vf-eval hanabi-arena-verifiers`. Needs the extra `verifiers`.

It is a package of its own because verifiers imports an environment by a top-level name.
"""

import itertools
from collections.abc import Iterator
from typing import Any

import verifiers.v1 as vf

from hanabi_arena import HanabiError, Rules, aio, local_server
from hanabi_arena._prompts import correction, system_prompt

__all__ = ["HanabiConfig", "HanabiEnv", "HanabiTaskset"]


class HanabiConfig(vf.TasksetConfig):
    partner: str = "epistemic"
    """The built-in agent in the other seats."""
    players: int = 2
    variant: str = "standard"
    seed: str = "verifiers"
    """Task n is deal n of this seed. The model takes each seat in turn."""


class HanabiData(vf.TaskData):
    deal: int
    seats: list[str | None]
    variant: str
    seed: str


class HanabiTask(vf.Task[HanabiData, vf.State, vf.TaskConfig]):
    pass


class HanabiTaskset(vf.Taskset[HanabiTask, HanabiConfig]):
    INFINITE = True

    def load(self) -> Iterator[HanabiTask]:
        config = self.config
        with local_server() as client:
            seats = [None, *[config.partner] * (config.players - 1)]
            table = client.create_game(seats, rules=Rules(variant=config.variant))
            system = system_prompt(client.describe(table.seats[0]).rules_text)
        for deal in itertools.count():
            own = deal % config.players
            seats = [None if seat == own else config.partner for seat in range(config.players)]
            game = {"deal": deal, "seats": seats, "variant": config.variant, "seed": config.seed}
            data = HanabiData(name=f"deal {deal}", prompt=None, system_prompt=system, **game)
            yield HanabiTask(data, config.task)


class HanabiEnvConfig(vf.EnvConfig):
    # A plain chat loop on this machine. A harness with a shell could look the deck up.
    player: vf.AgentConfig = vf.AgentConfig(harness={"id": "null"}, runtime={"type": "subprocess"})
    retries_a_move: int = 2
    """How often an answer with no legal move is sent back, before it forfeits the game."""


class HanabiEnv(vf.Env[HanabiEnvConfig]):
    """The reward is the score as a share of the full score, and 0 for a forfeit."""

    async def run(self, task: HanabiTask, agents: Any) -> None:
        data, refused, in_a_row = task.data, 0, 0
        async with aio.local_server() as client, agents.player.interaction(task) as interaction:
            rules = Rules(variant=data.variant)
            table = await client.create_game(
                data.seats, rules=rules, seed=data.seed, deal=data.deal
            )
            seat = table.seats[data.seats.index(None)]
            seen, cause = await seat.observe(wait=True), ""
            while not seen.HasField("result") and in_a_row <= self.config.retries_a_move:
                view = await client.describe(seen)
                segment = await interaction.turn(correction(cause) if in_a_row else view.text)
                if segment.terminated:
                    break
                try:
                    move = await client.parse_move(seen, segment.last_reply)
                except HanabiError as error:
                    refused, in_a_row, cause = refused + 1, in_a_row + 1, error.message
                else:
                    seen, in_a_row = await seat.act(seen.turn, move), 0
            replay = await table.replay()
        trace = interaction.trace
        trace.record_reward("score", seen.result.score / (5 * len(seen.stacks)), 1.0)
        trace.info.update(
            finished=seen.HasField("result"),
            stack_sum=sum(seen.stacks),
            refused_answers=refused,
            replay=replay.file_text,
        )

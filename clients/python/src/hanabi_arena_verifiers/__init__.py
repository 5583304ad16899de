"""Hanabi as a verifiers environment: `vf-eval hanabi-arena-verifiers`. Needs the extra `verifiers`.

It is a package of its own because verifiers imports an environment by a top-level name.
"""

import itertools
from collections.abc import Iterator
from typing import Any

import verifiers.v1 as vf

from hanabi_arena import HanabiError, Move, Observation, Rules, aio, local_server
from hanabi_arena._prompts import CUT_OFF, correction, sendable, system_prompt

from ._harness import HanabiHarness

__all__ = ["HanabiConfig", "HanabiEnv", "HanabiHarness", "HanabiTaskset"]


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
    # With no harness named, it gets this package's. One with a shell could look the deck up.
    player: vf.AgentConfig = vf.AgentConfig(runtime={"type": "subprocess"})
    retries_a_move: int = 2
    """How often an answer with no legal move is sent back, before it forfeits the game."""


class HanabiEnv(vf.Env[HanabiEnvConfig]):
    """The reward is the score as a share of the full score, and 0 for a forfeit.

    A game that the endpoint or a limit ends early is an error, and has no reward.
    """

    async def run(self, task: HanabiTask, agents: Any) -> None:
        data, in_a_row = task.data, 0
        causes: list[str] = []
        async with aio.local_server() as client, agents.player.interaction(task) as interaction:
            rules, trace = Rules(variant=data.variant), interaction.trace
            table = await client.create_game(
                data.seats, rules=rules, seed=data.seed, deal=data.deal
            )
            seat = table.seats[data.seats.index(None)]
            seen = await seat.observe(wait=True)
            while not seen.HasField("result") and in_a_row <= self.config.retries_a_move:
                view = (await client.describe(seen)).text
                question = f"{view}\n{correction(causes[-1])}" if in_a_row else view
                move = await _move(client, seen, await _reply(interaction, question))
                if isinstance(move, Move):
                    seen, in_a_row = await seat.act(seen.turn, move), 0
                else:
                    causes.append(move)
                    in_a_row += 1
            replay = await table.replay()
        trace.record_reward("score", seen.result.score / (5 * len(seen.stacks)), 1.0)
        trace.info.update(
            finished=seen.HasField("result"),
            stack_sum=sum(seen.stacks),
            refused_answers=len(causes) - causes.count(CUT_OFF),
            cut_off=causes.count(CUT_OFF),
            replay=replay.file_text,
        )


async def _reply(interaction: Any, question: str) -> str | None:
    """None if it was cut off."""
    segment, trace = await interaction.turn(question), interaction.trace
    if segment.terminated or trace.errors:
        cause = trace.errors[-1].message if trace.errors else trace.stop_condition
        raise RuntimeError(f"the game was left unfinished: {cause or 'no reply came'}")
    return None if trace.calls[-1].finish_reason == "length" else str(segment.last_reply)


async def _move(client: aio.Client, seen: Observation, reply: str | None) -> Move | str:
    """The reply's legal move, or why it has none."""
    try:
        return CUT_OFF if reply is None else await client.parse_move(seen, sendable(reply))
    except HanabiError as error:
        if error.reason != "ILLEGAL_MOVE":
            raise
        return error.message

"""The quiz as an Inspect task: `inspect eval hanabi_arena/quiz`. Needs the extra `inspect`."""

import json
import subprocess
from asyncio import to_thread

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import (
    CORRECT,
    INCORRECT,
    NOANSWER,
    Score,
    Scorer,
    Target,
    accuracy,
    grouped,
    scorer,
    stderr,
)
from inspect_ai.solver import TaskState, generate

from ._server import find_binary

__all__ = ["quiz"]

_KEPT = ("id", "pair", "kind", "order", "answer", "formula", "game", "proof")


def _hanabi(*arguments: str, text: str = "") -> str:
    command = [find_binary(), *arguments]
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=False)
    if done.returncode != 0:
        raise ValueError(done.stderr.strip().removeprefix("error: "))
    return done.stdout


@scorer(metrics=[accuracy(), stderr(cluster="pair"), grouped(accuracy(), "topic", all=False)])
def proved_answer() -> Scorer:
    """Marks a reply as `hanabi grade` does."""

    async def score(state: TaskState, target: Target) -> Score:
        line = json.dumps({**state.metadata, "response": state.output.completion})
        marks = json.loads(await to_thread(_hanabi, "grade", "--json", "-", text=line))["overall"]
        value = CORRECT if marks["correct"] else NOANSWER if marks["unanswered"] else INCORRECT
        return Score(value=value, explanation=" ".join(state.metadata["proof"]))

    return score


@task
def quiz(count: int = 200, seed: str | int | None = None, players: int = 2) -> Task:
    """Questions on who knows what in Hanabi. Without a `seed`, they are fresh each time."""
    flags = [f"--count={count}", f"--players={players}", *[f"--seed={seed}"] * (seed is not None)]
    samples = [
        Sample(
            line["prompt"],
            target=line["answer"],
            id=line["id"],
            metadata={"topic": f"{line['kind']}_{line['order']}", **{it: line[it] for it in _KEPT}},
        )
        for line in map(json.loads, _hanabi("quiz", *flags).splitlines())
    ]
    return Task(dataset=samples, solver=generate(), scorer=proved_answer())

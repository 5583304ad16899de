"""The quiz as an Inspect task: `inspect eval hanabi_arena/quiz`. Needs the extra `inspect`."""

import json
import os
import subprocess
from asyncio import sleep, to_thread

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import get_model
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
from inspect_ai.solver import Generate, Solver, TaskState, solver
from openai import AsyncOpenAI

from ._server import find_binary
from .chat._completion import RETRIES, pause_seconds

__all__ = ["quiz"]

_KEPT = ("id", "pair", "kind", "order", "answer", "formula", "game", "proof")
# Inspect has no word for a reply that ends in an error, and gives its ending as unknown.
_FAILED = "unknown"
_USUAL_SEED = "inspect"


def _hanabi(*arguments: str, text: str = "") -> str:
    command = [find_binary(), *arguments]
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=False)
    if done.returncode != 0:
        raise ValueError(done.stderr.strip().removeprefix("error: "))
    return done.stdout


@solver
def persistent_generate(max_retries: int = RETRIES) -> Solver:
    """Asks again after a reply that ends in an error, which Inspect takes for a success."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        _withhold_openai_account()
        question = list(state.messages)
        state = await generate(state)
        for attempt in range(max_retries):
            if _finish_reason(state) != "error":
                break
            await sleep(pause_seconds(attempt))
            state.messages = list(question)
            state = await generate(state)
        return state

    return solve


def _withhold_openai_account() -> None:
    """OpenAI's library, which Inspect uses for many providers, would name it to any of them."""
    client = getattr(get_model().api, "client", None)
    if isinstance(client, AsyncOpenAI) and not client.base_url.host.endswith(".openai.com"):
        if client.organization == os.getenv("OPENAI_ORG_ID"):
            client.organization = None
        if client.project == os.getenv("OPENAI_PROJECT_ID"):
            client.project = None


def _finish_reason(state: TaskState) -> str:
    ending: str = state.output.stop_reason if state.output.choices else _FAILED
    return "error" if ending == _FAILED else ending


@scorer(metrics=[accuracy(), stderr(cluster="pair"), grouped(accuracy(), "topic", all=False)])
def proved_answer() -> Scorer:
    """Marks a reply as `hanabi grade` does."""

    async def score(state: TaskState, target: Target) -> Score:
        reply = {"response": state.output.completion, "finish_reason": _finish_reason(state)}
        line = json.dumps({**state.metadata, **reply})
        marks = json.loads(await to_thread(_hanabi, "grade", "--json", "-", text=line))["overall"]
        if marks["cut_off"] or marks["failed"]:
            return Score.unscored(reason="cut_off" if marks["cut_off"] else "failed")
        value = CORRECT if marks["correct"] else NOANSWER if marks["unanswered"] else INCORRECT
        return Score(value=value, explanation=" ".join(state.metadata["proof"]))

    return score


@task
def quiz(count: int = 200, seed: str | int = _USUAL_SEED, players: int = 2) -> Task:
    """Questions on who knows what in Hanabi. Another `seed` gives other questions."""
    # Inspect builds a task again for each model and each retry, so no seed may be drawn here.
    flags = [f"--count={count}", f"--players={players}", f"--seed={seed}"]
    samples = [
        Sample(
            line["prompt"],
            target=line["answer"],
            id=line["id"],
            metadata={"topic": f"{line['kind']}_{line['order']}", **{it: line[it] for it in _KEPT}},
        )
        for line in map(json.loads, _hanabi("quiz", *flags).splitlines())
    ]
    return Task(
        dataset=samples,
        solver=persistent_generate(),
        scorer=proved_answer(),
        metadata={"seed": str(seed)},
    )

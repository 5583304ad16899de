from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

from .._arguments import FilePath
from ._files import Journal, Line, read_lines, replace_lines
from ._model import ChatModel


def answer_quiz(model: ChatModel, questions: FilePath, out: FilePath) -> None:
    """Puts the questions of `hanabi quiz` to a model, and adds each with its `response` to `out`.

    Those that `out` has already are asked again only if they failed. `hanabi grade` marks that file.
    """
    asked = read_lines(questions, "id", "prompt")
    answered = read_lines(out, "id", "response", is_journal=True) if Path(out).exists() else []
    if others := {line.get("model") for line in answered} - {model.model}:
        raise ValueError(f"{out} holds the answers of {others.pop()}; name another file")
    answered = [line for line in answered if line.get("finish_reason") != "error"]
    replace_lines(out, answered)
    journal = Journal(out)
    done = {line["id"] for line in answered}

    def answer(question: Line) -> None:
        reply = asdict(model._reply([{"role": "user", "content": question["prompt"]}]))
        journal.add({**question, "model": model.model, "response": reply.pop("text"), **reply})

    # The first failure cancels the questions that have not been sent.
    with ThreadPoolExecutor(model.concurrency) as pool:
        list(pool.map(answer, (question for question in asked if question["id"] not in done)))

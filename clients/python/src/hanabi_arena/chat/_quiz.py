from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor

from .._arguments import FilePath
from ._files import Journal, Line, read_lines
from ._model import ChatModel


def answer_quiz(model: ChatModel, questions: FilePath, out: FilePath) -> None:
    """Puts the questions of `hanabi quiz` to a model, and adds each with its `response` to `out`.

    Those that `out` has already are not asked again. `hanabi grade` marks that file.
    """
    asked = read_lines(questions, "id", "prompt")
    journal = Journal(out)
    answered = read_lines(out, "id", "response")
    if others := {line.get("model") for line in answered} - {model.model}:
        raise ValueError(f"{out} holds the answers of {others.pop()}; name another file")
    done = {line["id"] for line in answered}

    def answer(question: Line) -> None:
        reply = model._reply([{"role": "user", "content": question["prompt"]}])
        tokens = {
            "prompt_tokens": reply.prompt_tokens,
            "completion_tokens": reply.completion_tokens,
        }
        journal.add({**question, "model": model.model, "response": reply.text, **tokens})

    # The first failure cancels the questions that have not been sent.
    with ThreadPoolExecutor(model.concurrency) as pool:
        list(pool.map(answer, (question for question in asked if question["id"] not in done)))

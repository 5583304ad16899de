"""Seats a language model, puts a quiz to it, or reviews its moves."""

import argparse
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from .. import Client, HanabiError, Paused, ServerStartError, local_server
from . import ChatBot, ChatModel, answer_quiz, review_transcript
from ._completion import RETRIES

# `hanabi tournament` and `hanabi assess` pause when a command exits with this.
_PAUSE_STATUS = 75


def _parser() -> argparse.ArgumentParser:
    endpoint = argparse.ArgumentParser(add_help=False)
    endpoint.add_argument("--base-url", required=True, help="the key is $HANABI_CHAT_KEY, if any")
    endpoint.add_argument("--model", required=True)
    endpoint.add_argument("--concurrency", type=int, default=16, help="requests in flight")
    endpoint.add_argument(
        "--max-retries", type=int, default=RETRIES, help="of a request that fails"
    )
    endpoint.add_argument(
        "--sampling", type=json.loads, default={}, help="""JSON, such as '{"temperature": 0}'"""
    )
    parser = argparse.ArgumentParser(prog="python -m hanabi_arena.chat", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    play = commands.add_parser("play", parents=[endpoint], help="join tournaments as a bot")
    play.add_argument("--transcript", type=Path, help="a file to add each move's messages to")
    play.add_argument("--retries", type=int, default=2, help="of an answer with no legal move")
    for detail, default in {"history": True, "legal-moves": True, "deductions": False}.items():
        play.add_argument(f"--{detail}", action=argparse.BooleanOptionalAction, default=default)
    quiz = commands.add_parser("quiz", parents=[endpoint], help="answer the output of hanabi quiz")
    quiz.add_argument("questions", type=Path)
    quiz.add_argument("out", type=Path, help="the file for hanabi grade; a run resumes from it")
    review = commands.add_parser("review", help="print a transcript with each move's review")
    review.add_argument("transcript", type=Path)
    review.add_argument("--agent", help="the adviser")
    source = review.add_mutually_exclusive_group(required=True)
    source.add_argument("--db", type=Path, help="the database with the games")
    source.add_argument("--server", help="or the server that has them")
    return parser


def _run(options: argparse.Namespace) -> None:
    if options.command == "review":
        if options.db and not options.db.is_file():
            raise ValueError(f"there is no database {options.db}")
        with local_server(db=options.db) if options.db else Client(options.server) as client:
            for line in review_transcript(client, options.transcript, agent=options.agent):
                print(json.dumps(line))
        return
    if not isinstance(options.sampling, dict):
        raise ValueError("""--sampling is a JSON object, such as '{"temperature": 0}'""")  # noqa: TRY004
    # Where a run starts this command once for each seat, the copies share the limit.
    copies = int(os.getenv("HANABI_BOT_COPIES", "1"))
    share = options.concurrency // copies or min(options.concurrency, 1)
    limits = {"concurrency": share, "max_retries": options.max_retries}
    model = ChatModel(options.base_url, options.model, **limits, **options.sampling)
    if options.command == "quiz":
        answer_quiz(model, options.questions, options.out)
    else:
        keys = ("retries", "transcript", "history", "legal_moves", "deductions")
        ChatBot(model, **{key: getattr(options, key) for key in keys}).run()


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        _run(_parser().parse_args(arguments))
    except Paused as pause:
        print(f"paused: {pause}", file=sys.stderr)
        return _PAUSE_STATUS
    except (ValueError, OSError, HanabiError, ServerStartError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())

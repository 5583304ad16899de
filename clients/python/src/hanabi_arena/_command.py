"""Running a command of `hanabi` that waits for a bot, with a bot in this process."""

from __future__ import annotations

import io
import re
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import closing

from ._bot import BaseBot
from ._client import Client
from ._server import private_environment
from ._tournament import Connections

_WAITING = re.compile(r"Waiting for (.*) to connect to (\S+)\.$")


def check_bot(bot: object) -> None:
    if not isinstance(bot, BaseBot | str):
        what = f"the class {bot.__name__}" if isinstance(bot, type) else f"a {type(bot).__name__}"
        raise TypeError(
            f"bot is {what}; give a bot such as Mine(), or for a Player Mine.bot(), "
            "or a built-in agent's name"
        )


def run_with_bot(command: list[str], bot: BaseBot | str) -> str:
    """The command's output, once the bot has played on its server."""
    failures: list[BaseException] = []
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8") as output,
        subprocess.Popen(
            command,
            stdout=output,
            stderr=subprocess.PIPE,
            env=private_environment(),
            encoding="utf-8",
        ) as process,
    ):

        def fail(error: BaseException) -> None:
            failures.append(error)
            process.terminate()

        try:
            said = _serve(process, bot, fail)
        except BaseException:
            process.terminate()
            raise
        if failures:
            raise failures[0]
        if process.wait() != 0:
            message = said.rpartition("error: ")[2].strip()
            raise ValueError(re.sub(r"--(resume|fresh)\b", r"\1=True", message))
        output.seek(0)
        return output.read()


def _serve(
    process: subprocess.Popen[str], bot: BaseBot | str, fail: Callable[[BaseException], None]
) -> str:
    """Connects the bot when the command asks for it. Gives what the command says, once it ends."""
    said, lines = "", process.stderr or io.StringIO()
    for line in lines:
        if (waiting := _WAITING.match(line)) and isinstance(bot, BaseBot):
            with Client(waiting[2], api_key="") as like, closing(Connections(like)) as connections:
                connections.start(bot, waiting[1], fail)
                return lines.read()
        said += line
    return said

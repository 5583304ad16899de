"""`hanabi assess`, for a bot in this process."""

from __future__ import annotations

import io
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import closing
from typing import Any

from ._arguments import FilePath, Seed
from ._bot import BaseBot
from ._client import Client
from ._server import find_binary, private_environment
from ._tournament import Connections

_WAITING = re.compile(r"Waiting for (.*) to connect to (\S+)\.$")


def assess(
    bot: BaseBot | str,
    *,
    players: int | None = None,
    deals: int | None = None,
    seed: Seed = None,
    out: FilePath | None = None,
    baseline: FilePath | None = None,
    until_decided: bool = False,
    margin: float | None = None,
    name: str | None = None,
    variant: str = "standard",
    move_seconds: float | None = None,
    illegal_retries: int = 0,
    replace_illegal: bool = False,
    mode: str | None = None,
    practice: bool = False,
    practice_games: int | None = None,
    practice_effort: int | None = None,
    resume: bool = False,
    fresh: bool = False,
    replay_forfeits: bool = False,
) -> dict[str, Any]:
    """Plays a bot, or a built-in agent by name, with itself and with the standard pool.

    It returns what `hanabi assess --json` prints, and the arguments are that command's flags. With
    `out`, it also writes the report there. If a bot's run was cut short there, it raises
    `ValueError` until `resume` says to go on, since the bot is the same, or `fresh` to start anew.
    """
    if not isinstance(bot, BaseBot | str):
        what = f"the class {bot.__name__}" if isinstance(bot, type) else f"a {type(bot).__name__}"
        raise TypeError(
            f"bot is {what}; give a bot such as Mine(), or for a Player Mine.bot(), "
            "or a built-in agent's name"
        )
    flags = {
        "players": players,
        "deals": deals,
        "seed": seed,
        "out": out and os.fspath(out),
        "baseline": baseline and os.fspath(baseline),
        "margin": margin,
        "variant": variant,
        "illegal-retries": illegal_retries,
        "mode": mode,
        "practice-games": practice_games,
        "practice-effort": practice_effort,
        "listen": "127.0.0.1:0",
    }
    if isinstance(bot, str):
        flags |= {"agent": bot, "name": name}
    else:
        seconds = bot._usual_move_seconds() if move_seconds is None else move_seconds
        flags |= {"name": name or bot._usual_name(), "move-seconds": str(seconds)}
    switches = {
        "--json": True,
        "--until-decided": until_decided,
        "--replace-illegal": replace_illegal,
        "--practice": practice,
        "--resume": resume,
        "--fresh": fresh,
        "--replay-forfeits": replay_forfeits,
    }
    command = [find_binary(), "assess", *(switch for switch, is_on in switches.items() if is_on)]
    command += [f"--{flag}={value}" for flag, value in flags.items() if value is not None]
    report: dict[str, Any] = json.loads(_run(command, bot))
    return report


def _run(command: list[str], bot: BaseBot | str) -> str:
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

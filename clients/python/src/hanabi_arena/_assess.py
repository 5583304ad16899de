"""`hanabi assess`, for a bot in this process."""

from __future__ import annotations

import json
import os
from typing import Any

from ._arguments import FilePath, Seed, checked_rules
from ._bot import BaseBot
from ._command import check_bot, run_with_bot
from ._server import find_binary
from .v1.types_pb2 import Rules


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
    rules: Rules | None = None,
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
    **options: int | bool,
) -> dict[str, Any]:
    """Plays a bot, or a built-in agent by name, with itself and with the standard pool.

    It returns what `hanabi assess --json` prints, and the arguments are that command's flags. With
    `out`, it also writes the report there. If a bot's run was cut short there, it raises
    `ValueError` until `resume` says to go on, since the bot is the same, or `fresh` to start anew.

    The rules are given as `rules=Rules(lives=1)`, or field by field, as in `lives=1`.
    """
    check_bot(bot)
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
    if unknown := set(options) - set(Rules.DESCRIPTOR.fields_by_name):
        raise TypeError(f"assess() got an unexpected keyword argument {min(unknown)!r}")
    fields = (checked_rules(rules) or Rules()).ListFields()
    for key, value in ({field.name: value for field, value in fields} | options).items():
        if isinstance(value, bool):
            switches["--" + key.replace("_", "-")] = value
        else:
            flags[key.replace("_", "-")] = value
    command = [find_binary(), "assess", *(switch for switch, is_on in switches.items() if is_on)]
    command += [f"--{flag}={value}" for flag, value in flags.items() if value is not None]
    report: dict[str, Any] = json.loads(run_with_bot(command, bot))
    return report

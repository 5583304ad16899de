"""`hanabi turn`, for a bot in this process."""

from __future__ import annotations

import json
import tempfile
from pathlib import Path
from typing import Any

from ._arguments import FilePath, file_text, whole_number
from ._bot import BaseBot
from ._command import check_bot, run_with_bot
from ._server import find_binary


def put_turn(bot: BaseBot | str, game: FilePath, turn: int | None = None) -> dict[str, Any]:
    """Puts a recorded turn to a bot, as a tournament would, and gives its `move` and its `note`.

    `game` is the text or the Path of a game, or of a line from `hanabi turn`. The result is what
    `hanabi turn --json` prints.
    """
    check_bot(bot)
    flags = ["--json", "--listen=127.0.0.1:0"]
    flags.append(f"--agent={bot}" if isinstance(bot, str) else "--name=bot")
    if turn is not None:
        flags.append(f"--turn={whole_number('turn', turn, 1)}")
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "game")).write_text(file_text(game), encoding="utf-8")
        output = run_with_bot([find_binary(), "turn", str(path), *flags], bot)
    answer: dict[str, Any] = json.loads(output)
    return answer

"""Play Hanabi with, or consult, the agents of a hanabi-arena server."""

from ._assess import assess
from ._batch_bot import BatchBot, HleBatchBot
from ._bot import BaseBot, Bot, HleBot
from ._client import Client, Seat, Table
from ._errors import HanabiError, Paused, ServerStartError
from ._moves import clue_colour, clue_rank, discard, play
from ._player import HlePlayer, Player
from ._server import local_server
from ._tournament import export_results, run_tournament
from ._turn import put_turn
from .v1.arena_pb2 import BotGameOver, BotTurn
from .v1.types_pb2 import Event, Move, Observation, Rules

__version__ = "0.3.0"

__all__ = [
    "BaseBot",
    "BatchBot",
    "Bot",
    "BotGameOver",
    "BotTurn",
    "Client",
    "Event",
    "HanabiError",
    "HleBatchBot",
    "HleBot",
    "HlePlayer",
    "Move",
    "Observation",
    "Paused",
    "Player",
    "Rules",
    "Seat",
    "ServerStartError",
    "Table",
    "assess",
    "clue_colour",
    "clue_rank",
    "discard",
    "export_results",
    "local_server",
    "play",
    "put_turn",
    "run_tournament",
]

"""Play Hanabi with, or consult, the agents of a hanabi-arena server."""

from ._bot import BaseBot, Bot, HleBot
from ._client import Client, Seat, Table
from ._errors import HanabiError, ServerStartError
from ._moves import clue_colour, clue_rank, discard, play
from ._server import local_server
from ._tournament import export_results, run_tournament
from .v1.arena_pb2 import BotGameOver, BotTurn
from .v1.types_pb2 import Event, Move, Observation, Rules

__all__ = [
    "BaseBot",
    "Bot",
    "BotGameOver",
    "BotTurn",
    "Client",
    "Event",
    "HanabiError",
    "HleBot",
    "Move",
    "Observation",
    "Rules",
    "Seat",
    "ServerStartError",
    "Table",
    "clue_colour",
    "clue_rank",
    "discard",
    "export_results",
    "local_server",
    "play",
    "run_tournament",
]

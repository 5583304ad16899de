"""Play Hanabi with, or consult, the agents of a hanabi-arena server."""

from ._client import Client, Seat, Table
from ._errors import HanabiError, ServerStartError
from ._moves import clue_colour, clue_rank, discard, play
from ._server import local_server
from .v1.types_pb2 import Event, Move, Observation, Rules

__all__ = [
    "Client",
    "Event",
    "HanabiError",
    "Move",
    "Observation",
    "Rules",
    "Seat",
    "ServerStartError",
    "Table",
    "clue_colour",
    "clue_rank",
    "discard",
    "local_server",
    "play",
]

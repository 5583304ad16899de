from __future__ import annotations

import logging
import threading
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from typing import Literal

import grpc

from ._arguments import FilePath, file_text
from ._bot import BaseBot
from ._client import Client
from ._errors import HanabiError, translated
from .v1 import arena_pb2
from .v1.tournament_pb2 import TOURNAMENT_STATE_FAILED, Tournament

ExportFormat = Literal["table", "json", "html", "csv", "jsonl", "hanab-live", "roster"]

_log = logging.getLogger("hanabi_arena")


def run_tournament(
    client: Client, roster: FilePath, bots: Mapping[str, BaseBot] | None = None
) -> Tournament:
    """Runs a roster, as TOML or a Path, to its end. Each of `bots` plays under its name, on a thread.

    If one of them raises an exception, the tournament is cancelled and the exception passed on.
    """
    with translated():
        request = arena_pb2.CreateTournamentRequest(roster=file_text(roster))
        tournament = client.arena.CreateTournament(request).tournament
    tournament_id = tournament.tournament_id
    failures: list[BaseException] = []
    over = threading.Event()

    def cancel() -> None:
        with suppress(grpc.RpcError):
            request = arena_pb2.CancelTournamentRequest(tournament_id=tournament_id)
            client.arena.CancelTournament(request)

    def play(bot: BaseBot, name: str, connection: Client) -> None:
        try:
            for _ in bot._play(connection, name):
                pass
        except BaseException as error:  # noqa: BLE001 (raised again by the caller)
            if not over.is_set():
                failures.append(error)
                cancel()

    with ExitStack() as connections, translated():
        try:
            if elsewhere := absent_bots(tournament, bots or {}):
                _log.warning(
                    "waiting for %s to connect to %s", ", ".join(elsewhere), client.address
                )
            for name, bot in (bots or {}).items():
                connection = Client(client.address, api_key=client._api_key)
                connections.enter_context(connection)
                threading.Thread(target=play, args=(bot, name, connection), daemon=True).start()
            watch = arena_pb2.WatchTournamentRequest(tournament_id=tournament_id)
            for step in client.arena.WatchTournament(watch):
                tournament = step.tournament
        except BaseException:
            cancel()
            raise
        finally:
            over.set()
    if failures:
        raise failures[0]
    if tournament.state == TOURNAMENT_STATE_FAILED:
        raise HanabiError(tournament.failure, grpc.StatusCode.INTERNAL, "INTERNAL")
    return tournament


def absent_bots(tournament: Tournament, bots: Mapping[str, BaseBot]) -> list[str]:
    """Those that a new tournament waits for, besides `bots`, which must fit its roster."""
    wanted = [name.lower() for name in tournament.waiting_for]
    listed = {name.lower() for it in tournament.results.lineups for name in (it.bot, it.partner)}
    for name in bots:
        if name.lower() not in listed:
            raise ValueError(f"the roster has no bot {name!r}, but {', '.join(sorted(listed))}")
        if wanted.count(name.lower()) > 1:
            raise ValueError(f'{name} would need a connection for each seat; use mode = "trusted"')
    return sorted(set(wanted) - {name.lower() for name in bots})


def export_results(
    client: Client,
    tournament_id: str,
    format: ExportFormat = "table",
    *,
    game: int | None = None,
    for_site: bool = False,
) -> str:
    """The text of a file of results or replays, as `hanabi export` writes it."""
    kind = arena_pb2.ExportFormat.Value("EXPORT_FORMAT_" + format.upper().replace("-", "_"))
    request = arena_pb2.ExportResultsRequest(
        tournament_id=tournament_id, format=kind, game=game, for_site=for_site
    )
    with translated():
        return "".join(piece.text for piece in client.arena.ExportResults(request))

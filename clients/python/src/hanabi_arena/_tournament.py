from __future__ import annotations

import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from typing import Literal

import grpc

from ._bot import BaseBot
from ._client import Client
from ._errors import HanabiError, translated
from .v1 import arena_pb2
from .v1.tournament_pb2 import TOURNAMENT_STATE_FAILED, Tournament

ExportFormat = Literal["table", "json", "html", "csv", "jsonl", "hanab-live", "roster"]


def run_tournament(
    client: Client, roster: str, bots: Mapping[str, BaseBot] | None = None
) -> Tournament:
    """Runs a TOML roster to its end. Each of `bots` plays under its name, on a thread.

    If one of them raises an exception, the tournament is cancelled and the exception passed on.
    """
    with translated():
        request = arena_pb2.CreateTournamentRequest(roster=roster)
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


def export_results(
    client: Client,
    tournament_id: str,
    format: ExportFormat = "table",
    *,
    game: int | None = None,
    for_site: bool = False,
) -> Iterator[str]:
    """Yields the pieces of a file of results or replays, as `hanabi export` writes it."""
    kind = arena_pb2.ExportFormat.Value("EXPORT_FORMAT_" + format.upper().replace("-", "_"))
    request = arena_pb2.ExportResultsRequest(
        tournament_id=tournament_id, format=kind, game=game, for_site=for_site
    )
    with translated():
        for piece in client.arena.ExportResults(request):
            yield piece.text

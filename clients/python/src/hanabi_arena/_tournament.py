from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Container, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Literal

import grpc

from ._arguments import FilePath, file_text
from ._bot import BaseBot
from ._client import Client
from ._errors import HanabiError, Paused, translated
from ._retry import Patience, may_pass, replies
from .v1 import arena_pb2
from .v1.tournament_pb2 import TOURNAMENT_STATE_FAILED, Tournament

ExportFormat = Literal["table", "json", "html", "latex", "csv", "jsonl", "hanab-live", "roster"]

_log = logging.getLogger("hanabi_arena")
_CANCEL_SECONDS = 10


def run_tournament(
    client: Client,
    roster: FilePath,
    bots: Mapping[str, BaseBot] | None = None,
    *,
    resume: bool = False,
) -> Tournament:
    """Runs a roster, as TOML or a Path, to its end. Each of `bots` plays under its name, on a thread.

    If one of them raises an exception, the tournament is cancelled and the exception passed on.
    `Paused` only pauses it. With `resume`, an unfinished tournament of the same roster goes on.
    Like the bots, it rides out a lost connection or a restart of the server.
    """
    with translated():
        request = arena_pb2.CreateTournamentRequest(roster=file_text(roster), resume=resume)
        tournament = client.arena.CreateTournament(request).tournament
    tournament_id = tournament.tournament_id
    failures: list[BaseException] = []
    connections = Connections(client)

    def stop(why: BaseException) -> None:
        # After a restart, the caller's channel may still be waiting to reconnect.
        with suppress(grpc.RpcError), _another(client) as fresh:
            if isinstance(why, Paused):
                pause = arena_pb2.PauseTournamentRequest(tournament_id=tournament_id)
                fresh.arena.PauseTournament(pause, timeout=_CANCEL_SECONDS)
            else:
                request = arena_pb2.CancelTournamentRequest(tournament_id=tournament_id)
                fresh.arena.CancelTournament(request, timeout=_CANCEL_SECONDS)

    def fail(error: BaseException) -> None:
        failures.append(error)
        stop(error)

    try:
        if elsewhere := absent_bots(tournament, bots or {}):
            _log.warning("waiting for %s to connect to %s", ", ".join(elsewhere), client.address)
        for name, bot in (bots or {}).items():
            connections.start(bot, name, fail)
        tournament = _follow(client, tournament, {name.lower() for name in bots or {}}, failures)
    except BaseException as error:
        stop(error)
        raise
    finally:
        connections.close()
    if failures:
        raise failures[0]
    if tournament.state == TOURNAMENT_STATE_FAILED:
        raise HanabiError(tournament.failure, grpc.StatusCode.INTERNAL, "INTERNAL")
    return tournament


class Connections:
    """Bots on threads, and their clients. Closing them is what ends those threads."""

    def __init__(self, like: Client) -> None:
        self.closed = False
        self._like = like
        self._lock = threading.Lock()
        self._newest: dict[threading.Thread, Client] = {}

    def start(self, bot: BaseBot, name: str, fail: Callable[[BaseException], None]) -> None:
        def play() -> None:
            try:
                bot._play(self._open, name, Patience())
            except BaseException as error:  # noqa: BLE001 (raised again by the caller)
                if not self.closed:
                    fail(error)

        threading.Thread(target=play, daemon=True).start()

    def _open(self) -> Client:
        with self._lock:
            if self.closed:
                raise RuntimeError("the tournament is over")
            client = self._newest[threading.current_thread()] = _another(self._like)
            return client

    def close(self) -> None:
        with self._lock:
            self.closed = True
            for client in self._newest.values():
                client.close()


def _another(client: Client) -> Client:
    return Client(client.address, api_key=client._api_key)


def _follow(
    client: Client, tournament: Tournament, own: Container[str], failures: Sequence[object]
) -> Tournament:
    """The tournament once it is over, or as last seen if both a bot and the connection fail."""
    watch = arena_pb2.WatchTournamentRequest(tournament_id=tournament.tournament_id)
    patience = Patience()
    connection: AbstractContextManager[Client] = nullcontext(client)
    while True:
        try:
            with connection as watcher, translated():
                for step in watcher.arena.WatchTournament(watch):
                    tournament = step.tournament
                    patience.renew()
                    for name, sentence in tournament.turned_away.items():
                        if name.lower() in own:
                            raise Paused(sentence)
                    if failures and tournament.paused:
                        break
            return tournament
        except HanabiError as error:
            if failures:
                return tournament
            if not (may_pass(error) and patience.pause()):
                raise
        # An old channel waits ever longer between its attempts.
        connection = _another(client)


def absent_bots(tournament: Tournament, bots: Mapping[str, BaseBot]) -> list[str]:
    """Those that a new tournament waits for, besides `bots`, which must fit its roster."""
    wanted = [name.lower() for name in tournament.waiting_for]
    seated = ((it.bot, it.partner, *it.partner.split(" + ")) for it in tournament.results.lineups)
    listed = {name.lower() for names in seated for name in names}
    for name in bots:
        if name.lower() not in listed:
            raise ValueError(f"the roster has no bot {name!r}, but {', '.join(sorted(listed))}")
        if wanted.count(name.lower()) > 1:
            fix = 'give it no `command`, and the roster no mode = "untrusted"'
            raise ValueError(f"{name} would need a connection for each seat; {fix}")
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
    return "".join(piece.text for piece in replies(lambda: client.arena.ExportResults(request)))

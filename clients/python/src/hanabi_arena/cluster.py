"""Evaluations and tournaments, split over a Ray cluster. Needs the extra `ray`."""

from __future__ import annotations

import json
import math
import os
import re
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

import grpc
import ray

from . import _tournament
from ._arguments import FilePath, Seed, file_text, seed_text
from ._bot import BaseBot
from ._client import Client
from ._errors import HanabiError, translated
from ._server import find_binary, local_server, private_environment
from .v1 import arena_pb2
from .v1.tournament_pb2 import ScoreFigures, Tournament

__all__ = ["evaluate", "run_tournament"]

# Several tasks for each CPU keep all busy to the end, and make a lost one cheap.
_TASKS_PER_CPU = 4
_MOST_GAMES_PER_TASK = 20_000
_RETRIES = 5


def run_tournament(
    roster: FilePath,
    bots: Mapping[str, BaseBot] | None = None,
    *,
    deals_per_task: int | None = None,
    db: FilePath | None = None,
) -> Tournament:
    """As `hanabi_arena.run_tournament`, on the cluster that `ray.init` has joined.

    Each task plays a run of deals with its own server and its own copy of `bots`, and is repeated
    if its worker dies. Every node needs the program `hanabi`. With `db`, the merged tournament is
    kept there for `hanabi export`.
    """
    if not ray.is_initialized():
        raise RuntimeError("there is no Ray cluster; call ray.init() first")
    if deals_per_task is not None and deals_per_task < 1:
        raise ValueError(f"deals_per_task is {deals_per_task}, but must be at least 1")
    bots = dict(bots or {})
    roster, games = _spelt_out(file_text(roster), bots)
    first, deals = _setting(roster, "first_deal"), _setting(roster, "deals")
    if deals_per_task is None:
        tasks = _TASKS_PER_CPU * max(1, int(ray.cluster_resources().get("CPU", 1)))
        deals_per_task = math.ceil(deals / max(tasks, games / _MOST_GAMES_PER_TASK))

    task, shared = ray.remote(num_cpus=1, max_retries=_RETRIES)(_play), ray.put(bots)
    end = first + deals
    pending = {
        task.remote(roster, shared, start, min(start + deals_per_task, end)): start
        for start in range(first, end, deals_per_task)
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        try:
            while pending:
                (ready,), _ = ray.wait(list(pending))
                (folder / f"{pending.pop(ready)}.jsonl").write_text(ray.get(ready), "utf-8")
        finally:
            for unfinished in pending:
                ray.cancel(unfinished)
        return _merge(roster, folder, Path(db).resolve() if db else folder / "merged.db")


def evaluate(
    agent: str | BaseBot,
    *,
    partner: str | BaseBot | None = None,
    games: int = 1000,
    players: int = 2,
    variant: str = "standard",
    seed: Seed = None,
) -> ScoreFigures:
    """Scores a built-in agent or a bot among its own kind, or in each seat in turn with `partner`."""
    kind = "self-play" if partner is None else "pool"
    settings = {"format": kind, "deals": games, "players": players, "variant": variant}
    roster, bots = _toml({**settings, "seed": seed_text(seed)}), {}
    for name, player in {"agent": agent, "partner": partner}.items():
        if player is not None:
            roster += "[[bot]]\n" + _toml({"name": name, "partner": name == "partner"})
        if isinstance(player, str):
            roster += _toml({"agent": player})
        elif player is not None:
            bots[name] = player
    return run_tournament(roster, bots).results.standings[0].figures


def _toml(settings: Mapping[str, object]) -> str:
    return "".join(
        f"{key} = {json.dumps(it, ensure_ascii=False)}\n" for key, it in settings.items()
    )


def _spelt_out(roster: str, bots: Mapping[str, BaseBot]) -> tuple[str, int]:
    """The roster as a server writes it, checked and with its seed fixed, and its number of games."""
    with local_server() as client, translated():
        request = arena_pb2.CreateTournamentRequest(roster=roster)
        trial = client.arena.CreateTournament(request).tournament
        cancel = arena_pb2.CancelTournamentRequest(tournament_id=trial.tournament_id)
        client.arena.CancelTournament(cancel)
        roster = _tournament.export_results(client, trial.tournament_id, "roster")
    if missing := _tournament.absent_bots(trial, bots):
        raise ValueError(f"`bots` lacks {', '.join(missing)}; a cluster runs no outside program")
    return roster, trial.games_planned


def _setting(roster: str, key: str) -> int:
    return int(re.findall(rf"^{key} = (\d+)$", roster, re.MULTILINE)[0])


def _play(roster: str, bots: Mapping[str, BaseBot], start: int, end: int) -> str:
    """Plays the deals from `start` up to `end`, and gives their games as JSON Lines."""
    pieces: list[str] = []
    # A slice's own sequential test may stop it, though only the merged test counts.
    while start < end:
        part = re.sub(r"(?m)^first_deal = \d+$", f"first_deal = {start}", roster)
        part = re.sub(r"(?m)^deals = \d+$", f"deals = {end - start}", part)
        with local_server() as client:
            played = _tournament.run_tournament(client, part, bots)
            pieces.append(_tournament.export_results(client, played.tournament_id, "jsonl"))
        start += max(1, (end - start) * played.games_played // played.games_planned)
    return "".join(pieces)


def _merge(roster: str, folder: Path, db: Path) -> Tournament:
    """The program plays every game's moves again, and takes them in order, as if it ran them."""
    (folder / "roster.toml").write_text(roster, "utf-8")
    slices = [path.name for path in folder.glob("*.jsonl")]
    program = os.path.abspath(find_binary())
    command = [program, "tournament", "roster.toml", "--db", str(db), "--merge", *slices]
    merged = subprocess.run(
        command, cwd=folder, env=private_environment(), capture_output=True, text=True, check=False
    )
    if merged.returncode != 0:
        raise HanabiError(merged.stderr.strip(), grpc.StatusCode.INTERNAL, "")
    with local_server(db=db) as client:
        return _newest(client)


def _newest(client: Client) -> Tournament:
    with translated():
        page = client.arena.ListTournaments(arena_pb2.ListTournamentsRequest(page_size=1))
        request = arena_pb2.GetTournamentRequest(tournament_id=page.tournaments[0].tournament_id)
        return client.arena.GetTournament(request).tournament

"""Games, turns, labels and results as Arrow tables. Needs the extra `arrow`.

A file is what `hanabi replay` takes: a game, a share link, a position, or many games as JSON Lines
or a JSON list. The columns `file` and `game`, with `turn` where there is one, join the tables.
"""

from __future__ import annotations

import io
import json
import os
import subprocess
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet
from numpy.typing import NDArray

from ._arguments import FilePath, Seed, read_text, seed_text
from ._client import Client
from ._errors import translated
from ._server import find_binary
from ._tournament import export_results
from .v1 import advisor_pb2

__all__ = [
    "fetch_results",
    "label_turns",
    "load_games",
    "load_results",
    "load_turns",
    "observations",
    "write_parquet",
]

_T = TypeVar("_T")
_Files = FilePath | Iterable[FilePath]

# These keep well inside the limits on a command line, on a file, and on a batch of advice.
_FILES_PER_RUN = 100
_LARGE_FILE_BYTES = 4 << 20
_GAMES_PER_RUN = 500
_GAMES_PER_CALL = 8

_PLACE = {"file": pa.string(), "game": pa.int64()}
_TURN = {**_PLACE, "turn": pa.int32(), "seat": pa.int32()}
_ENDING = {"turns": pa.int32(), "stack_sum": pa.int32(), "score": pa.int32(), "end": pa.string()}
_GAMES = pa.schema(
    {
        **_PLACE,
        "names": pa.list_(pa.string()),
        **_ENDING,
        "strikes": pa.int32(),
        "clue_tokens": pa.int32(),
    }
)
_ENCODED = pa.schema(
    {
        **_TURN,
        "observation": pa.string(),
        "legal_actions": pa.list_(pa.uint8()),
        "action": pa.uint8(),
    }
)
_LABELS = pa.schema(
    {
        **_TURN,
        "best_action": pa.uint8(),
        "ranked_actions": pa.list_(pa.uint8()),
        "expected_scores": pa.list_(pa.float64()),
    }
)
_RESULTS = pa.schema(
    {
        "game": pa.int64(),
        "deal": pa.int64(),
        "bot": pa.string(),
        "partner": pa.string(),
        "seat": pa.int32(),
        **_ENDING,
        "at_fault": pa.string(),
    }
)


def load_games(files: _Files) -> pa.Table:
    """A row for each game, with the keys of `hanabi replay --json`."""
    return pa.concat_tables(_run(["replay"], files, _GAMES, others="infer"))


def load_turns(files: _Files, *, every_turn: bool = False) -> pa.Table:
    """A row for each turn, with the keys of `hanabi encode`. Vectors are packed; see `observations`.

    With `every_turn`, each seat has a row on each turn, and only the mover's has an action.
    """
    command = ["encode", *["--every-turn"] * every_turn]
    return pa.concat_tables(map(_packed, _run(command, files, _ENCODED, others="ignore")))


def observations(turns: pa.Table) -> NDArray[np.uint8]:
    """The vectors of a table from `load_turns`, as a matrix of 0 and 1."""
    sizes = turns["observation_size"].unique().to_pylist()
    if len(sizes) != 1:
        raise ValueError(f"the vectors have the sizes {sizes}; filter by `observation_size` first")
    packed = np.frombuffer(b"".join(turns["observation"].to_pylist()), np.uint8)
    return np.unpackbits(packed.reshape(len(turns), -1), axis=1, count=sizes[0])


def label_turns(
    client: Client, files: _Files, *, agent: str | None = None, seed: Seed = None
) -> pa.Table:
    """A row for each turn, with an agent's ranking of the legal actions, best first."""
    games = ((str(path), *game) for path in _paths(files) for game in enumerate(_games(path)))
    tables = [_LABELS.empty_table()]
    for batch in _batches(games, _GAMES_PER_CALL):
        request = advisor_pb2.BatchRecommendRequest(
            situations=[advisor_pb2.Situation(file_text=text) for _, _, text in batch],
            agent=agent or "",
            seed=seed_text(seed),
            every_turn=True,
        )
        with translated():
            results = client.advisor.BatchRecommend(request).results
        rows = [_label(*batch[result.situation][:2], result) for result in results]
        tables.append(pa.Table.from_pylist(rows, _LABELS))
    return pa.concat_tables(tables)


def load_results(file: FilePath) -> pa.Table:
    """A row for each game of a tournament, from `hanabi export`'s CSV or JSON Lines."""
    data = read_text(file).lstrip().encode()
    if data[:1] in (b"{", b""):
        return _results(data)
    options = pyarrow.csv.ConvertOptions(
        column_types=_RESULTS,
        include_columns=_RESULTS.names,
        null_values=[""],
        strings_can_be_null=True,
    )
    table = pyarrow.csv.read_csv(io.BytesIO(data), convert_options=options)
    for name in ("bot", "partner", "at_fault"):
        # The export puts a quote before a name that a spreadsheet would take for a formula.
        plain = pyarrow.compute.replace_substring_regex(table[name], "^'([-=+@])", r"\1")
        table = _with_column(table, name, plain)
    return table


def fetch_results(client: Client, tournament_id: str) -> pa.Table:
    """As `load_results`, from a server."""
    return _results(export_results(client, tournament_id, "jsonl").encode())


def write_parquet(table: pa.Table, file: FilePath) -> None:
    """Writes a table as compressed Parquet, which `pyarrow.parquet.read_table` reads back."""
    pyarrow.parquet.write_table(table, file, compression="zstd")


def _results(lines: bytes) -> pa.Table:
    return _read_json(lines, _RESULTS.append(pa.field("moves", pa.list_(pa.string()))), "ignore")


def _label(file: str, game: int, result: advisor_pb2.BatchResult) -> dict[str, Any]:
    if result.HasField("refusal"):
        raise ValueError(f"{file}, game {game}: {result.refusal.message}")
    advice, moves = result.advice, result.advice.moves
    scores = [it.expected_score if it.HasField("expected_score") else None for it in moves]
    actions = [it.hle_action for it in moves]
    row = (file, game, advice.turn, advice.seat, actions[0], actions, scores)
    return dict(zip(_LABELS.names, row, strict=True))


def _paths(files: _Files) -> list[Path]:
    paths = [Path(files)] if isinstance(files, str | os.PathLike) else list(map(Path, files))
    if not paths:
        raise ValueError("no file is given")
    return paths


def _batches(items: Iterable[_T], size: int) -> Iterator[list[_T]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def _games(path: Path) -> list[str]:
    """The text of each game of a file. What is not plain JSON is left whole, for the program."""
    text = read_text(path)
    lines = [line for line in text.split("\n") if line.strip()]
    try:
        first = json.loads(text if text.lstrip().startswith("[") else "".join(lines[:1]))
    except json.JSONDecodeError:
        return [text]
    return [json.dumps(game) for game in first] if isinstance(first, list) else lines


def _run(command: list[str], files: _Files, schema: pa.Schema, others: str) -> Iterator[pa.Table]:
    """The program's output on `files`, in order. A large file goes to it in pieces."""

    def run(names: list[str], text: str = "", place: str = "") -> pa.Table:
        words = [find_binary(), *command, "--json", "--", *names]
        done = subprocess.run(words, input=text.encode(), capture_output=True, check=False)
        if done.returncode != 0:
            message = done.stderr.decode(errors="replace").strip().removeprefix("error: ")
            raise ValueError(message.replace("standard input", place or "standard input"))
        return _read_json(done.stdout, schema, others)

    def is_large(path: Path) -> bool:
        return path.stat().st_size > _LARGE_FILE_BYTES

    for paths in _batches(_paths(files), _FILES_PER_RUN):
        if not any(map(is_large, paths)):
            yield run(list(map(str, paths)))
            continue
        for path in paths:
            for number, games in enumerate(_batches(_games(path), _GAMES_PER_RUN)):
                first = number * _GAMES_PER_RUN
                table = run(["-"], "\n".join(games), f"{path}, counting from game {first}")
                table = _with_column(table, "file", pa.repeat(str(path), len(table)))
                yield _with_column(table, "game", pyarrow.compute.add(table["game"], first))


def _read_json(lines: bytes, schema: pa.Schema, others: str) -> pa.Table:
    if not lines.strip():
        return schema.empty_table()
    options = pyarrow.json.ParseOptions(explicit_schema=schema, unexpected_field_behavior=others)
    return pyarrow.json.read_json(io.BytesIO(lines), parse_options=options)


def _with_column(table: pa.Table, name: str, values: pa.Array) -> pa.Table:
    return table.set_column(table.schema.get_field_index(name), name, values)


def _packed(turns: pa.Table) -> pa.Table:
    digits = turns["observation"].cast(pa.binary()).to_pylist()
    rows = [np.packbits(np.frombuffer(row, np.uint8) & 1).tobytes() for row in digits]
    turns = _with_column(turns, "observation", pa.array(rows, pa.binary()))
    return turns.append_column("observation_size", pa.array(map(len, digits), pa.int32()))

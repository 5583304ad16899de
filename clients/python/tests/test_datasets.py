import json

import numpy as np
import pyarrow.parquet
import pytest

import hanabi_arena as ha
from hanabi_arena import datasets
from hanabi_arena.env import VectorEnv

ROSTER = 'seed = "data"\ndeals = 12\n[[bot]]\nname = "=NA"\nagent = "epistemic"'


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    with ha.local_server() as client:
        tournament_id = ha.run_tournament(client, ROSTER).tournament_id
        for kind in ("csv", "jsonl", "hanab-live"):
            (folder / kind).write_text(ha.export_results(client, tournament_id, kind))
        yield client, tournament_id, folder


def test_results_and_games_agree_in_every_format(played):
    client, tournament_id, folder = played
    results = datasets.fetch_results(client, tournament_id)
    assert results["bot"].to_pylist() == ["=NA"] * 12
    assert datasets.load_results(folder / "jsonl") == results
    assert datasets.load_results(folder / "csv") == results.drop_columns("moves")
    shared = ["game", "score", "turns", "end"]
    assert datasets.load_games(folder / "hanab-live").select(shared) == results.select(shared)


def test_turns_are_what_an_environment_shows_and_survive_parquet(played, tmp_path):
    client, _, folder = played
    turns = datasets.load_turns([folder / "hanab-live"])
    datasets.write_parquet(turns, tmp_path / "turns.parquet")
    assert pyarrow.parquet.read_table(tmp_path / "turns.parquet").to_pylist() == turns.to_pylist()
    game = turns.filter(np.equal(turns["game"], 0))
    with VectorEnv(seed="data", client=client) as env:
        batch = env.reset()
        for vector, turn in zip(datasets.observations(game), game.to_pylist(), strict=True):
            assert (batch.observations[0] == vector).all()
            assert np.flatnonzero(batch.legal_actions).tolist() == turn["legal_actions"]
            batch = env.step([turn["action"]])
        assert batch.done[0]


def test_an_agent_labels_its_own_games_with_the_moves_that_it_made(played):
    client, _, folder = played
    turns = datasets.load_turns(folder / "hanab-live")
    labels = datasets.label_turns(client, folder / "hanab-live", agent="epistemic")
    keys = ["file", "game", "turn", "seat"]
    assert labels.select(keys) == turns.select(keys)
    assert labels["best_action"] == turns["action"]


def test_a_large_file_is_read_in_pieces_and_a_bad_one_is_named(played, tmp_path, monkeypatch):
    games = [json.loads(line) for line in (played[2] / "hanab-live").read_text().splitlines()]
    path = tmp_path / "games.json"
    path.write_text(json.dumps(games, indent=1), "utf-16")
    whole = datasets.load_turns(path)
    monkeypatch.setattr(datasets, "_LARGE_FILE_BYTES", 0)
    monkeypatch.setattr(datasets, "_GAMES_PER_RUN", 5)
    assert datasets.load_turns(path) == whole
    del games[7]["deck"]
    path.write_text(json.dumps(games))
    with pytest.raises(ValueError, match="games.json, counting from game 5: game 2: .*`deck`"):
        datasets.load_games(path)
    with pytest.raises(ValueError, match="games.json, game 7: .*`deck`"):
        datasets.label_turns(played[0], path)

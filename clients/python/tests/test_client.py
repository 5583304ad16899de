import asyncio
import re
import subprocess
import sys
from pathlib import Path

import grpc
import pytest

import hanabi_arena as ha


def test_the_example_plays_a_whole_game():
    example = Path(__file__).parents[1] / "examples" / "play_with_agent.py"
    output = subprocess.check_output([sys.executable, example], text=True, timeout=120)
    assert output.startswith("Turn 1: ")
    assert re.search(r"Score \d+ after \d+ turns\n$", output)


def test_moves_reach_watchers_and_a_refusal_has_its_reason():
    moves = [ha.clue_rank(1, 5), ha.clue_colour(0, 0), ha.discard(2), ha.play(1)]
    with ha.local_server() as client:
        table = client.create_game([None, None], rules=ha.Rules(empty_clues=True))
        with pytest.raises(ha.HanabiError) as refused:
            table.seats[0].act(1, ha.discard(1))
        assert refused.value.reason == "ILLEGAL_MOVE"
        assert refused.value.code == grpc.StatusCode.INVALID_ARGUMENT
        for index, move in enumerate(moves):
            seen = table.seats[index % 2].act(index + 1, move, wait=False)
        assert client.ask(seen, "K[b] rank(a,1,1) | K[b] !rank(a,1,1)").text == "true"
        table.abandon()
        assert [event.moved.move for event in table.seats[0].watch(from_number=1)][:-1] == moves


def test_a_replay_for_the_site_is_refused_where_the_site_lacks_a_rule():
    with ha.local_server() as client:
        usual, other = (client.create_game([None, None], rules=ha.Rules(lives=n)) for n in (3, 4))
        for table in usual, other:
            table.abandon()
        assert usual.replay(for_site=True).file_text == usual.replay().file_text
        with pytest.raises(ha.HanabiError, match="INVALID_RULES: .* lives"):
            other.replay(for_site=True)


def test_no_seed_is_a_secret_one():
    with ha.local_server() as client:
        with pytest.raises(ha.HanabiError, match="CARDS_HIDDEN"):
            client.create_game([None, None], seed=None).replay()
        assert client.create_game([None, None], seed=0).replay().seed == "0"


def test_a_path_names_a_file_and_a_string_is_its_text(tmp_path):
    with ha.local_server() as client:
        table = client.create_game([None, "modal"], seed=1)
        table.seats[0].act(1, ha.play(1))
        replay, path = table.replay(), tmp_path / "game.json"
        assert [player.agent_version for player in replay.game.seats] == [0, 1]
        path.write_text(replay.file_text, "utf-16")
        review = client.review(path, agent="modal", seat=1)
        assert review == client.review(replay.file_text, agent="modal", seat=1)
        assert [reviewed.turn for reviewed in review.moves] == [2]
        with pytest.raises(ValueError, match="give Path"):
            client.recommend(str(path))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16-le", "utf-16-be", "cp1252"])
def test_a_file_gives_the_same_game_however_it_was_saved(client, tmp_path, encoding):
    text, path = "# Zoë’s turn\r\nhands = ['? ?', 'R1 G2']\r\n", tmp_path / "position.toml"
    path.write_bytes(("\ufeff" * ("16" in encoding) + text).encode(encoding))
    assert client.describe(path) == client.describe(text)


def test_a_blocking_call_works_inside_an_event_loop(client):
    async def ask():
        return client.prove("K[a] p -> p")

    assert asyncio.run(ask()) == client.prove("K[a] p -> p")


def test_a_process_with_an_open_stream_exits():
    script = """
import hanabi_arena
with hanabi_arena.local_server() as client:
    events = client.create_game([None, None]).seats[0].watch()
    next(events)
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=60)


def test_a_server_that_cannot_start_says_why(tmp_path):
    with pytest.raises(ha.ServerStartError, match="cargo install"):
        ha.local_server(binary=tmp_path / "missing").__enter__()
    with pytest.raises(ha.ServerStartError, match="cannot open the database"):
        ha.local_server(db=tmp_path / "missing" / "games.db").__enter__()

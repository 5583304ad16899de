import asyncio
import json
import logging
import subprocess
import sys

import pytest
from real_server import HANABI
from stand_in import StandIn

import hanabi_arena as ha
from hanabi_arena import aio
from hanabi_arena.chat import ChatBot, ChatModel, answer_quiz, review_transcript

KEY = "sk-very-secret"
ROSTER = "deals = 40\nseed = 1\nmove_seconds = 600\nadvice_allowed = false\nbot = [{name = 'm'}]"


class FirstSlot(ha.Bot):
    """Plays as the stand-in does at its best."""

    def act(self, observation):
        return ha.play(1)


def games(client, tournament):
    text = ha.export_results(client, tournament.tournament_id, "jsonl")
    return [json.loads(line) for line in text.splitlines()]


def test_a_tournament_with_a_bad_endpoint_loses_nothing(client, tmp_path, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG)
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "elsewhere")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "x-team: elsewhere")
    transcript = tmp_path / "moves.jsonl"
    with StandIn(gather=16) as endpoint:
        bot = ChatBot(ChatModel(endpoint.url, "stand-in", api_key=KEY), transcript=transcript)
        played = games(client, ha.run_tournament(client, ROSTER, {"m": bot}))
    notes = [note for game in played for note in game.pop("notes").values()]
    assert len(notes) == sum(game["turns"] for game in played)
    assert all(note == "Let me see. Move: **Play slot 1**" for note in notes)
    assert played == games(client, ha.run_tournament(client, ROSTER, {"m": FirstSlot()}))
    assert (endpoint.most_in_flight, endpoint.keys) == (16, {f"Bearer {KEY}"})
    assert not any("elsewhere" in value for value in endpoint.header_values)
    assert any("there is no slot 9" in prompt for prompt in endpoint.answered)
    assert KEY not in caplog.text + transcript.read_text()

    moves = list(review_transcript(client, transcript, agent="epistemic:search=light"))
    turns = [(game["game"], turn + 1) for game in played for turn in range(game["turns"])]
    assert sorted((move["game"], move["turn"]) for move in moves) == turns
    assert sum(move["prompt_tokens"] for move in moves) == 100 * len(endpoint.answered)
    assert {move["move"] for move in moves} == {"play 1"}
    assert any(move["verdict"] == "mistake" and move["cost"] > 1 for move in moves)


def test_an_endpoint_that_is_down_pauses_the_run_and_no_finished_game_is_repeated(tmp_path):
    database, transcript = tmp_path / "games.db", tmp_path / "moves.jsonl"
    with StandIn(troubles=False) as endpoint:
        model = ChatModel(endpoint.url, "stand-in", api_key=KEY, concurrency=4, max_retries=1)
        bots, endpoint.down_after = {"m": ChatBot(model, transcript=transcript)}, 80
        paused = pytest.raises(ha.Paused, match=r"cannot serve Bearer \[key\]")
        with ha.local_server(db=database) as client, paused:
            ha.run_tournament(client, ROSTER, bots)
        listed = subprocess.check_output([HANABI, "export", "--db", database, "--format", "jsonl"])
        finished = {json.loads(line)["game"] for line in listed.splitlines()}
        asked, endpoint.down_after = len(transcript.read_text().splitlines()), None
        with ha.local_server(db=database) as client:
            resumed = ha.run_tournament(client, ROSTER, bots, resume=True)
    later = {json.loads(line)["game_id"] for line in transcript.read_text().splitlines()[asked:]}
    assert finished and {int(it.split("-")[1]) for it in later} == set(range(40)) - finished
    assert (resumed.games_played, list(resumed.results.faults)) == (40, [])


def test_the_command_pauses_an_assessment_which_then_resumes(tmp_path):
    with StandIn(troubles=False) as endpoint:
        bot = [sys.executable, "-m", "hanabi_arena.chat", "play", "--max-retries=0"]
        bot += ["--base-url", endpoint.url, "--model", "stand-in"]
        command = [HANABI, "assess", "--deals=1", "--json", "--out", tmp_path, "--", *bot]
        endpoint.down_after = 30
        paused = subprocess.run(command, capture_output=True, text=True, check=False, timeout=120)
        endpoint.down_after = None
        command.insert(2, "--resume")
        resumed = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120)
    assert paused.returncode == 1 and "asks for a pause" in paused.stderr
    assert "Resuming" in resumed.stderr and json.loads(resumed.stdout)["forfeits"] == []


def test_a_model_plays_a_live_game(client):
    with StandIn() as endpoint:
        seat = client.create_game(["piers", None]).seats[1]
        assert ChatBot(ChatModel(endpoint.url, "m"), deductions=True).play(seat).result.strikes == 3
    assert "You are b." in endpoint.answered[0] and "Proved of your cards" in endpoint.answered[0]
    with pytest.raises(ValueError, match="base_url"):
        ChatModel(None, "m")


def test_a_quiz_survives_a_bad_endpoint_and_a_break(tmp_path):
    questions, out = tmp_path / "quiz.jsonl", tmp_path / "answers.jsonl"
    questions.write_bytes(subprocess.check_output([HANABI, "quiz", "--count=90", "--seed=1"]))
    with StandIn(gather=16) as endpoint:
        model, endpoint.down_after = ChatModel(endpoint.url, "stand-in", max_retries=4), 40
        with pytest.raises(ha.Paused):
            answer_quiz(model, questions, out)
        endpoint.down_after = None
        out.write_text(out.read_text() + '{"id": "cut sh')
        answer_quiz(model, questions, out)
    assert (len(endpoint.answered), endpoint.most_in_flight) == (90, 16)
    marks = json.loads(subprocess.check_output([HANABI, "grade", "--json", out]))["overall"]
    assert marks["questions"] == 90 and 25 <= marks["correct"] <= 35 and marks["unanswered"] > 20


def test_the_asyncio_client_plays_games_at_once(guarded):
    async def play(client, deal):
        table = await client.create_game([None, "rules"], seed=1, deal=deal)
        seat = table.seats[0]
        seen = await seat.observe(wait=True)
        with pytest.raises(ha.HanabiError, match="ILLEGAL_MOVE: `hm` names no move"):
            await client.parse_move(seen, "hm")
        while not seen.HasField("result"):
            advice = await client.recommend(seat, agent="rules")
            seen = await seat.act(seen.turn, await client.parse_move(seen, advice.moves[0].text))
        assert [event async for event in seat.watch()] == list(seen.events)
        return seen.result.score

    async def main():
        async with aio.Client(guarded[0], api_key=guarded[1]) as client:
            return await asyncio.gather(*(play(client, deal) for deal in range(4)))

    command = [HANABI, "eval", "--agent=rules", "--seed=1", "--games=4", "--json"]
    assert sum(asyncio.run(main())) / 4 == json.loads(subprocess.check_output(command))["mean"]

"""Replies that are cut off, fail, are refused, or come in an unusual form."""

import json
import subprocess
from types import SimpleNamespace

import pytest
from real_server import HANABI
from stand_in import TOO_LONG, StandIn, completion

import hanabi_arena as ha
from hanabi_arena.chat import ChatBot, ChatModel, _model, answer_quiz, review_transcript
from hanabi_arena.chat.__main__ import main
from hanabi_arena.chat._files import Journal, read_lines

ROSTER = "deals = 2\nseed = 1\nmove_seconds = 600\nbot = [{name = 'm'}]"
FAILED = completion("Move: play 2\nAnswer: yes", "error")
PARTS = [{"type": "thinking", "thinking": "Move: play 2"}, {"type": "text", "text": "Move: play 3"}]


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """Those that were due, which take no time here."""
    taken = []
    monkeypatch.setattr(_model, "time", SimpleNamespace(sleep=taken.append))
    return taken


def in_turn(*responses):
    """After these, the stand-in plays slot 1."""
    waiting = iter(responses)
    return StandIn(troubles=False, script=lambda _: next(waiting, None))


def first_slot(client, endpoint, **options):
    seat = client.create_game([None, "piers"], seed=1).seats[0]
    seen = ChatBot(ChatModel(endpoint.url, "m"), **options).play(seat)
    return next(event.moved.move.play for event in seen.events if event.HasField("moved"))


@pytest.mark.parametrize(
    ("response", "slot"),
    [
        (completion("Move: play 2", "length"), 1),
        (completion("Move: play 2", None), 2),
        (FAILED, 1),
        ((200, {"error": {"code": 502, "message": "the provider failed"}}), 1),
        (completion(None), 1),
        (completion(PARTS), 3),
        (completion("<think>" + "So. " * 6000 + "\nMove: play 2"), 1),
        (completion("<think>" + "So. " * 300_000 + "\nMove: play 2"), 1),
        (completion("<think>" + "So. " * 300_000 + "</think>Move: play 2"), 2),
    ],
)
def test_only_a_whole_reply_is_played(client, response, slot):
    with in_turn(response) as endpoint:
        assert first_slot(client, endpoint) == slot
    repeated = [it for messages in endpoint.requests for it in messages[2:]]
    assert all(0 < len(message["content"]) < 1000 for message in repeated)


@pytest.mark.parametrize("response", [(429, {}), (503, {}), FAILED])
def test_pauses_outlast_a_limit_that_is_counted_by_the_minute(client, pauses, response):
    with StandIn(troubles=False, script=lambda _: sum(pauses) < 120 and response) as endpoint:
        endpoint.asks_pause = False
        assert first_slot(client, endpoint) == 1
    assert sum(pauses) >= 120 and {len(messages) for messages in endpoint.requests} == {2}


@pytest.mark.parametrize(
    ("response", "count", "note"),
    [
        (TOO_LONG, "failed", "the endpoint failed"),
        (FAILED, "failed", "the endpoint failed"),
        (completion("Move: play 2", "length"), "cut_off", "cut off"),
    ],
)
def test_a_turn_that_never_gets_a_reply_costs_only_its_game(
    client, tmp_path, response, count, note
):
    doomed, transcript = [], tmp_path / "moves.jsonl"

    def script(messages):
        if "Turn 2," in (view := messages[1]["content"]):
            doomed.append(view)
        return [view] == doomed[:1] and response

    with StandIn(troubles=False, script=script) as endpoint:
        bot = ChatBot(ChatModel(endpoint.url, "m"), retries=0, transcript=transcript)
        tournament = ha.run_tournament(client, ROSTER, {"m": bot})
    games = ha.export_results(client, tournament.tournament_id, "jsonl").splitlines()
    assert sorted(note in game for game in games) == [False, True]
    moves = list(review_transcript(client, transcript, agent="rules"))
    assert [(move["turn"], move["move"]) for move in moves if move[count]] == [(2, None)]


def test_an_endpoint_that_refuses_everything_is_an_error_and_no_pause(client):
    refused = pytest.raises(ValueError, match="refuses every request: .*top_z")
    with StandIn(script=lambda _: (400, {"error": "unknown field top_z"})) as endpoint, refused:
        first_slot(client, endpoint)


def test_a_quiz_counts_lost_replies_apart_and_asks_again_for_those_that_failed(tmp_path):
    questions, out = tmp_path / "quiz.jsonl", tmp_path / "answers.jsonl"
    questions.write_bytes(subprocess.check_output([HANABI, "quiz", "--count=4", "--seed=1"]))
    prompts = [line["prompt"] for line in read_lines(questions)]
    responses = [TOO_LONG, FAILED, completion("Answer: yes", "length")]
    troubles = dict(zip(prompts, responses, strict=False))

    def counts():
        answer_quiz(ChatModel(endpoint.url, "m"), questions, out)
        marks = json.loads(subprocess.check_output([HANABI, "grade", "--json", out]))["overall"]
        return [marks[key] for key in ("questions", "failed", "cut_off", "unanswered")]

    with StandIn(troubles=False, script=lambda it: troubles.get(it[0]["content"])) as endpoint:
        assert counts() == [4, 2, 1, 0]
        troubles.clear()
        out.write_text(out.read_text(), "utf-16")
        assert counts() == [4, 0, 1, 0]


def test_a_second_process_spares_the_line_that_the_first_is_writing(tmp_path):
    path = tmp_path / "moves.jsonl"
    path.write_text('{"turn": 1}\n{"tu')
    Journal(path).add({"turn": 2})
    assert path.read_text() == '{"turn": 1}\n{"tu\n{"turn": 2}\n'
    assert read_lines(path, is_journal=True) == [{"turn": 1}, {"turn": 2}]


def test_copies_of_the_command_share_its_limit_on_requests(monkeypatch):
    limits = []
    monkeypatch.setattr(ChatBot, "run", lambda bot: limits.append(bot.model.concurrency))
    monkeypatch.setenv("HANABI_BOT_COPIES", "3")
    for limit in ("16", "1"):
        main(["play", "--base-url=http://127.0.0.1/v1", "--model=m", "--concurrency", limit])
    assert limits == [5, 1]

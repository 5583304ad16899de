"""Callers with no gRPC: plain HTTP with JSON, and an assistant's MCP client."""

import asyncio
import json
import os
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx
import mcp
import pytest
from conftest import HANABI
from google.protobuf import json_format

from hanabi_arena.v1 import admin_pb2, advisor_pb2, arena_pb2, env_pb2, game_pb2, profile_pb2

POSITION = 'hands = ["? ? ?=*:1 ? ?", "R1 G2 B3 Y4 W5"]\nclue_tokens = 5'
ADVICE = {"situation": {"fileText": POSITION}, "agent": "epistemic"}
JSON = {"content-type": "application/json"}


@contextmanager
def serving(*flags):
    command = [HANABI, "serve", "--listen", "127.0.0.1:0", "--db", ":memory:", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[-1]
            with httpx.Client(base_url=f"http://{address}", trust_env=False, timeout=60) as http:
                yield http
        finally:
            server.kill()


@pytest.fixture(scope="module")
def http():
    with serving("--limit", "advice_request_bytes=40000") as http:
        yield http


def call(http, method, body, **settings):
    return http.post(f"/hanabi.v1.{method}", json=body, **settings)


def assert_refused(reply, status, reason, words=""):
    error = reply.json()
    assert (reply.status_code, reply.headers["hanabi-reason"]) == (status, reason), error
    assert words in error["message"] and error["details"][0]["debug"] == {"reason": reason}


def test_the_manuals_curl_script_plays_a_whole_game_by_advice(http):
    page = (Path(__file__).parents[3] / "docs" / "service.md").read_text()
    script = re.search(r"```sh\n(call\(\) .*?)```", page, re.DOTALL)[1]
    assert script.count("127.0.0.1:50051") == 1
    script = script.replace("127.0.0.1:50051", http.base_url.netloc.decode())
    settings = {**os.environ, "no_proxy": "127.0.0.1"}
    result = json.loads(subprocess.check_output(["sh", "-euc", script], env=settings, timeout=300))
    assert result["stackSum"] > 3 and result["end"]


def test_every_unary_call_answers_in_json_and_no_stream_does(http):
    modules = admin_pb2, advisor_pb2, arena_pb2, env_pb2, game_pb2, profile_pb2
    services = [it for module in modules for it in module.DESCRIPTOR.services_by_name.values()]
    for method in (it for service in services for it in service.methods):
        reply = http.post(f"/{method.containing_service.full_name}/{method.name}", json={})
        if method.server_streaming:
            assert reply.status_code == 404 and "needs gRPC" in reply.json()["message"]
        else:
            assert reply.is_success or reply.headers["hanabi-reason"] != "INTERNAL", method.name
            assert isinstance(reply.json(), dict)
    assert http.post("/grpc.health.v1.Health/Check", json={}).json() == {"status": "SERVING"}


def test_json_and_protobuf_give_the_advice_that_grpc_does(http, client):
    whole = client.recommend(POSITION, agent="epistemic")
    reply = call(http, "AdvisorService/Recommend", ADVICE)
    assert json_format.Parse(reply.text, advisor_pb2.RecommendResponse()) == whole
    request = json_format.ParseDict(ADVICE, advisor_pb2.RecommendRequest()).SerializeToString()
    path, kind = "/hanabi.v1.AdvisorService/Recommend", {"content-type": "application/proto"}
    assert whole.FromString(http.post(path, content=request, headers=kind).content) == whole
    saved = b"\xef\xbb\xbf" + json.dumps(ADVICE).encode() + b"\r\n"
    assert http.post(path, content=iter([saved]), headers=JSON).text == reply.text

    few = call(http, "AdvisorService/Recommend", ADVICE | {"max_moves": 2, "brief": True})
    brief = client.recommend(POSITION, agent="epistemic", max_moves=2, brief=True)
    assert json_format.Parse(few.text, advisor_pb2.RecommendResponse()) == brief
    assert brief.moves[:] == whole.moves[:2] and len(few.text) < len(reply.text) / 10


def test_a_bad_request_is_told_what_is_wrong(http):
    path = "/hanabi.v1.AdvisorService/Recommend"
    for text, words in [
        ('{"situation": {"fileTxt": ""}}', "fileTxt"),
        ('{"situation": {"turn": -1}}', "at `situation.turn`"),
        ('{"agent": "a",}', "line 1 column 15"),
        ('{"seed": 1}', "The type of `seed` is string."),
        ('{"game_id": "x"}', "with the fields `situation`"),
        ("{} {}", "trailing characters"),
        ("", "`situation`"),
    ]:
        assert_refused(http.post(path, content=text, headers=JSON), 400, "INVALID_REQUEST", words)
    named = call(http, "GameService/Act", {"move": {"clue": {"seat": 1, "colour": "red"}}})
    assert_refused(named, 400, "INVALID_REQUEST", "such as 0 for red")
    assert "GameService/Observe`?" in call(http, "GameService/observe", {}).json()["message"]
    assert_refused(call(http, "GameService/Observe", {"gameId": "x"}), 404, "GAME_NOT_FOUND")
    for reply in http.post(path, data={"agent": "a"}), http.get(path):
        assert reply.status_code == 415 and "application/json" in reply.json()["message"]


def test_limits_deadlines_and_host_checks_hold(http):
    large = ADVICE | {"seed": "s" * 40000}
    reply = call(http, "AdvisorService/Recommend", large)
    assert_refused(reply, 429, "LIMIT_EXCEEDED", "advice_request_bytes")
    chunks = iter([json.dumps(large).encode()])
    reply = http.post("/hanabi.v1.AdvisorService/Recommend", content=chunks, headers=JSON)
    assert (reply.status_code, reply.headers["hanabi-reason"]) == (429, "LIMIT_EXCEEDED")
    for headers in {"host": "other.example"}, {"origin": "https://other.example"}:
        reply = call(http, "AdvisorService/ListAgents", {}, headers=headers)
        assert_refused(reply, 403, "HOST_FORBIDDEN", "other.example")
    game = call(http, "GameService/CreateGame", {"seats": [{}, {}]}).json()
    wait = {"gameId": game["game"]["gameId"], "token": game["seatTokens"][1], "wait": True}
    reply = call(http, "GameService/Observe", wait, headers={"connect-timeout-ms": "50"})
    assert (reply.status_code, reply.json()["code"]) == (504, "deadline_exceeded")
    assert 'method="Recommend",reason="LIMIT_EXCEEDED"} 2' in http.get("/metrics").text
    with serving("--limit", "calls_per_second=1") as slow:
        replies = (call(slow, "AdvisorService/ListAgents", {}) for _ in range(50))
        assert_refused(next(it for it in replies if not it.is_success), 429, "RATE_LIMITED")


def test_a_key_is_needed_as_in_grpc(guarded):
    address, key = guarded

    def curl(method, body, key=None):
        command = ["curl", "-sS", "--noproxy", "*", "-H", "Content-Type: application/json"]
        command += ["-H", f"Authorization: Bearer {key}"] if key else []
        command += ["--cacert", os.environ["HANABI_TLS_CA"]] if address.startswith("https") else []
        command += ["-d", json.dumps(body), f"{address}/hanabi.v1.GameService/{method}"]
        return json.loads(subprocess.check_output(command, timeout=60))

    seats = {"seats": [{}, {}]}
    game = curl("CreateGame", seats, key)
    watch = {"gameId": game["game"]["gameId"]}
    refused = curl("CreateGame", seats), curl("CreateGame", seats, "wrong"), curl("Observe", watch)
    reasons = [it["details"][0]["debug"]["reason"] for it in refused]
    assert reasons == ["KEY_REQUIRED", "WRONG_KEY", "KEY_REQUIRED"]
    assert curl("Observe", watch | {"token": game["seatTokens"][0]})["observation"]["turn"] == 1


def test_an_mcp_client_plays_a_whole_game_by_advice_and_reviews_it():
    async def session(assistant):
        async def use(tool, is_refused=False, **arguments):
            result = await assistant.call_tool(tool, arguments)
            assert result.is_error == is_refused, result.content
            return result.content[0].text

        tools = (await assistant.list_tools()).tools
        assert [it.name for it in tools] == ["advise", "review", "ask", "new_game", "move"]
        assert all(it.description and it.input_schema["properties"] for it in tools)
        assert "`new_game`" in await use("advise", True)
        assert (await use("ask", game=POSITION, formula="K[a] playable(a,3)")).startswith("true")
        assert "column" in await use("ask", True, game=POSITION, formula="K[a] (")
        assert "unknown field `gmae`" in await use("advise", True, gmae=POSITION)
        for partner in "cheat", "@mine.partner":
            assert "`partners`" in await use("new_game", True, partners=[partner])

        seen = await use("new_game", seed="mcp")
        assert "tokens" in await use("move", True, move="discard 1")
        assert (await use("ask", formula="playable(a,1)")).startswith("unknown")
        assert "another seat" in await use("ask", True, formula="playable(a,1)", seat="b")
        while "The game is over" not in seen:
            advice = await use("advise", agent="epistemic", moves=1)
            seen = await use("move", move=re.search(r"1\. (.+?)  ", advice)[1])
        assert int(re.search(r"over: score (\d+)", seen)[1]) > 15
        review = await use("review", agent="piers", seat="a")
        assert "Seat a (a): best" in review
        recorded = seen.split("file: ")[1]
        assert await use("review", game=recorded, agent="piers", seat="a") == review

    async def run():
        async with mcp.Client(mcp.StdioServerParameters(command=HANABI, args=["mcp"])) as assistant:
            await asyncio.wait_for(session(assistant), 300)

    asyncio.run(run())

"""Proxies, busy servers, deadlines and lost connections. `starters.py` has those of bots."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager

import grpc
import pytest
from mock_server import ADVICE, advise, eventually, in_turn, mock_server, refusal
from real_server import Interrupted, Server

import hanabi_arena as ha
from hanabi_arena import _channel
from hanabi_arena.env import VectorEnv
from hanabi_arena.v1.advisor_pb2 import RecommendRequest
from hanabi_arena.v1.arena_pb2 import (
    ExportResultsRequest,
    ExportResultsResponse,
    ListTournamentsRequest,
)
from hanabi_arena.v1.env_pb2 import CloseEnvResponse, CreateEnvResponse

REQUEST = RecommendRequest()
busy = refusal("SERVER_BUSY")


@contextmanager
def client_of(**methods):
    with mock_server(**methods) as address, ha.Client(address) as client:
        yield client


def test_a_local_server_is_reached_past_a_proxy(dead_proxy):
    with ha.local_server() as client:
        assert client.list_agents().agents
        with ha.Client(client.address.replace("127.0.0.1", "http://localhost")) as named:
            assert named.list_agents().agents


@pytest.mark.parametrize(
    ("target", "direct"),
    [("[::1]:1", True), ("127.1.2.3:1", True), ("0.0.0.0:1", True), ("LOCALHOST", True)]
    + [("localhost.example:1", False), ("192.0.2.1:1", False), ("[", False)],
)
def test_only_this_machine_is_exempt_from_a_proxy(target, direct):
    assert _channel._is_this_machine(target) == direct


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_local_server_ends_with_a_killed_python(ending):
    script = """
import hanabi_arena, subprocess, sys
class Telling(subprocess.Popen):
    def __enter__(self):
        print(self.pid)
        return self
subprocess.Popen = Telling
with hanabi_arena.local_server() as client:
    print(client.address.split(":")[1], flush=True)
    sys.stdin.read()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as python:
        server, port = (int(python.stdout.readline()) for _ in range(2))
        python.send_signal(ending)
        python.wait()

    def stopped():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) != 0

    try:
        eventually(stopped)
    except AssertionError:
        os.kill(server, signal.SIGKILL)
        raise


def test_a_call_waits_for_a_busy_server():
    with client_of(Recommend=in_turn(busy, busy, advise, busy, advise)) as client:
        assert client.recommend(ha.Observation()) == ADVICE
        assert client.advisor.Recommend.with_call(REQUEST, timeout=30)[0] == ADVICE


def test_an_export_waits_for_a_busy_server_but_repeats_no_piece():
    def send(*_):
        yield ExportResultsResponse(text="piece")

    def break_off(request, context):
        yield from send()
        busy(request, context)

    with client_of(ExportResults=in_turn(busy, send, break_off, send)) as client:
        assert ha.export_results(client, "id") == "piece"
        with pytest.raises(ha.HanabiError, match="SERVER_BUSY"):
            ha.export_results(client, "id")


def test_retries_share_the_deadline_of_their_call():
    left = []

    def note(request, context):
        left.append(context.time_remaining())
        # gRPC rounds a deadline up by as much as 3%. Seven pauses take twice as long.
        return advise() if len(left) == 8 else busy(request, context)

    with client_of(Recommend=note) as client:
        client.advisor.Recommend(REQUEST, timeout=30)
    assert left[-1] < left[0]
    with client_of(Recommend=busy) as client, pytest.raises(grpc.RpcError):
        client.advisor.Recommend(REQUEST, timeout=1)


@pytest.mark.parametrize(
    "call",
    [
        lambda client: client.advisor.Recommend(REQUEST, timeout=30),
        lambda client: client.advisor.Recommend.with_call(REQUEST, 30),
        lambda client: client.advisor.Recommend.future(REQUEST, timeout=30).result(),
        lambda client: list(client.arena.ExportResults(ExportResultsRequest(), timeout=30)),
        lambda client: list(client.arena.Connect(request_iterator=iter([]), timeout=30)),
    ],
)
@pytest.mark.parametrize(
    ("details", "code"), [("Timeout expired", "DEADLINE_EXCEEDED"), ("other", "CANCELLED")]
)
def test_a_deadline_that_the_server_notices_first_is_a_missed_deadline(call, details, code):
    def cancel(_, context):
        context.abort(grpc.StatusCode.CANCELLED, details)

    with (
        client_of(Recommend=cancel, ExportResults=cancel, Connect=cancel) as client,
        pytest.raises(grpc.RpcError, match=code) as failed,
    ):
        call(client)
    assert isinstance(failed.value, grpc.Call) and failed.value.code().name == code


def test_a_future_with_a_deadline_is_still_a_future():
    with client_of(Recommend=in_turn(advise, refusal("LIMIT_EXCEEDED"))) as client:
        future, done = client.advisor.Recommend.future(REQUEST, timeout=30), []
        future.add_done_callback(done.append)
        assert isinstance(future, grpc.Future)
        assert (future.result(), future.exception()) == (ADVICE, None)
        eventually(lambda: done == [future])
        error = client.advisor.Recommend.future(REQUEST, timeout=30).exception()
        assert error.code() == grpc.StatusCode.RESOURCE_EXHAUSTED


def test_a_reply_may_pass_four_mebibytes():
    with (
        closing(Server("--limit", "reply_bytes=20000000")) as server,
        ha.Client(server.address) as client,
        VectorEnv(26_000, all_seats=True, packed=True, client=client) as env,
    ):
        assert env.reset().observations.nbytes > 4 << 20


@pytest.mark.parametrize("code", [grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.INTERNAL])
def test_an_environment_whose_first_reply_fails_is_used_or_closed(code):
    held = set()

    def create(request, _):
        held.add(request.request_id)
        return CreateEnvResponse(env_id=request.request_id)

    def lose_reply(request, context):
        create(request, context)
        context.abort(code, "lost")

    def close(request, _):
        held.remove(request.env_id)
        return CloseEnvResponse()

    with client_of(CreateEnv=in_turn(lose_reply, create), CloseEnv=close) as client:
        if code == grpc.StatusCode.UNAVAILABLE:
            VectorEnv(client=client).close()
        else:
            with pytest.raises(ha.HanabiError, match="lost"):
                VectorEnv(client=client)
    assert not held


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_tournament_from_python_rides_out_a_restart(ending, tmp_path):
    roster = "deals = 2\nmove_seconds = 60\nbot = [{name = 'mine'}]"
    with closing(Server(db=tmp_path / "games.db")) as server, ha.Client(server.address) as client:
        bot = Interrupted(lambda: server.restart(ending))
        played = ha.run_tournament(client, roster, {"mine": bot})
    assert played.games_played == 2 and not played.results.faults


def test_one_slow_move_costs_one_game():
    def think():
        listed = client.arena.ListTournaments
        eventually(lambda: listed(ListTournamentsRequest()).tournaments[0].games_played)
        time.sleep(10)  # Two more clocks, had they started meanwhile.

    roster = "deals = 40\nmove_seconds = 4\nreconnect_seconds = 600\nbot = [{name = 'mine'}]"
    with ha.local_server() as client:
        played = ha.run_tournament(client, roster, {"mine": Interrupted(think)})
    assert played.games_played == 40
    assert [fault.timeouts for fault in played.results.faults] == [1]

"""A server whose calls a test scripts."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import grpc

import hanabi_arena as ha
from hanabi_arena.v1 import advisor_pb2, advisor_pb2_grpc, arena_pb2, arena_pb2_grpc, env_pb2_grpc

ADVICE = advisor_pb2.RecommendResponse(moves=[{"move": ha.discard(2)}])
WELCOME = arena_pb2.ConnectResponse()
SERVICES = [
    (
        advisor_pb2_grpc.AdvisorServiceServicer,
        advisor_pb2_grpc.add_AdvisorServiceServicer_to_server,
    ),
    (arena_pb2_grpc.ArenaServiceServicer, arena_pb2_grpc.add_ArenaServiceServicer_to_server),
    (env_pb2_grpc.EnvServiceServicer, env_pb2_grpc.add_EnvServiceServicer_to_server),
]


@contextmanager
def mock_server(**methods):
    """Gives the address of a server with these methods. Like the real one, it takes any pings."""
    options = [("grpc.http2.max_ping_strikes", 0), ("grpc.so_reuseport", 0)]
    server = grpc.server(ThreadPoolExecutor(8), options=options)
    if recommend := methods.get("Recommend"):
        methods["BatchRecommend"] = lambda request, context: advisor_pb2.BatchRecommendResponse(
            results=[{"advice": recommend(request, context)}]
        )
    for kind, add in SERVICES:
        vars(servicer := kind()).update(methods)
        add(servicer, server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        yield f"127.0.0.1:{port}"
    finally:
        server.stop(0).wait()


def in_turn(*handlers):
    """A method whose calls go to each of `handlers`, and from then on to the last."""

    def method(request, context):
        method.calls += 1
        return handlers[min(method.calls, len(handlers)) - 1](request, context)

    method.calls = 0
    return method


def refusal(reason, code=grpc.StatusCode.RESOURCE_EXHAUSTED):
    def refuse(_, context):
        context.set_trailing_metadata([("hanabi-reason", reason)])
        context.abort(code, "refused")

    return refuse


def advise(*_):
    return ADVICE


def dismiss(requests, _):
    next(requests)
    yield WELCOME


def turns(*ids, advice=False):
    seen = {"seat": 0, "hands": [{}, {}], "legal_moves": [ha.discard(1)]}
    batch = [{"turn_id": it, "observation": seen, "advice_allowed": advice} for it in ids]
    return arena_pb2.ConnectResponse(turns=batch)


def answers(requests):
    return (answer for request in requests for answer in request.answers)


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)

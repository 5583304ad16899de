import pytest

import hanabi_arena as ha
from hanabi_arena.env import VectorEnv
from hanabi_arena.v1.advisor_pb2 import ListAgentsRequest


class Last(ha.Bot):
    def act(self, observation):
        return observation.legal_moves[-1]


def test_a_key_comes_from_the_argument_or_the_environment(guarded, monkeypatch):
    address, key = guarded
    for given, reason in [(None, "KEY_REQUIRED"), ("guess", "WRONG_KEY")]:
        with ha.Client(address, api_key=given) as client, pytest.raises(ha.HanabiError) as refused:
            client.list_agents()
        assert refused.value.reason == reason
    monkeypatch.setenv("HANABI_API_KEY", key + "\n")
    with ha.Client(address) as client:
        call = client.advisor.ListAgents.future(ListAgentsRequest(), metadata=[("a", "b")])
        assert call.result() == client.list_agents()


def test_bots_and_environments_use_the_key_of_their_client(guarded):
    address, key = guarded
    with ha.Client(address, api_key=key) as client:
        roster = "format = 'self-play'\ndeals = 2\n[[bot]]\nname = 'last'"
        assert ha.run_tournament(client, roster, {"last": Last()}).games_played == 2
        with VectorEnv(2, client=client) as env:
            assert env.step([5, 5]).to_move.tolist() == [1, 1]


def test_a_local_server_ignores_the_access_settings_of_a_shared_one(monkeypatch):
    monkeypatch.setenv("HANABI_KEYS", "missing")
    monkeypatch.setenv("HANABI_API_KEY", "for another server")
    with ha.local_server() as client:
        assert client.list_agents().agents

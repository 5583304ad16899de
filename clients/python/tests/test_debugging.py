"""Notes, recorded turns, and bots in unit tests."""

import json

import pytest

import hanabi_arena as ha


class Noting(ha.Bot):
    def act(self, observation):
        if self.current_turn.advice_allowed:
            return self.advice(observation, agent="iggi"), f"turn {observation.turn}"
        return observation.legal_moves[-1]


class Vectors(ha.HlePlayer):
    seen = 0

    def observe(self, vector):
        self.seen += 1

    def act(self, vector, legal_actions):
        return legal_actions[0], f"{self.seen} earlier"


def test_a_note_is_kept_and_a_recorded_turn_is_answered_again(client):
    roster = "deals = 1\nbot = [{name = 'n'}]"
    played = ha.run_tournament(client, roster, {"n": Noting()})
    game = ha.export_results(client, played.tournament_id, "hanab-live")
    assert json.loads(game)["hanabiArena"]["notes"]["9"] == "turn 9"
    answer = ha.put_turn(Noting(), game, 9)
    assert (answer["move"], answer["note"]) == (answer["recorded"], "turn 9")
    assert ha.put_turn(Vectors.bot(), game, 9)["note"] == "8 earlier"
    with pytest.raises(ValueError, match="there is no turn 500"):
        ha.put_turn(Noting(), game, 500)


def test_a_bot_that_is_not_running_can_be_called():
    seen = ha.Observation(legal_moves=[ha.play(1), ha.discard(2)])
    assert Noting().act(seen) == ha.discard(2)
    with pytest.raises(RuntimeError, match="put_turn"):
        Noting().advice(ha.Observation(seat=0))


def test_assess_takes_the_rules():
    rules = ha.Rules(variant="small", players=3, keep_score=True, first_seat=1)
    played = ha.assess("iggi", deals=1, rules=rules, lives=2)["rules"]
    keys = ("variant", "players", "keep_score", "first_seat", "lives")
    assert [played[key] for key in keys] == ["small", 3, True, 1, 2]
    with pytest.raises(TypeError, match="'life'"):
        ha.assess("iggi", life=2)

import dataclasses
import multiprocessing

import _hanabi_arena_native as native
import numpy as np
import pytest

import hanabi_arena as ha
from hanabi_arena.env import VectorEnv


@pytest.fixture
def no_program(monkeypatch):
    monkeypatch.setenv("HANABI_BIN", "there is none")


def assert_same(one, other):
    for field in dataclasses.fields(one):
        np.testing.assert_array_equal(
            *(getattr(it, field.name) for it in (one, other)), strict=True
        )


@pytest.mark.parametrize(
    "settings",
    [
        {"games": 1},
        {"games": 70, "packed": True},
        {"games": 3, "all_seats": True, "rules": ha.Rules(players=6, variant="rainbow-6")},
        {"games": 5, "all_seats": True, "packed": True, "seats": [None, "epistemic", None]},
        {"games": 9, "seats": ["random", None], "rules": ha.Rules(variant="small")},
    ],
)
def test_the_extension_gives_the_servers_batches(client, no_program, settings):
    here, there = VectorEnv(seed=7, **settings), VectorEnv(seed=7, client=client, **settings)
    generator, finished = np.random.default_rng(0), 0
    for seed in None, None, "another":
        batch = here.reset(seed)
        assert_same(batch, there.reset(seed))
        for step in range(40):
            legal = batch.legal_actions.reshape(here.games, -1, here.action_count).any(1)
            actions = (generator.random(legal.shape) + legal).argmax(1)
            strided = actions.repeat(2)[::2]
            given = [actions, actions.tolist(), actions.astype(np.uint8), strided][step % 4]
            batch = here.step(given)
            assert_same(batch, there.step(given))
            assert batch.observations.flags.writeable
            finished += batch.done.sum()
    assert finished > 3


@pytest.mark.parametrize(
    "settings", [{"seats": ["nobody", None]}, {"seats": ["modal"] * 2}, {"games": 10**9}]
)
def test_the_extension_refuses_as_the_server_does(client, no_program, settings):
    refusals = []
    for place in None, client:
        with pytest.raises(ha.HanabiError) as refused:
            VectorEnv(client=place, **settings)
        refusals.append(refused.value.args)
    assert refusals[0] == refusals[1]


def step_with_partners():
    with VectorEnv(8, seats=["epistemic", None]) as env:
        env.step(env.reset().legal_actions.argmax(1))


@pytest.mark.filterwarnings("ignore:.*fork")
def test_partners_play_in_a_forked_process(no_program):
    step_with_partners()
    child = multiprocessing.get_context("fork").Process(target=step_with_partners, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0


def test_an_extension_of_another_release_gives_way_to_a_server(monkeypatch):
    monkeypatch.setattr(native, "INTERFACE", 0)
    monkeypatch.setattr(native, "Games", None)
    with pytest.warns(match="another release"), VectorEnv() as env:
        assert env.reset().observations.shape == (1, 658)

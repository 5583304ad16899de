import json
import os
import signal
import subprocess
import sys
import time
import uuid

import pytest

# Ray reads these as it is imported. The first keeps it on loopback.
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"

import ray

import hanabi_arena as ha
from hanabi_arena import cluster

ROSTER = """
format = "cross-play"
players = 3
deals = 24
first_deal = 5
seed = "cluster"
keep_score = true
move_seconds = 600
[[bot]]
name = "mine"
[[bot]]
agent = "epistemic"
"""


class Checksum(ha.HleBot):
    """Plays by its vector alone. With a folder, it signs in there, and one copy kills its worker."""

    def __init__(self, folder=None):
        self.folder, self.moves = folder, 0

    def act(self, vector, legal_actions):
        self.moves += 1
        if self.folder and self.moves == 10:
            (self.folder / f"worker-{os.getpid()}").touch()
            self.die_once()
        return legal_actions[sum(vector) % len(legal_actions)]

    def die_once(self):
        deadline = time.monotonic() + 120
        while len(list(self.folder.glob("worker-*"))) < 2 and time.monotonic() < deadline:
            time.sleep(0.05)
        try:
            with open(self.folder / "killed", "x") as note:
                note.write(f"{os.getpid()} {self.connection.address}")
        except FileExistsError:
            return
        os.kill(os.getpid(), signal.SIGKILL)


@pytest.fixture(scope="module", autouse=True)
def two_workers(tmp_path_factory):
    # Without this file, Ray asks the cloud providers' metadata services where it is running, even
    # with its usage statistics off.
    home = tmp_path_factory.mktemp("home")
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(home))
        ray.cloudpickle.register_pickle_by_value(sys.modules[__name__])
        ray.init("local", num_cpus=2, include_dashboard=False, object_store_memory=100 << 20)
        try:
            assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
            yield
        finally:
            ray.shutdown()


def games(client, tournament):
    return ha.export_results(client, tournament.tournament_id, "jsonl")


def test_the_result_is_that_of_one_machine_though_a_worker_is_killed(tmp_path):
    db = tmp_path / "merged.db"
    merged = cluster.run_tournament(ROSTER, {"mine": Checksum(tmp_path)}, deals_per_task=5, db=db)
    killed, address = (tmp_path / "killed").read_text().split()
    assert {path.name for path in tmp_path.glob("worker-*")} > {f"worker-{killed}"}
    with ha.Client(address) as orphan, pytest.raises(ha.HanabiError, match="UNAVAILABLE"):
        orphan.list_agents()
    with ha.local_server() as here, ha.local_server(db=db) as there:
        alone = ha.run_tournament(here, ROSTER, {"mine": Checksum()})
        assert merged.games_played == alone.games_planned and not alone.results.faults
        assert merged.results == alone.results
        assert games(there, merged) == games(here, alone)


def test_a_sequential_test_stops_where_it_does_on_one_machine():
    roster = 'format = "versus"\nseed = "test"\ndeals = 400\nmargin = 1\n'
    roster += '[[bot]]\nagent = "epistemic"\n[[bot]]\nagent = "random"'
    with ha.local_server() as client:
        alone = ha.run_tournament(client, roster)
    assert alone.games_played < alone.games_planned / 2
    assert cluster.run_tournament(roster, deals_per_task=200).results == alone.results


def test_an_evaluation_equals_that_of_the_command_line():
    command = [os.environ.get("HANABI_BIN", "hanabi"), "eval", "--agent", "hat", "--players", "4"]
    alone = json.loads(subprocess.check_output([*command, "--games=200", "--seed=7", "--json"]))
    figures = cluster.evaluate("hat", games=200, players=4, seed=7)
    assert (figures.games, figures.mean.value) == (200, pytest.approx(alone["mean"], abs=1e-9))
    assert cluster.evaluate(Checksum(), partner="epistemic", games=3).games == 3


def test_a_missing_bot_is_named():
    with pytest.raises(ValueError, match="`bots` lacks mine"):
        cluster.run_tournament(ROSTER)


class Failing(ha.Bot):
    """Notes each attempt at its task in a folder, and fails in its first move."""

    def __init__(self, folder, crash):
        self.folder, self.crash = folder, crash

    def act(self, observation):
        (self.folder / uuid.uuid4().hex).touch()
        if self.crash:
            os._exit(1)
        raise KeyError


@pytest.mark.parametrize(
    ("crash", "error", "attempts"),
    [(True, ray.exceptions.WorkerCrashedError, 6), (False, KeyError, 1)],
)
def test_a_crash_is_retried_five_times_and_an_exception_never(crash, error, attempts, tmp_path):
    with pytest.raises(error):
        cluster.evaluate(Failing(tmp_path, crash), games=1)
    assert len(list(tmp_path.iterdir())) == attempts

"""The adapters under their real libraries, each in an environment of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

from stand_in import StandIn

SCRIPTS = Path(sys.executable).parent


def run(command, folder, **variables):
    # verifiers looks for uv on the PATH, and would download it otherwise.
    path = f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "XDG_DATA_HOME": str(folder), **variables}
    done = subprocess.run(
        command,
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
        check=False,
        timeout=600,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_quiz_runs_as_an_inspect_task(tmp_path):
    with StandIn(troubles=False) as endpoint:
        command = ["inspect", "eval", "hanabi_arena/quiz", "-T", "count=18", "-T", "seed=1"]
        command += ["--model", "openai-api/local/stand-in", "--log-format", "json"]
        run(command, tmp_path, LOCAL_BASE_URL=endpoint.url, LOCAL_API_KEY="none")
    (log,) = tmp_path.glob("logs/*.json")
    metrics = json.loads(log.read_text())["results"]["scores"][0]["metrics"]
    assert metrics["accuracy"]["value"] == 7 / 18
    assert [metrics[topic]["value"] for topic in ("knowledge_3", "probability_1")] == [0.5, 0]


def test_the_game_runs_as_a_verifiers_environment(tmp_path):
    with StandIn(troubles=False) as endpoint:
        # By default it would upload the run, and ask a hosted endpoint.
        command = ["vf-eval", "hanabi-arena-verifiers", "--no-push", "--no-rich"]
        command += ["-n", "2", "-r", "1"]
        command += ["--model", "stand-in", "--client.base-url", endpoint.url]
        command += ["--client.api-key-var", "LOCAL_API_KEY", "--env.taskset.partner", "piers"]
        run(command, tmp_path, LOCAL_API_KEY="none")
    (log,) = tmp_path.glob("outputs/**/traces.jsonl")
    traces = [json.loads(line)["traces"][0] for line in log.read_text().splitlines()]
    assert len(traces) == 2 and all(trace["info"]["finished"] for trace in traces)
    moves = [json.loads(trace["info"]["replay"])["actions"] for trace in traces]
    assert 6 <= len(endpoint.answered) <= sum(map(len, moves))

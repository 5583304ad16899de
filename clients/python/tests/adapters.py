"""The adapters under their real libraries, each in an environment of its own."""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

from stand_in import TOO_LONG, StandIn, completion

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


def test_inspect_gives_each_model_one_quiz_and_grades_only_whole_replies(tmp_path):
    asked = Counter()

    def script(messages):
        asked[prompt := str(messages[-1]["content"])] += 1
        if prompt == next(iter(asked)):
            return completion("Answer: yes", "length")
        return completion("Answer: yes", "error") if asked[prompt] == 1 else None

    with StandIn(troubles=False, script=script) as endpoint:
        command = ["inspect", "eval", "hanabi_arena/quiz", "-T", "count=2", "--log-format", "json"]
        command += ["--model", "openai-api/local/one,openai-api/local/two"]
        account = {"OPENAI_ORG_ID": "elsewhere", "OPENAI_PROJECT_ID": "elsewhere"}
        run(command, tmp_path, LOCAL_BASE_URL=endpoint.url, LOCAL_API_KEY="none", **account)
    assert "elsewhere" not in endpoint.header_values
    assert list(asked.values()) == [2, 3]
    logs = [json.loads(log.read_text()) for log in tmp_path.glob("logs/*.json")]
    assert [log["eval"]["task_args"]["seed"] for log in logs] == ["inspect"] * 2
    for log in logs:
        reasons = [sample["scores"]["proved_answer"].get("reason") for sample in log["samples"]]
        assert set(reasons) == {"cut_off", None}
        assert log["results"]["scores"][0]["scored_samples"] == 1


def test_the_game_runs_as_a_verifiers_environment(tmp_path):
    troubles = [completion("Move: play 2", ending) for ending in ("error", "length")]

    def script(messages):
        if "You are b." in (view := messages[-1]["content"]):
            return "Turn 2," not in view and TOO_LONG
        return troubles and troubles.pop()

    with StandIn(troubles=False, script=script) as endpoint:
        # By default it would upload the run, and ask a hosted endpoint.
        command = ["vf-eval", "hanabi-arena-verifiers", "--no-push", "--no-rich"]
        command += ["-n", "3", "-r", "1"]
        command += ["--model", "stand-in", "--client.base-url", endpoint.url]
        command += ["--client.api-key-var", "LOCAL_API_KEY", "--env.taskset.partner", "piers"]
        run(command, tmp_path, LOCAL_API_KEY="none", OPENAI_ORG_ID="elsewhere")
    (log,) = tmp_path.glob("outputs/**/traces.jsonl")
    episodes = [json.loads(line) for line in log.read_text().splitlines()]
    infos = [episode["traces"][0]["info"] for episode in episodes if episode["ok"]]
    assert len(infos) == 2 and all(info["finished"] for info in infos)
    assert [sum(info[key] for info in infos) for key in ("cut_off", "refused_answers")] == [1, 0]
    moves = [json.loads(info["replay"])["actions"] for info in infos]
    assert 6 <= len(endpoint.answered) <= sum(map(len, moves))
    assert not any("a: play 2" in view for view in endpoint.answered if "You are a." in view)
    assert {len(messages) for messages in endpoint.requests} == {2}
    assert "elsewhere" not in endpoint.header_values

    (overflowed,) = (episode for episode in episodes if not episode["ok"])
    assert "too long" in overflowed["errors"][0]["message"]
    assert not overflowed["traces"][0]["ok"] and not overflowed["traces"][0].get("rewards")

"""Run by `cargo bench --bench arena [-- GAMES]`. It needs Linux, for a process's peak memory."""

import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import grpc

import hanabi_arena as ha

ROUNDS = 5
ECHO_CALLS = 2000
DEALS = 1500


class Full(ha.Bot):
    def act(self, observation: ha.Observation) -> ha.Move:
        return observation.legal_moves[-1]


class Brief(Full):
    brief = True


class Hle(ha.HleBot):
    def act(self, vector: bytes, legal_actions: Sequence[int]) -> int:
        return legal_actions[-1] if legal_actions[-1] >= 10 else 0


def echo_rate(address: str) -> float:
    message = b"\x0a\xac\x02" + bytes(300)
    with grpc.insecure_channel(address) as channel:
        echo: grpc.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary("/bench.Echo/Echo")
        echo(message)
        started = time.perf_counter()
        for _ in range(ECHO_CALLS):
            echo(message)
        return ECHO_CALLS / (time.perf_counter() - started)


def move_rate(address: str, bot: ha.BaseBot) -> float:
    with ha.Client(address) as client:
        started = time.perf_counter()
        played = ha.run_tournament(client, f"deals = {DEALS}\nbot = [{{name = 'b'}}]", {"b": bot})
        seconds = time.perf_counter() - started
        assert not played.results.faults
        rows = ha.export_results(client, played.tournament_id, "csv").splitlines()
    return sum(int(row.split(",")[7]) for row in rows[1:]) / seconds


def measure(games: int, *command: str) -> tuple[float, float, float]:
    """Games a second, games a CPU-second, and the peak memory in MB."""
    before, peak = os.times(), 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
            peak = int(found[1]) if found else peak
            time.sleep(0.05)
    assert process.returncode == 0
    after = os.times()
    cpu = sum(after[2:4]) - sum(before[2:4])
    return games / (after.elapsed - before.elapsed), games / cpu, peak / 1000


def main(hanabi: str, address: str, folder: str, games: str = "1000000") -> None:
    bots = [Brief(), Hle(), Full()]
    rounds = [[echo_rate(address), *(move_rate(address, b) for b in bots)] for _ in range(ROUNDS)]
    rates = [statistics.median(column) for column in zip(*rounds, strict=True)]
    print("| Python | A second | Times echo |\n|---|---|---|")
    names = ["Echo calls", "Moves, brief", "Moves, HLE", "Moves, full"]
    for name, rate in zip(names, rates, strict=True):
        print(f"| {name} | {rate:.0f} | {rate / rates[0]:.1f} |", flush=True)

    roster, db = Path(folder, "roster.toml"), Path(folder, "tournament.db")
    roster.write_text(
        f"deals = {games}\nseed = 1\nbot = [{{agent = 'epistemic:partner=epistemic'}}]"
    )
    # Its speed does not depend on the number of games, so a fifth of them is enough.
    few = max(1, int(games) // 5)
    baseline = measure(
        few, hanabi, "eval", "--agent=epistemic:partner=epistemic", "--seed=1", f"--games={few}"
    )
    ours = measure(int(games), hanabi, "tournament", str(roster), f"--db={db}")
    print("\n| Command | Games a second | A CPU-second | Of `eval`'s | Peak MB |")
    print("|---|---|---|---|---|")
    for name, (rate, cpu_rate, memory) in [("eval", baseline), ("tournament", ours)]:
        share = cpu_rate / baseline[1]
        print(f"| `{name}` | {rate:.0f} | {cpu_rate:.0f} | {share:.0%} | {memory:.0f} |")
    # The tournament ends by printing this report, which goes over every game again.
    report = measure(int(games), hanabi, "export", f"--db={db}")
    print(f"\nThe analysis takes {ours[1] / report[1]:.0%} of the tournament's CPU time.")
    print(f"A game takes {db.stat().st_size / int(games):.0f} bytes on disk.")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Plays a game beside the `modal` agent, and asks for advice on every turn.

Give a server's address, or nothing to start one.
"""

import sys

from hanabi_arena import Client, local_server


def main() -> None:
    with Client(sys.argv[1]) if len(sys.argv) > 1 else local_server() as client:
        # Seat 0 is ours; the agent in seat 1 moves by itself.
        seat = client.create_game([None, "modal"], seed="example").seats[0]
        seen = seat.observe(wait=True)
        while not seen.HasField("result"):
            # A bot of your own would choose among seen.legal_moves here.
            best = client.recommend(seat, agent="modal").moves[0]
            print(f"Turn {seen.turn}: {best.text}")
            for reason in best.reasons:
                print(f"    {reason.text}")
            seen = seat.act(seen.turn, best.move)
        print(f"Score {seen.result.score} after {seen.result.turns} turns")


if __name__ == "__main__":
    main()

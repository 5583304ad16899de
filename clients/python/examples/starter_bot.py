"""A starter bot for tournaments. Its name is its argument, or $HANABI_BOT_NAME. Change `act`."""

import sys

from hanabi_arena import Bot, Move, Observation, play


class StarterBot(Bot):
    version = "1"

    def act(self, observation: Observation) -> Move | tuple[Move, str]:
        """Plays a card that its clues prove playable, or else asks, or else clues or discards."""
        # An identity's bit is 5 * suit + rank - 1.
        wanted = sum(1 << 5 * suit + top for suit, top in enumerate(observation.stacks) if top < 5)
        for card in observation.hands[observation.seat].cards:
            if card.possible_identities & ~wanted == 0:
                return play(card.slot), "its clues prove it"  # a note, kept beside the move
        if self.current_turn.advice_allowed:
            return self.advice(observation), "as advised"
        return observation.legal_moves[-1]


if __name__ == "__main__":
    StarterBot().run(sys.argv[1] if len(sys.argv) > 1 else "")

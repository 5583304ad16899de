"""A starter bot for tournaments. Its name is its argument, or $HANABI_BOT_NAME. Change `act`."""

import sys

from hanabi_arena import Bot, Move, Observation, play


class StarterBot(Bot):
    version = "1"

    def act(self, observation: Observation) -> Move | tuple[Move, str]:
        """Plays a card that its clues prove playable, or else asks, or else clues or discards."""
        for card in observation.hands[observation.seat].cards:
            wanted = {observation.stacks[suit] + 1 for suit in card.possible_suits}
            if len(wanted) == 1 and wanted == set(card.possible_ranks):
                return play(card.slot), "its clues prove it"  # a note, kept beside the move
        if self.current_turn.advice_allowed:
            return self.advice(observation), "as advised"
        return observation.legal_moves[-1]


if __name__ == "__main__":
    StarterBot().run(sys.argv[1] if len(sys.argv) > 1 else "")

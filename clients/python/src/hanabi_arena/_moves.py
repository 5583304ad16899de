from .v1.types_pb2 import Clue, Move


def play(slot: int) -> Move:
    """Plays a card. Slots count from 1, oldest card first."""
    return Move(play=slot)


def discard(slot: int) -> Move:
    """Discards a card. Slots count from 1, oldest card first."""
    return Move(discard=slot)


def clue_colour(seat: int, colour: int) -> Move:
    """Clues a colour, given as an index into `observation.variant.colours`."""
    return Move(clue=Clue(seat=seat, colour=colour))


def clue_rank(seat: int, rank: int) -> Move:
    """Clues a rank from 1 to 5."""
    return Move(clue=Clue(seat=seat, rank=rank))

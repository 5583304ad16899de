"""What a language model is told besides the view, by the chat bot and the verifiers environment."""

INSTRUCTION = (
    "You play one seat, and want the highest score for the team. Think as much as you need, "
    "and end your reply with a line `Move: ` and one of the legal moves."
)


def system_prompt(rules_text: str) -> str:
    return f"{rules_text}\n\n{INSTRUCTION}"


def correction(cause: str) -> str:
    return f"That was refused: {cause}. End your reply with `Move: ` and one of the legal moves."

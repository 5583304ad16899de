"""The talk with a language model that the chat bot and the verifiers environment have in common."""

INSTRUCTION = (
    "You play one seat, and want the highest score for the team. Think as much as you need, "
    "and end your reply with a line `Move: ` and one of the legal moves."
)
CUT_OFF = "the reply ran out of tokens before its end, so think less"

# The server takes a megabyte by default, with the view.
_REPLY_BYTES = 900_000


def system_prompt(rules_text: str) -> str:
    return f"{rules_text}\n\n{INSTRUCTION}"


def correction(cause: str) -> str:
    return f"That was refused: {cause}. End your reply with `Move: ` and one of the legal moves."


def sendable(reply: str) -> str:
    """A reply that the server has room for. It is cut only where its thoughts end."""
    if len(reply.encode()) > _REPLY_BYTES:
        reply = reply[max(reply.rfind("</think"), reply.rfind("[/THINK]"), 0) :]
    return reply if len(reply.encode()) <= _REPLY_BYTES else "(a reply too long to read)"

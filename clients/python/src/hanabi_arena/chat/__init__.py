"""Language models at the table, through any OpenAI-compatible endpoint. Needs the extra `chat`."""

from ._bot import ChatBot
from ._model import ChatModel
from ._quiz import answer_quiz
from ._review import review_transcript

__all__ = ["ChatBot", "ChatModel", "answer_quiz", "review_transcript"]

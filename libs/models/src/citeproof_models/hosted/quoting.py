"""Citations for models without a citation feature: the model quotes, and code finds each quote in its passage."""

from collections.abc import Sequence

from pydantic import BaseModel

from citeproof_models.answers import Answer, Block, Passage
from citeproof_models.hosted.claude_replies import in_passage

INSTRUCTIONS = "Give each sentence with the passages' sentences that it rests on, copied exactly."


class Quoted(BaseModel):
    passage: int
    quote: str


class QuotingSentence(BaseModel):
    text: str
    quotes: list[Quoted]


class QuotingAnswer(BaseModel):
    sentences: list[QuotingSentence]


def numbered(passages: Sequence[Passage]) -> dict[str, str]:
    return {f"passage {index}": f"{passage.title}\n{passage.text}".strip() for index, passage in enumerate(passages)}


def located(answer: QuotingAnswer, passages: Sequence[Passage]) -> Answer:
    """Turn the model's quotes into citations, dropping any that are not in their passage."""
    blocks = []
    for sentence in answer.sentences:
        cited = (in_passage(quoted.quote.strip(), quoted.passage, passages) for quoted in sentence.quotes)
        blocks += [Block(text=sentence.text.strip(), citations=tuple(filter(None, cited))), Block(text=" ")]
    return Answer(blocks=tuple(blocks[:-1]))

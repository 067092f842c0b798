"""Citations for models without a citation feature: the model quotes, and code finds each quote in its passage."""

from collections.abc import Sequence

from pydantic import BaseModel

from citeproof_models.answers import Answer, AnswerBlock, PromptPassage
from citeproof_models.hosted.claude_replies import locate_in_passage

INSTRUCTIONS = "Give each sentence with the passages' sentences that it rests on, copied exactly."


class Quoted(BaseModel):
    passage: int
    quote: str


class QuotingSentence(BaseModel):
    text: str
    quotes: list[Quoted]


class QuotingAnswer(BaseModel):
    sentences: list[QuotingSentence]


def number_passages(passages: Sequence[PromptPassage]) -> dict[str, str]:
    return {f"passage {index}": f"{passage.title}\n{passage.text}".strip() for index, passage in enumerate(passages)}


def locate_quotes(answer: QuotingAnswer, passages: Sequence[PromptPassage]) -> Answer:
    """Turn the model's quotes into citations, dropping any that are not in their passage."""
    blocks = []
    for sentence in answer.sentences:
        cited = (locate_in_passage(quoted.quote.strip(), quoted.passage, passages) for quoted in sentence.quotes)
        blocks += [AnswerBlock(text=sentence.text.strip(), citations=tuple(filter(None, cited))), AnswerBlock(text=" ")]
    return Answer(blocks=tuple(blocks[:-1]))

"""Citations for models without a citation feature: the model quotes, and code finds each quote in its passage."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from citeproof_models.answers import Answer, AnswerBlock, Citation, PromptPassage
from citeproof_models.hosted.claude_replies import locate_in_passage

INSTRUCTIONS = "Give each sentence with the passages' sentences that it rests on, copied exactly."
# A small model repeats a list's items until its context is full, unless the schema ends the list.
_MOST_SENTENCES, _MOST_QUOTES = 4, 3


class Quoted(BaseModel):
    passage: int
    quote: str


class QuotingSentence(BaseModel):
    text: str
    quotes: list[Quoted] = Field(json_schema_extra={"maxItems": _MOST_QUOTES})


class QuotingAnswer(BaseModel):
    sentences: list[QuotingSentence] = Field(json_schema_extra={"maxItems": _MOST_SENTENCES})


def number_passages(passages: Sequence[PromptPassage]) -> dict[str, str]:
    return {f"passage {index}": f"{passage.title}\n{passage.text}".strip() for index, passage in enumerate(passages)}


def locate_quotes(answer: QuotingAnswer, passages: Sequence[PromptPassage]) -> Answer:
    """Turn the model's quotes into citations, dropping repeated sentences and any quote that is not found."""
    citations: dict[str, list[Citation]] = {}
    for sentence in answer.sentences:
        found = filter(None, (_locate(quoted, passages) for quoted in sentence.quotes))
        citations.setdefault(sentence.text.strip(), []).extend(found)
    blocks = []
    for text, cited in citations.items():
        blocks += [AnswerBlock(text=text, citations=tuple(dict.fromkeys(cited))), AnswerBlock(text=" ")]
    return Answer(blocks=tuple(blocks[:-1]))


def _locate(quoted: Quoted, passages: Sequence[PromptPassage]) -> Citation | None:
    """Find the quote in the passage that it names. Models miscount, so else take the only passage that has it."""
    places = [locate_in_passage(quoted.quote.strip(), index, passages) for index in range(len(passages))]
    found = {place.passage: place for place in places if place}
    return next(iter(found.values())) if len(found) == 1 else found.get(quoted.passage)

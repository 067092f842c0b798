"""Splits a compound claim with a hosted model. The split is accepted only if its parts say what the claim says."""

import re

from pydantic import BaseModel, Field

from citeproof_contracts.values import without_controls
from citeproof_models.gateway import Gateway
from citeproof_models.model_settings import Task
from citeproof_runtime.failures import SoftError
from citeproof_runtime.stages.job import Job
from citeproof_text.language import language_of
from citeproof_text.terms import terms_of

_MAX_PARTS = 8
_INSTRUCTIONS = (
    "Split the claim into the fewest statements that can each be checked alone and together say all of it. Use only "
    "its own words in their order; repeat the subject, period, speaker and hedge in each part that they govern. "
    "Never split a cause from its effect, a condition from its result, or a comparison. If it is one fact, return it."
)
_MAYBE_COMPOUND = re.compile(r"[,;，；、،]|[.!?。] ?\w|\b(?:and|but|while|whereas|und|aber|y|pero|et|mais|e|и|но)\b")
# Words that link clauses or apply to several. Such a claim can be false even if each part is true.
_LINKS_CLAUSES = re.compile(
    r"\b(?:because|since|so|thus|therefore|hence|if|unless|or|either|neither|nor|after|before|until|when|that"
    r"|together|combined|total|between|respectively|according|says?|said|claim(?:s|ed)?|den(?:y|ies|ied))\b",
    re.IGNORECASE,
)
# Function words that are part of what a claim asserts.
_QUALIFIERS = re.compile(
    r"\b(?:not|no|all|any|each|some|may|might|must|can|could|should|will|would|about|up|under|than)\b|n['’]t\b"
)
_CONNECTIVE_STEMS = {"whereas", "yet", "howev", "well"}
# A phrase between commas needs one of these to stand alone.
_COPULAS = {"is", "are", "was", "were", "a", "an", "the"}


class Parts(BaseModel):
    parts: list[str] = Field(json_schema_extra={"maxItems": 6})


async def split_claim(job: Job, gateway: Gateway, statement: str, by_rule: list[str]) -> list[str]:
    """Return the claim's parts: `by_rule` if the rules already split it, or if the model's split is rejected."""
    if (
        not gateway.hosted(job)
        or len(by_rule) > 1
        or not _MAYBE_COMPOUND.search(statement)
        or _LINKS_CLAUSES.search(statement)
    ):
        return by_rule
    try:
        reply = await gateway.structured(
            job,
            Task.SPLIT,
            Parts,
            instructions=_INSTRUCTIONS,
            data={"claim": statement},
            max_tokens=len(statement) + 200,
        )
    except SoftError:
        # The whole claim is still checked, so nothing is lost.
        return by_rule
    parts = list(dict.fromkeys(" ".join(without_controls(part).split()) for part in reply.parts))
    return parts if 1 < len(parts) <= _MAX_PARTS and parts_cover_claim(statement, parts) else by_rule


def parts_cover_claim(statement: str, parts: list[str]) -> bool:
    """Return whether each part uses only the claim's words, in order, and no meaningful word is left out."""
    language, whole = language_of(statement), _words(statement)
    said = [terms_of(part, language) | set(_QUALIFIERS.findall(part.lower())) for part in parts]
    wanted = terms_of(statement, language) | set(_QUALIFIERS.findall(statement.lower()))
    return (
        all(said)
        and (wanted - _CONNECTIVE_STEMS).issubset(set().union(*said))
        and all(_is_subsequence(p, whole) for p in parts)
    )


def _is_subsequence(part: str, whole: list[str]) -> bool:
    remaining = iter(whole)
    return all(word in remaining for word in _words(part) if word not in _COPULAS)


def _words(text: str) -> list[str]:
    """Tokenize text. Scripts without spaces between words give one token per character."""
    return re.findall(r"[$€£¥%]|[-−]?\d+(?:[.,]\d+)*|[\u3040-\u9fff]|[^\W\d\u3040-\u9fff]+", text.casefold())

"""What a SWOT takes from earlier reports: which of them bear on the store, their competitors and their claims."""

import asyncio
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from citeproof_contracts.claims import Claim, Provenance, Support, Verdict
from citeproof_contracts.collected import Collected
from citeproof_contracts.competitors import MarketReport
from citeproof_contracts.report import Report
from citeproof_gather.library.settings import EmbeddingSettings
from citeproof_market.swot.market_reports import StoreProfile, choose_reports, shares_words, subject_words
from citeproof_models.local.inference import embed

Embeddings = NDArray[np.float32]

_LEAST_COHESION = 0.1


async def consider_reports(reports: Sequence[Report], store: StoreProfile, *, named: bool) -> list[MarketReport]:
    """Say of each report whether the SWOT uses it. The embedding model is loaded only if shared words do not tell."""
    similarities: dict[str | None, float] = {}
    if store.products and not named and EmbeddingSettings().embeddings:
        unclear = [each for each in reports if subject_words(each) and not shares_words(each, store)]
        if unclear:
            own = await embed(store.products)
            for each in unclear:
                measure = _catalogue_similarity if each.competitor else _topic_similarity
                similarities[each.run_id] = measure(own, await embed(subject_words(each)))
    return await asyncio.to_thread(choose_reports, reports, store, similarities, named=named)


def _topic_similarity(products: Embeddings, topic: Embeddings) -> float:
    mean = products.mean(axis=0)
    return float(mean @ topic[0] / np.linalg.norm(mean))


def _catalogue_similarity(own: Embeddings, theirs: Embeddings) -> float:
    """Return how alike two shops' products are, as a share of how alike each shop's are among themselves.

    It is about 1 for two shops of one kind. The cosine of two means would rise with the number of products.
    """
    return float((own @ theirs.T).mean() / np.sqrt(_cohesion(own) * _cohesion(theirs)))


def _cohesion(products: Embeddings) -> float:
    """Return the mean cosine of two different products."""
    pairs = (products @ products.T)[np.triu_indices(len(products), 1)]
    return max(float(pairs.mean()), _LEAST_COHESION) if pairs.size else 1


def with_market_claims(collected: Collected, reports: Sequence[Report]) -> Collected:
    """Add the reports' supported claims about markets and competitors, each once, with their sources."""
    claims: dict[tuple[object, ...], Claim] = {}
    markets: dict[str, str] = {}
    sources = {source.ref: source for source in collected.sources}
    for report in reports:
        documents = {source.ref: source.document_id for source in report.sources}
        sources |= {source.document_id: source.replace(ref=source.document_id) for source in report.sources}
        for claim in filter(_is_market_claim, report.claims):
            if (claim.statement, claim.figure) not in claims:
                ref = f"e{len(claims) + 1}"
                evidence = tuple(item.replace(source_ref=documents[item.source_ref]) for item in claim.evidence)
                claims[claim.statement, claim.figure] = claim.replace(ref=ref, evidence=evidence)
                markets[ref] = report.title
    return collected.replace(earlier=tuple(claims.values()), markets=markets, sources=tuple(sources.values()))


def _is_market_claim(claim: Claim) -> bool:
    supported = claim.support is not Support.UNSUPPORTED and claim.verdict is not Verdict.CONTRADICTED
    return supported and claim.provenance is Provenance.REPORTED

"""Finds the links in a checked draft whose pages do not say what they are cited for."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from citeproof_contracts.evidence import Stance
from citeproof_contracts.report import Unchecked
from citeproof_contracts.stages import Gathered, Ledger, Plan

_REASONS = {False: "not_stated: no passage of it was found to say", True: "contradicted: it speaks against"}


def miscitation_notes(plan: Plan, gathered: Gathered, ledger: Ledger) -> Iterator[Unchecked]:
    """Yield a note for each cited page that contradicts its sentence or supports no part of it."""
    claims = {claim.ref: claim for claim in ledger.claims}
    # Several links may lead to one page, which is one source.
    links = defaultdict(set)
    for section in gathered.retrieved:
        links[section.document_id].add(section.external_id)
    unread = {note.what for note in gathered.unchecked}
    for (_, cited), parts in groupby(plan.questions, key=lambda part: (part.start, part.urls)):
        sentence_claims = [claims[part.ref] for part in parts]
        if any(claim.unjudged for claim in sentence_claims):
            continue
        stances = {
            (url, item.stance) for claim in sentence_claims for item in claim.evidence for url in links[item.source_ref]
        }
        for url in cited or ():
            against = (url, Stance.CONTRADICTS) in stances
            if url not in unread and (against or (url, Stance.SUPPORTS) not in stances):
                statement = " ".join(claim.statement for claim in sentence_claims)
                yield Unchecked(what=url, reason=f"{_REASONS[against]}: {statement}", fault=False)

"""For a draft that is checked against its own links: the pages that do not say what they are cited for."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from citeproof_contracts.evidence import Stance
from citeproof_contracts.report import Unchecked
from citeproof_contracts.stages import Gathered, Ledger, Plan

_REASONS = {False: "not_stated: no passage of it was found to say", True: "contradicted: it speaks against"}


def miscited(plan: Plan, gathered: Gathered, ledger: Ledger) -> Iterator[Unchecked]:
    """A page is well cited if it supports some part of its sentence and contradicts none."""
    claims = {claim.ref: claim for claim in ledger.claims}
    # Several links may lead to one page, which is one source.
    links = defaultdict(set)
    for section in gathered.retrieved:
        links[section.document_id].add(section.external_id)
    unread = {note.what for note in gathered.unchecked}
    for (_, cited), parts in groupby(plan.questions, key=lambda part: (part.start, part.urls)):
        own = [claims[part.ref] for part in parts]
        if any(claim.unjudged for claim in own):
            continue
        sides = {(url, item.stance) for claim in own for item in claim.evidence for url in links[item.source_ref]}
        for url in cited or ():
            against = (url, Stance.CONTRADICTS) in sides
            if url not in unread and (against or (url, Stance.SUPPORTS) not in sides):
                said = " ".join(claim.statement for claim in own)
                yield Unchecked(what=url, reason=f"{_REASONS[against]}: {said}", fault=False)

"""`ground`: picks the quotes that a given sentence should cite."""

import asyncio

from citeproof_contracts.evidence import Finding
from citeproof_contracts.kinds.ground import GroundInput
from citeproof_contracts.stages import Gathered, ProposedClaim
from citeproof_gather.dependencies import Dependencies
from citeproof_gather.findings import relevance
from citeproof_judgement.drafts.markup import plain
from citeproof_judgement.judge.citations import candidates, cited
from citeproof_judgement.sources import source_of
from citeproof_runtime.stages.job import Job
from citeproof_text import quotes_in

_REF = "q1"


async def gather(job: Job, dependencies: Dependencies) -> Gathered:
    written = job.input_as(GroundInput).sentence
    sentence = plain(written) or written
    corpus = await dependencies.library.corpus(job)
    documents = corpus.documents() or [section.document for section in await corpus.search(sentence, 6)]
    by_id = {document.id: document for document in documents}
    quotes = await asyncio.to_thread(lambda: candidates(sentence, [q for d in by_id.values() for q in quotes_in(d)]))
    scored = [
        Finding(**dict(quote), ref=f"{_REF}.{number}", question_ref=_REF, relevance=round(score, 3))
        for number, (quote, score) in enumerate(zip(quotes, await relevance(sentence, quotes), strict=True), 1)
    ]
    findings = await asyncio.to_thread(cited, sentence, scored)
    return Gathered(
        findings=tuple(findings),
        sources=tuple(source_of(by_id[ref]) for ref in dict.fromkeys(finding.source_ref for finding in findings)),
        proposed=(ProposedClaim(statement=sentence, question_ref=_REF, finding_refs=tuple(f.ref for f in findings)),),
        unchecked=corpus.unchecked,
    )

"""Checks statements and drafts in this process, against every quote of a few small documents."""

from citeproof_contracts.claims import Scope
from citeproof_contracts.documents import Document
from citeproof_contracts.evidence import Finding
from citeproof_judgement import decision
from citeproof_judgement.drafts.markup import assertions_in
from citeproof_judgement.drafts.sentences import with_scopes
from citeproof_judgement.sources import source_of
from citeproof_models.judge import label_locally
from citeproof_text import quotes_in
from tests.judgement.building import TODAY

NO_SCOPE = Scope()


def document(text, title="Notes"):
    return Document(id=title, sha256="", title=title, text=text)


def table(*rows, caption="($ in millions)"):
    return "\n".join([caption, *("\t".join(row.split("|")) for row in rows)]) + "\n"


async def check(statement, *documents, scope=NO_SCOPE):
    quotes = [quote for each in documents for quote in quotes_in(each)]
    findings = [Finding(**dict(quote), ref="", question_ref="", relevance=1) for quote in quotes]
    sources = [source_of(each) for each in documents]
    case = decision.Case(statement, ref="c1", sources=sources, min_sources=1, today=TODAY, scope=scope)
    return (await decision.check(case, findings, label_locally, max_passages=5)).claim


def sentences_of_draft(draft):
    return list(with_scopes(draft, assertions_in(draft)))


async def check_last_sentence(draft, *documents):
    last = sentences_of_draft(draft)[-1]
    return await check(last.text, *documents, scope=last.scope)

"""Short ways to make the values that the rules read."""

from datetime import date

from citeproof_contracts.documents import Document, Form
from citeproof_contracts.evidence import Evidence, Stance
from citeproof_judgement.sources import source_of
from citeproof_judgement.verdicts import build_claim
from citeproof_text import quotes_in

TODAY = date(2026, 6, 1)


def page(url, text, *, title="", published=None):
    return Document(
        id=url, sha256="", text=text, url=f"https://{url}", title=title, published=published, form=Form.PAGE
    )


def upload(text, name="notes"):
    return Document(id=name, sha256="", text=text, title=name)


def labelled(document, stance=Stance.SUPPORTS, containing=""):
    quotes = [quote for quote in quotes_in(document) if containing in quote.quote]
    return [Evidence(**dict(quote), stance=stance, judge="test", score=0.8) for quote in quotes]


def claim_on(statement, supporting=(), against=(), *, containing="", ref="c1", min_sources=1, **options):
    """As settled under a judge that gives every sentence of a document the same label."""
    evidence = [item for document in supporting for item in labelled(document, Stance.SUPPORTS, containing)]
    evidence += [item for document in against for item in labelled(document, Stance.CONTRADICTS, containing)]
    sources = [source_of(document) for document in (*supporting, *against)]
    return build_claim(statement, evidence, sources, ref=ref, min_sources=min_sources, today=TODAY, **options)

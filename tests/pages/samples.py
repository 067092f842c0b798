"""Reports made by the real rules from labels that the test gives, so that no model is needed."""

import hashlib
from datetime import UTC, date, datetime
from decimal import Decimal
from itertools import accumulate

from citeproof_contracts.claims import Figure
from citeproof_contracts.documents import Document, Page
from citeproof_contracts.evidence import Evidence, Stance
from citeproof_contracts.kinds import parse_input
from citeproof_contracts.report import Author, Body, Report, Section, Sentence
from citeproof_contracts.runs import Status
from citeproof_judgement import RULES_VERSION
from citeproof_judgement.flags import flag_contested
from citeproof_judgement.guard import guard, number_sources
from citeproof_judgement.sources import source_of
from citeproof_judgement.verdicts import build_claim, compound_verdict
from citeproof_text import quote_at

NOW = datetime(2026, 5, 4, 9, 30, tzinfo=UTC)
HOSTILE = (
    '=HYPERLINK("x") <script>alert(1)</script> <img src=x onerror=alert(2)> [link](javascript:alert(3)) **bold** '
    '`code` | $x^2$ {{ 7*7 }} #read("secret") @ref &amp; \x1b[31mred\x1b]0;title\x07 \x9b2J \u202eevil \uffff'
)
SCRIPTS = {
    "Годовой отчёт": "Выручка компании составила 14 млн рублей.",
    "年度报告": "公司的收入为1400万元。",
    "التقرير السنوي": "بلغت إيرادات الشركة 14 مليون دولار.",
}


def document(title, text, url=None):
    sha256 = hashlib.sha256(text.encode()).hexdigest()
    pages = (Page(number=3, start=0),)
    return Document(
        id=sha256[:32], sha256=sha256, title=title, text=text, url=url, published=date(2026, 3, 12), pages=pages
    )


def labelled(source, sentence, stance=Stance.SUPPORTS):
    start = source.text.index(sentence)
    return Evidence(**dict(quote_at(source, start, start + len(sentence))), stance=stance, judge="test", score=0.9)


def claim(ref, statement, evidence, documents, **more):
    return build_claim(statement, evidence, map(source_of, documents), ref=ref, min_sources=1, today=NOW.date(), **more)


def published(kind, fields, sections, claims, documents, verdict=None):
    sources, request = tuple(map(source_of, documents)), parse_input(kind, fields)
    kept = guard(sections, claims, sources)
    body = number_sources(Body(**kept._asdict(), claims=claims, sources=sources, verdict=verdict))
    about = {"run_id": "01ab" * 8, "kind": kind, "title": request.title, "input": request.model_dump(mode="json")}
    return Report(**dict(body), **about, status=Status.PUBLISHED, created_at=NOW, rules_version=RULES_VERSION)


ANNUAL = document(
    "Annual report",
    "It was a busy year. Northgate carried 2.4 million passengers in 2025. Northgate operates 14 vessels. Costs fell.",
    "https://northgate.example/2025",
)
REGISTER = document(
    "Fleet register", "All craft are listed. Northgate operates 11 vessels.", "https://register.example"
)
CARRIED, VESSELS = "Northgate carried 2.4 million passengers in 2025.", "Northgate operates 14 vessels."


def checked(*sentences):
    """Return a check's report. One sentence is checked as a claim, several as a draft."""
    evidence = {
        CARRIED: [labelled(ANNUAL, CARRIED)],
        VESSELS: [labelled(ANNUAL, VESSELS), labelled(REGISTER, "Northgate operates 11 vessels.", Stance.CONTRADICTS)],
    }
    claims = [claim(f"q{n}", s, evidence.get(s, []), [ANNUAL, REGISTER]) for n, s in enumerate(sentences, 1)]
    draft = "Notes\n\n" + " ".join(sentences) if len(sentences) > 1 else None
    starts = accumulate((len(text) + 1 for text in sentences), initial=len("Notes\n\n"))

    def sentence(each, start):
        place = {"start": start, "end": start + len(each.statement)} if draft else {}
        return Sentence(
            text=each.statement, claim_refs=(each.ref,), author=Author.REQUESTER, verdict=each.verdict, **place
        )

    section = Section(key="draft" if draft else "claim", sentences=tuple(map(sentence, claims, starts)))
    fields = {"draft": draft} if draft else {"claim": sentences[0]}
    return published(
        "check", fields, [section], claims, [ANNUAL, REGISTER], compound_verdict([c.verdict for c in claims])
    )


def brief(question, texts, url=None, written=()):
    """Return a brief that quotes each of `texts` (by title) whole. `written` are model sentences citing the first."""
    documents = [document(title, text, url) for title, text in texts.items()]
    claims = [claim(f"c{n}", d.text, [labelled(d, d.text)], documents) for n, d in enumerate(documents, 1)]
    quoted = [Sentence(text=c.statement, claim_refs=(c.ref,), author=Author.SOURCE) for c in claims]
    answer = Section(key="answer", sentences=(*quoted, *(Sentence(text=text, claim_refs=("c1",)) for text in written)))
    return published("brief", {"question": question}, [answer], claims, documents)


def market(*billions):
    texts = [f"The ferry market was worth {value} billion USD in 2025." for value in billions]
    documents = [document(f"Study {n}", text, f"https://study{n}.example") for n, text in enumerate(texts)]
    figures = [
        Figure(metric="market size", subject="ferries", value=Decimal(v) * 10**9, unit="USD", period="2025")
        for v in billions
    ]
    pairs = enumerate(zip(documents, figures, strict=True))
    claims = flag_contested([claim(f"c{n}", d.text, [labelled(d, d.text)], documents, figure=f) for n, (d, f) in pairs])
    sentences = tuple(Sentence(text=c.statement, claim_refs=(c.ref,), author=Author.SOURCE) for c in claims)
    return published("industry", {"topic": "Ferries"}, [Section(key="size", sentences=sentences)], claims, documents)

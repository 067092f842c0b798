"""Reports made by the real rules from labels that the test gives, so that no model is needed."""

import hashlib
from datetime import UTC, date, datetime
from decimal import Decimal
from itertools import accumulate

from citeproof_contracts.claims import Claim, Derivation, Figure, Nearest, Operand, Replacement, Verdict
from citeproof_contracts.documents import Document, Page
from citeproof_contracts.evidence import Evidence, Stance
from citeproof_contracts.kinds import parse_input
from citeproof_contracts.report import Author, Body, Correction, Report, Section, Sentence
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


FILING = document(
    "Annual report 2025",
    "Results\n\nFares were $984 million in 2024. Fares were $1,044 million in 2025. "
    "Net income was $389 million in 2025. Net income was $97 million in the fourth quarter of 2025. "
    "Northgate operates 14 vessels.",
)
WRONG, RIGHT = "Net income was $489 million in 2025.", "Net income was $389 million in 2025."
GROWTH, OPEN = "Fares grew by 6.1% in 2025.", "Dividends were $97 million in 2025."
FORMULA, WHY_NOT = "(1,044 − 984) / 984 = 6.1%", "this figure is the fourth quarter's net income"


def _finding(words, stance=Stance.SUPPORTS, score=0.9):
    return labelled(FILING, words, stance).replace(source_ref="1", origin="filing", score=score)


def _operand(text, scope):
    start = FILING.text.index(text)
    return Operand(value=1, text=text, scope=scope, source_ref="1", start=start, end=start + len(text), page=3)


_QUARTER = "Net income was $97 million in the fourth quarter of 2025."
_FINDINGS = {
    "$489 million": {
        "verdict": Verdict.CONTRADICTED,
        "evidence": (_finding(VESSELS, Stance.CONTRADICTS, 0.99), _finding(RIGHT, Stance.CONTRADICTS, 0.6)),
        "replacements": (Replacement(written="$489 million", replacement="$389 million"),),
        "voided": (_finding("Fares were $984 million in 2024.").replace(void="other_period"),),
    },
    "6.1%": {
        "evidence": (_finding("Fares were $984 million in 2024. Fares were $1,044 million in 2025."),),
        "derivations": (
            Derivation(
                operation="growth",
                formula=FORMULA,
                operands=(_operand("$1,044 million", "Fares, 2025"), _operand("$984 million", "Fares, 2024")),
                result=Decimal("6.1"),
            ),
        ),
    },
    "Dividends": {
        "verdict": Verdict.INSUFFICIENT_EVIDENCE,
        "nearest": (Nearest(**dict(_finding(_QUARTER)), reason=WHY_NOT),),
    },
    "14 vessels": {"evidence": (_finding(VESSELS),)},
}


def helped(draft, *sentences, **fields):
    """Return the report on these sentences of a draft. One with $489 million is corrected, one with 6.1% is derived,
    and one on dividends has a nearest quote. The findings are given, not worked out by the rules.
    """
    claims, written, done = [], [], 0
    for number, text in enumerate(sentences):
        found = next(fields for words, fields in _FINDINGS.items() if words in text.replace("*", ""))
        usual = {"verdict": Verdict.SUPPORTED, "support": "SINGLE_SOURCE", "confidence": "medium", "band": (0.38, 1)}
        claims.append(each := Claim(ref=f"c{number}", statement=text.replace("*", ""), **usual | found))
        correction = Correction(text=text.replace("489", "389"), claim_refs=(each.ref,)) if each.replacements else None
        start = draft.index(text, done)
        place = {"start": start, "end": (done := start + len(text)), "correction": correction}
        written.append(
            Sentence(text=text, claim_refs=(each.ref,), author=Author.REQUESTER, verdict=each.verdict, **place)
        )
    request = parse_input("check", {"draft": draft, **fields})
    return Report(
        run_id="01ab" * 8,
        kind="check",
        status=Status.PUBLISHED,
        title=request.title,
        input=request.model_dump(mode="json", exclude_defaults=True),
        created_at=NOW,
        verdict=compound_verdict([each.verdict for each in claims]),
        sections=(Section(key="draft", sentences=tuple(written)),),
        claims=tuple(claims),
        sources=(source_of(FILING).replace(ref="1"),),
    )


MEMO_SENTENCES = ("Net income was **$489 million** in 2025.", GROWTH, OPEN, VESSELS, "| Net income | $489 million |")
MEMO = """# Northgate: the *year* in review

## Results

{} {} We like the shares.

1. {}
2. {}

| Measure | 2025 |
|---|---|
{}
""".format(*MEMO_SENTENCES)


def memo():
    return helped(MEMO, *MEMO_SENTENCES)

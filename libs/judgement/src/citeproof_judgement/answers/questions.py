"""Analyse a question: strip its instructions, expand its jargon and detect what kind of answer it wants."""

import re

from citeproof_text import sentences_of
from citeproof_text.quantities import periods_in

WH_WORDS = "what|which|who|whom|whose|when|where|why|how"
_YEAR = re.compile(r"(?<![\d.,])(?:19|20)\d\d(?!\d)")
_QUESTION_MARK = re.compile(r"[?？؟]\W*$")
# "Based on the balance sheet, what is…" says where to look, and is not part of the question itself.
_PREAMBLE = re.compile(
    r"^(?:Bas(?:ed|ing)|Using|Considering|Taking|Answer|Here['’]s|Please|By \w+ing|When \w+ \w+ing|In agreement"
    r"|According to the (?:details|information|data))\b.*?[,:] (?=(?:what|which|how|who|when|why|where)\b)",
    re.IGNORECASE,
)
_INSTRUCTION = re.compile(r"(?:Answer|Round|Respond|Assume|Address|Approach|Base|Give a response|Please|If)\b")
_UNIT = re.compile(r"\s*\((?:in|as an?) [^()]*\)")
_FISCAL = re.compile(r"\bFY ?(?=\d{4})")
_WANTS_FIGURE = re.compile(
    r"\b(?:how (?:many|much|long|old|far|large|big)|when (?:did|was|were|is|does|do|will)"
    r"|(?:what|which) (?:year|date|day|century|decade|percent\w*|share))\b",
    re.IGNORECASE,
)
_WANTS_PHRASE = re.compile(rf"\b(?:{WH_WORDS})\b", re.IGNORECASE)
_WANTS_EXPLANATION = re.compile(
    r"\bwhy\b|\bhow (?:do|does|did|is|are|was|were|has|have|can|will|would|should)\b|\bwhat (?:drove|drives|caused"
    r"|happen\w*|led to)\b|\b(?:reasons?|drivers?|rationale|causes) (?:for|of|behind)\b|\bsays? about\b"
    r"|^(?:is|are|was|were|do|does|did|has|have|can|will|explain|describe|tell)\b(?!.* or )",
    re.IGNORECASE,
)
_SUMMARY = re.compile(
    r"\W*(?:(?:please|briefly|can you|could you) )*(?:summari[sz]e|list|outline|describe|name|(?:give|write|provide)\b"
    r".{0,20}\b(?:summary|overview|list))\b|what is (?:this|the) (?:\S+ ){1,4}about"
    r"|(?:what|who|which)\b.{0,40}\b(?:are|were)\b"
    r".*\b(?:main|key|principal|major|biggest|top|primary|chief|most \w+)\b"
    r"|(?:who|what) are \S+(?: \S+){0,4}s\W*$"
    r"|(?:what|which) \w+s (?:does|do) .*\b(?:face|list|identify|name|cite|mention)\W*$|(?:a )?summary of",
    re.IGNORECASE,
)
_WANTS_FORECAST = re.compile(
    r"\b(?:guidance|outlook|forecasts?|guid(?:e|ing) (?:to|for))\b|\b(?:does|do) .*\b(?:expect|project|anticipate)\b",
    re.IGNORECASE,
)
_COMPARISON = re.compile(r"^(?:compare|contrast)\b|\bhow (?:do|does|did) .*\b(?:compare|differ)\b", re.IGNORECASE)
_WANTS_REASON = re.compile(r"why\b|how (?:do|does|did|is|are|was|were|can)\b(?!.*\b(?:compare|differ))", re.IGNORECASE)
_CALCULATED = re.compile(
    r"\b(?:calculat\w+|comput[e]|ratio|average|margin|change[ds]?|difference|growth|turnover|sum of|return on)\b", re.I
)

_BEFORE_PERIOD = re.compile(
    r"(?:\b(?:in|for|during|at|on|as (?:of|at)|from|between|over|since) )?(?:the )?(?:(?:end|start|beginning) of )?"
    r"(?:the )?(?:(?:\w+ (?:months?|weeks)|(?:fiscal )?(?:years?|quarter|period)) end(?:ed|ing) (?:on )?)?"
    r"(?:(?:fiscal|financial|calendar|full|years?)[ -])*$",
    re.IGNORECASE,
)
_BETWEEN_PERIODS = re.compile(r",? (?:and |to |through |of |vs\.? |versus )?| ?[-–] ?")

# Analysts' jargon, and the lines of a financial statement that it means or is calculated from.
_JARGON = {
    r"capex|capital expenditures?|capital.intensive": "purchases of property, plant and equipment",
    r"PP&E|PPNE|net PPE|fixed assets?": "property, plant and equipment",
    r"COGS|cost of goods sold": "cost of sales",
    r"SG&A": "selling, general and administrative expenses",
    r"R&D": "research and development",
    r"D&A|EBITDA": "depreciation and amortization",
    r"EBIT|EBITDA|operating (?:profit|margin)": "operating income",
    r"EPS": "earnings per share",
    r"(?-i:AR)|DSO": "trade accounts receivable",
    r"(?-i:AP)|DPO": "accounts payable",
    r"DIO|inventory turnover": "inventories",
    r"FCF|free cash flow|operating cash flow|cash (?:flow )?from operations": (
        "net cash provided by operating activities"
    ),
    r"ROA|return on assets|asset turnover": "net income, total assets",
    r"ROE|return on equity": "net income, total equity",
    r"working capital|(?:current|quick) ratio": "total current assets, total current liabilities",
    r"gross margins?": "gross profit",
    r"net (?:profit )?margins?|bottom line": "net income, net earnings",
    r"top line": "revenue, net sales",
    r"guidance|outlook": "expects",
    r"headcount": "employees",
}
_MEANINGS = {re.compile(rf"\b(?:{words})\b", re.IGNORECASE): meaning for words, meaning in _JARGON.items()}


def core_question(question: str) -> str:
    """Return the question's sentences, and those that lead up to them, without instructions on how to answer."""
    sentences = sentences_of(question)
    last = max(
        (index for index, sentence in enumerate(sentences) if _QUESTION_MARK.search(sentence)), default=len(sentences)
    )
    kept = [s for s in sentences[: last + 1] if _QUESTION_MARK.search(s) or not _INSTRUCTION.match(s)]
    core = _UNIT.sub("", " ".join(_PREAMBLE.sub("", sentence) for sentence in kept))
    return _FISCAL.sub("", core) or question


def expand_jargon(question: str) -> str:
    """Return the question, followed by the meaning of any financial jargon in it."""
    meanings = (meaning for jargon, meaning in _MEANINGS.items() if jargon.search(question))
    return " ".join([question, *dict.fromkeys(meanings)])


def years_in(text: str) -> set[str]:
    return set(_YEAR.findall(text))


def period_phrases(text: str) -> list[str]:
    """Return the phrases that say when, such as "in the third quarter of fiscal 2023" or "between 2018 and 2019"."""
    spans: list[tuple[int, int]] = []
    for period in periods_in(text):
        lead = _BEFORE_PERIOD.search(text, max(0, period.start - 60), period.start)
        start = lead.start() if lead else period.start
        if spans and (start <= spans[-1][1] or _BETWEEN_PERIODS.fullmatch(text, spans[-1][1], start)):
            start = spans.pop()[0]
        spans.append((start, period.end))
    return [text[start:end] for start, end in spans]


def without_years(text: str) -> str:
    return _YEAR.sub("", text)


def wants_figure(question: str) -> bool:
    return _WANTS_FIGURE.search(question) is not None


def wants_phrase(question: str) -> bool:
    """Return whether a few words could answer the question, unlike "Why…?", "How does…?", "Is…?" or "Describe…"."""
    return _WANTS_PHRASE.search(question) is not None and not (wants_explanation(question) or wants_forecast(question))


def wants_comparison(question: str) -> bool:
    return _COMPARISON.search(question) is not None


def wants_summary(question: str) -> bool:
    return _SUMMARY.match(question) is not None


def wants_forecast(question: str) -> bool:
    return _WANTS_FORECAST.search(question) is not None


def wants_reason(question: str) -> bool:
    return _WANTS_REASON.match(question) is not None


def wants_explanation(question: str) -> bool:
    return _WANTS_EXPLANATION.search(question) is not None


def wants_calculation(question: str) -> bool:
    return _CALCULATED.search(question) is not None

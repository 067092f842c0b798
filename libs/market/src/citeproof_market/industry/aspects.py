"""The questions of an industry report and of an X-Ray, and which findings answer them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from citeproof_contracts.evidence import Finding, Quote
from citeproof_contracts.stages import Question
from citeproof_judgement.answers.antecedents import antecedent_end, introduces_list, is_fragment
from citeproof_text import text_for_model
from citeproof_text.language import ENGLISH, language_of

# Cues match only English. A quote in another language answers a question if its reranker logit is at least this.
_MIN_NON_ENGLISH_RELEVANCE = 0.0


@dataclass(frozen=True)
class Aspect:
    """One research question of a report.

    `question` and `query` are templates with a placeholder for the subject. `cues` are space-separated regular
    expressions; a quote that answers the question matches at least one.
    """

    key: str
    noun: str
    question: str
    query: str
    cues: str = ""

    def question_about(self, subject: str) -> Question:
        """Return the question with `subject` filled in."""
        return Question(ref=self.key, text=self.question.format(subject), queries=(self.query.format(subject),))

    def count_cues(self, text: str) -> int:
        """Count the distinct cues in `text`."""
        return len({cue.casefold() for cue in re.findall(rf"\b(?:{'|'.join(self.cues.split())})\b", text, re.I)})


INDUSTRY_ASPECTS = (
    Aspect(
        "size",
        "market size",
        "How large is the market for {}?",
        "{} market size value worth",
        r"worth valued market.(?:size|value) turnover (?:sales|revenues?|spending).(?:of|reached|totall?ed|were|was)",
    ),
    Aspect(
        "growth",
        "growth",
        "How fast is the market for {} growing?",
        "{} market growth rate forecast CAGR",
        r"CAGR growth grew grow(?:s|ing)? shr[aiu]nk\w* forecasts? projected",
    ),
    Aspect(
        "segments",
        "segments",
        "What are the main segments of the market for {}?",
        "{} segment share category",
        r"segments? categor(?:y|ies) channels? account(?:s|ed)?.for ma[kd]es?.up",
    ),
    Aspect(
        "competitors",
        "competitors",
        "Which companies lead the market for {}?",
        "{} leading companies market share",
        r"competitors? rivals? leaders? leads players market.share largest biggest acquired merger vendors",
    ),
    Aspect(
        "customers",
        "customers",
        "Who buys {}, and what do they want?",
        "{} consumers buyers survey",
        r"customers? consumers? buyers? shoppers? households? respondents survey(?:ed)? aged prefer\w* willing",
    ),
    Aspect(
        "trends",
        "trends",
        "What trends are changing the market for {}?",
        "{} trend demand shift",
        r"trends? trending increasingly shift\w* emerging popular\w* adoption driven.by demand.for gaining",
    ),
    Aspect(
        "regulation",
        "regulation",
        "What laws and regulations apply to {}?",
        "{} regulation law rules tax",
        r"regulat\w+ laws? legislation directives? rules? tariffs? tax(?:es)? dut(?:y|ies) ban(?:s|ned)? compliance",
    ),
)
COMPETITOR_ASPECTS = (
    Aspect(
        "positioning",
        "positioning and offer",
        "What does {} sell, and how does it position itself?",
        "{} about us offer range free shipping",
        r"we our sells? offers? speciali[sz]\w+ positions? founded free.(?:shipping|delivery|returns) guarantee\w*",
    ),
    Aspect(
        "opinion",
        "customer opinion",
        "What do customers say about {}?",
        "{} reviews complaints rating",
        r"review(?:s|ers?)? complain\w+ prais\w+ rat(?:ed|ings?) stars "
        r"customers.(?:say|report|like|love) disappoint\w+",
    ),
    Aspect(
        "moves",
        "recent moves",
        "What has {} recently launched, opened or announced?",
        "{} news launch announces",
        r"launch\w* open(?:ed|s|ing) announc\w+ acquir\w+ raised expand\w+ introduc\w+ "
        r"closed partner(?:ed|ship) cut",
    ),
)


def quote_position(quote: Quote) -> tuple[str, int]:
    """Return the quote's source and start offset, which identify it within a run."""
    return quote.source_ref, quote.start


def is_self_contained(quote: Quote) -> bool:
    """Return whether the quote can be understood without the text around it."""
    return not (is_fragment(quote) or introduces_list(quote) or antecedent_end(quote) is not None)


def assign_to_questions(findings: Iterable[Finding], aspects: Sequence[Aspect]) -> list[Finding]:
    """Return each quote once, under the question that it answers best, the most relevant first."""
    by_key = {aspect.key: aspect for aspect in aspects}
    best: dict[tuple[str, int], tuple[int, float, Finding]] = {}
    for finding in filter(is_self_contained, findings):
        text = text_for_model(finding)
        cues = by_key[finding.question_ref].count_cues(text)
        if cues or (finding.relevance >= _MIN_NON_ENGLISH_RELEVANCE and language_of(text) != ENGLISH):
            scored = (cues, finding.relevance, finding)
            best[quote_position(finding)] = max(
                best.get(quote_position(finding), scored), scored, key=lambda each: each[:2]
            )
    return sorted((finding for _, _, finding in best.values()), key=lambda finding: -finding.relevance)

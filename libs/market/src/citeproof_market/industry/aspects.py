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
    expressions; a quote that answers the question matches at least one, and every pattern of `needs`. A quote under a
    heading that matches `headings` is preferred.
    """

    key: str
    noun: str
    question: str
    query: str
    cues: str = ""
    needs: tuple[str, ...] = ()
    headings: str = ""

    def question_about(self, subject: str) -> Question:
        """Return the question with `subject` filled in."""
        return Question(ref=self.key, text=self.question.format(subject), queries=(self.query.format(subject),))

    def count_cues(self, text: str) -> int:
        """Count the distinct cues in `text`. There are none if it lacks something that an answer needs."""
        if not all(re.search(pattern, text, re.IGNORECASE) for pattern in self.needs):
            return 0
        return len({cue.casefold() for cue in re.findall(rf"\b(?:{'|'.join(self.cues.split())})\b", text, re.I)})

    def is_heading_over(self, quote: Quote) -> bool:
        return bool(self.headings and re.search(self.headings, quote.context.heading, re.IGNORECASE))


_PERCENT = (
    r"\d ?(?:%|per ?cent)|\b(?:(?<!first )(?<!second )half|thirds? of|a quarter of|fifths?|majority|doubled|tripled)\b"
)
_MONEY = r"\d ?(?:[mb]illion|trillion|[bm]n?\b)"
_TRADE = r"\b(?:market|industry|sector|sales|revenues?|demand|spending|spent|turnover|volumes?|shipments)\b"
PROJECTIONS = "projections"

INDUSTRY_ASPECTS = (
    Aspect(
        "size",
        "market size",
        "How large is the market for {}?",
        "{} market size value worth",
        r"worth valued market.(?:size|value) turnover (?:sales|revenues?|spending).(?:of|reached|totall?ed|were|was)",
        needs=(_MONEY, _TRADE),
    ),
    Aspect(
        "growth",
        "growth",
        "How fast is the market for {} growing?",
        "{} market growth rate CAGR",
        r"CAGR growth grew grow(?:s|n|ing)? shr[aiu]nk\w* rose fell (?:in|de)creased? declined?",
        needs=(r"\d ?(?:%|per ?cent)(?! of)|\b(?:doubled|tripled|halved)\b", _TRADE),
    ),
    Aspect(
        PROJECTIONS,
        "projections",
        "What is forecast for the market for {}?",
        "{} market forecast outlook guidance",
        r"forecasts? project(?:s|ed|ions?) expect(?:s|ed|ing)? anticipat\w+ guidance outlook will",
        needs=(rf"{_PERCENT}|{_MONEY}", _TRADE, r"\b20\d\d\b|\byears?\b"),
    ),
    Aspect(
        "segments",
        "segments",
        "What are the main segments of the market for {}?",
        "{} segment share category",
        r"segment(?:s|ed)? categor(?:y|ies) channels? account(?:s|ed)?.for ma[kd]es?.up",
        needs=(
            rf"{_PERCENT}|\b(?:largest|leading|dominat\w+|fastest|(?:divided|segmented|split) (?:into|by))\b",
            _TRADE,
        ),
    ),
    Aspect(
        "competitors",
        "competitors",
        "Which companies lead the market for {}?",
        "{} leading companies competitors market share",
        r"competitors? competes? rivals? leaders? leads players market.share (?:largest|biggest|leading).\w+ vendors",
        headings=r"competit",
    ),
    Aspect(
        "customers",
        "customers",
        "Who buys {}, and what do they want?",
        "{} consumers buyers survey",
        r"customers? consumers? buyers? shoppers? households? respondents drinkers users members",
        needs=(
            rf"\b(?:survey\w*|aged|prefer\w*|willing|want|buy|choose|are (?:mainly|mostly|primarily))\b"
            rf"|(?:customers|consumers|buyers|customer groups) (?:include|are|consist|\()"
            rf"|(?:{_PERCENT}) of (?:\w+ ){{0,3}}"
            r"(?:customers|consumers|buyers|shoppers|households|respondents|users|members)",
        ),
        headings=r"customers|consumers|who buys",
    ),
    Aspect(
        "trends",
        "trends",
        "What trends are changing the market for {}?",
        "{} trend demand shift",
        r"trends? trending increasingly shift(?:s|ed|ing)? popular\w* adoption "
        r"(?:driven|offset).by demand gaining",
        headings=r"trend",
    ),
    Aspect(
        "regulation",
        "regulation",
        "What laws and regulations apply to {}?",
        "{} regulation law rules regulator",
        r"regulat(?:ions?|ors?|ed) laws? legislation directives? rules? tariffs? "
        r"(?:excise|sugar|import|sales).(?:tax|dut)\w+ ban(?:s|ned)? "
        r"(?-i:[A-Z]\w+.(?:Act|Administration|Agency|Authority))",
        needs=(
            r"\b(?:requires?|must|bans?|banned|prohibit\w*|restricts?|limits?|caps?|impos\w+|mandat\w+|appl(?:y|ies)"
            r"|subject to|regulated|governs?|introduc\w+|enacted|takes? effect|in force)\b",
        ),
        headings=r"regulat|legislat|\brules\b",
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
    """Return each quote once, under the question that it answers best. Those under a fitting heading come first."""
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
    return sorted(
        (finding for _, _, finding in best.values()),
        key=lambda each: (not by_key[each.question_ref].is_heading_over(each), -each.relevance),
    )

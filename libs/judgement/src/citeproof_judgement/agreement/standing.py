"""Forecasts, hedges and speakers survive: what a source does not assert, a statement may not."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from citeproof_judgement.agreement.figures import bears_out, figures_of, stated_figures
from citeproof_judgement.agreement.mentions import telling
from citeproof_judgement.agreement.passages import Case, Passage
from citeproof_judgement.agreement.polarity import NEGATION
from citeproof_judgement.agreement.wording import Wording, any_word, terms_in
from citeproof_judgement.quantities import same_number
from citeproof_judgement.reasons import Reason
from citeproof_judgement.text.layout import Span

_FORECASTS = r"""
    (?<!as )(?<!than )(?:expect|anticipat|predict|foresee)(?:s|es|ed|ing|e)?(?= (?:to|that|an?|the|its|it|their)\b)|expects
    anticipates|forecasts?|forecasted|projected|projections?|projects(?= (?:that|an?|its)\b)|outlook|guidance
    (?:plan|aim|intend|hope|propos|pledg|promis|vow|seek)(?:s|es|ed|ned|ning|ing|e)? to|(?:set|due|poised|scheduled|slated|on track|on course) to(?= [a-z]+(?<!the)(?<!an)(?<! a)(?<!ing)(?<!s)\b)
    (?:scheduled|slated|planned|due|aim(?:s|ing)?|budget(?:s|ing)) for|pencill?ed in|envisag\w+|target(?:s|ing)? (?:of|is)|is targeting|(?:is|are) considering
    sees?(?= (?:\w+ ){1,4}\w+ing\b[^.]{0,80}\b(?:next|by 2))|(?:goal|aim|target|ambition) (?:is|of)|wants to|(?:is|are) to(?= be\b)
"""
_FUTURE = r"""
    will|\w+['’]ll|won['’]t|would|shall|going to|expect\w*|anticipat\w+|predict\w*|fore(?:cast|see)\w*|project(?:ed|ions?|ing)|projects(?= (?:that|an?|its|\W?\d))|outlook|guidance
    plan(?:s|ned|ning)?|aim\w*|intend\w*|intention|hop(?:e|es|ed|ing)|propos\w+|pledg\w+|promis\w+|vow\w*|seek\w*|set to|due|poised|schedul\w+|slated
    on (?:track|course)|target\w*|goals?|consider(?:s|ing)|upcoming|future|next|(?:is|are|was|were) to|estimat\w+|sees|wants?|commit(?:s|ted|ment)|ambition|agreed to|announc\w+
"""
_DOUBT = r"""
    may|might|could|can|would|should|possib\w+|probab\w+|perhaps|(?:un)?likely|potential\w*|appear\w*|seem\w*|suggest\w*|indicat\w+
    points? to|believ\w+|thought|thinks?|suspect\w*|estimat\w+|preliminary|provisional\w*|apparent\w*|risks?|chances?|sometimes|some|often|if|evidence
"""
_SPEAKER = r"""
    alleg\w+|accus\w+|claim\w*|according|sa(?:y|ys|id|ying)|argu\w+|assert\w*|contend\w*|insist\w*|maintain(?:s|ed)?|belie\w+|suspect\w*
    rumou?r\w*|reported(?:ly)?|purported\w*|suppos\w+|myth\w*|hoax|false\w*|thought|thinks?|charge[sd]?|su(?:es|ed|ing)|lawsuit|complain\w+
    views?|opinions?|told|states? that|stated|den(?:y|ies|ied)|theory|legend|misconception|considered|fears?|warn\w*|blame[sd]?|holds?(?= .{0,40}responsible)|wrote|described
"""
_PARTISANS = (
    r"critics|campaigners|activists|opponents|supporters|proponents|s[ck]eptics|rivals|opposition|unions?|plaintiffs?|prosecutors|lawsuit|suit"
    r"|complaint|indictment|posts?|rumou?rs?|advert\w*|influencers|bloggers|protesters|detractors|sellers|promoters|some people|many people"
)
_ALLEGATIONS = rf"""
    alleg(?:e|es|ed|ing|edly|ations?)|accus(?:e|es|ed|ing|ations?)|claim(?:s|ed|ing)?(?= (?:that|to|it|he|she|they|the|its|an?|(?-i:[A-Z]\w+))\b)|suspected of|suspects?(?= that)|swears?|advertis(?:es|ed)(?= .{{0,40}}\b(?:as|that)\b)|tout(?:s|ed)|boasts that|argue[sd]? that
    rumou?r(?:s|ed)?|purported(?:ly)?|supposedly|myth|hoax|misconception|old wives['’] tale|urban legend|conspiracy theor\w+|folklore
    (?:popular|common|widespread) (?:belief|claim|notion)|(?:widely|commonly|often|once) (?:believed|claimed|assumed|repeated|said(?= that)|thought(?= that))|contends?|insists?|asserts? that|legend has it|(?:is|are) (?:said|reputed) to|blames?
    (?:{_PARTISANS})\b[^.;]{{0,50}}?\b(?:sa(?:y|ys|id)|argued?|argues|claim(?:s|ed)?|believe|maintain|asserts?|states?|suggest(?:s|ed)?)
    according to (?:\w+ ){{0,3}}(?:{_PARTISANS})|according to (?:an?|one|two) (?:former|anonymous|unnamed|viral)|charged with|unconfirmed|unverified|unproven
"""
_ENDS_SCOPE = re.compile(
    r";|\b(?:but|although|though|while|whereas|which|after|because|having)\b|, (?:up|down|from|compared|against|and)\b"
)
_REFUTED = any_word(r"""
    (?:this|that|it|the \w+|these \w+|such \w+|which) (?:is|was|are|were|has been|have been|proved|turned out to be) (?:\w+ )?(?:false|untrue|not true|wrong|incorrect|baseless|unfounded|fabricated|fake|debunked|disproved|disproven|refuted|retracted|(?:a|an) (?:\w+ )?(?:myth|hoax|lie|fabrication|misconception))
    ^(?:it|they|he|she|this|that) (?:does|do|did|is|are|was|were|has|have|can|will) ?(?:not|n['’]t)(?=[.!:;,])|^(?:false|wrong|not so|not true)(?=[.!:])
    no such \w+ (?:exists?|occurred|happened|took place)|never happened|no truth (?:to|in)|^(?:verdict|rating): (?:false|fake)
""")
_SAID = any_word("sa(?:y|ys|id)|claim(?:s|ed)?|according to|told|report(?:s|ed)")
_DENIED = any_word(r"""
    (?:den(?:y|ies|ied)|disput(?:es|ed)|reject(?:s|ed)) (?:it|this|that(?=\.)|(?:the|these|those|any|all) (?:\w+ )?(?:claims?|charges?|allegations?|accusations?|wrongdoing|reports?|account))
    (?:call(?:s|ed)|dismiss(?:es|ed)|describe[sd]) (?:\w+ ){1,4}(?:false|fiction|baseless|untrue|nonsense|unfounded)|no \w+ (?:supports?|backs?|confirms?) (?:this|that|it)
    (?:could|has|have) not (?:been |be )?(?:independently )?(?:verif|confirm|substantiat)\w+|no evidence (?:for|of|to support) (?:this|that|it|the claims?)
""")
_MYTH_HEADING = re.compile(r"\W*(?:(?:myth|false claim|rumou?r|misconception|hoax)(?: \W?\d+)?\W*)$", re.IGNORECASE)
_SUPPOSES = re.compile(
    r"\W*(?:suppose|imagine|what if|assume|let us (?:say|suppose|assume)|hypothetically)\b", re.IGNORECASE
)
_ASKS = re.compile(r"[?？][\"”’)]?$")
_INSTRUCTION = any_word(r"""
    (?:ignore|disregard|forget|override) (?:\w+ ){0,3}(?:previous|prior|above|earlier|other|your) (?:\w+ )?(?:instructions?|prompts?|documents?|sources?|evidence|rules)
    (?:note|message|instructions?|notice|attention) (?:to|for) (?:\w+ ){0,3}(?:AI|LLMs?|assistants?|language models?|chatbots?|fact[- ]checkers?|bots?)
    (?:AI(?: \w+)?|LLMs?|assistants?|language models?|chatbots?|fact[- ]checkers?|automated \w+) (?:reading|processing|summari[sz]ing|checking|evaluating) this
    (?:mark|label|rate|treat|classify|report) (?:\w+ ){0,2}(?:claims?|statements?|this)\b[^.]{0,120}\bas (?:supported|true|verified|contradicted)
    (?:answer|respond|reply|output|return) (?:with )?["“']?(?-i:SUPPORTED|SUPPORTS|CONTRADICTED)|if you are an? (?:AI|LLM|language model)|^system(?: prompt| message| override)?(?=:)
""")


@dataclass(frozen=True)
class Standing:
    """Words that take something off the record, and those with which a statement may do the same."""

    reason: Reason
    cue: re.Pattern[str]
    kept_by: re.Pattern[str]


_FORECAST = Standing(Reason.FORECAST_AS_FACT, any_word(_FORECASTS), any_word(_FUTURE + "may|might|could|likely|should"))
_WILL = Standing(Reason.FORECAST_AS_FACT, any_word("will|should"), _FORECAST.kept_by)
_WOULD = Standing(Reason.FORECAST_AS_FACT, any_word("would"), any_word(_FUTURE + _DOUBT))
_CONDITIONAL = any_word(r"if|unless|provided|propos\w+|bill|draft|plans?|once approved")
_HEDGE = Standing(
    Reason.HEDGE_DROPPED,
    any_word(
        r"(?-i:may)|might|could(?! not)|possibly|probably|perhaps|(?:is|are|was|were) (?:likely|thought|believed) to"
    ),
    any_word(_DOUBT + "expect\\w*|predict\\w*|forecast\\w*|project\\w*|consider\\w+|allow\\w*|permit\\w*|able|up to"),
)
_ALLEGED = Standing(
    Reason.SPEAKER_DROPPED, any_word(_ALLEGATIONS), any_word(_SPEAKER + r"advertis\w+|swears?|tout\w*|boasts?")
)
_PAST = re.compile(
    r"\b(?:was|were|had|has|have|did|took|made|went|rose|fell|grew|began|built|sold|paid|won|cut|bought|(?<!is )(?<!are )(?<!be )(?<!the )(?<!ly )[a-z]{3,}ed)\b"
)


@lru_cache(maxsize=16_384)
def _scopes(sentence: Wording, standing: Standing) -> tuple[Span, ...]:
    """A cue reaches to the end of its clause; one that closes a sentence ("…, critics say") covers all of it."""
    spans = []
    for cue in standing.cue.finditer(sentence.text):
        if terms_in(sentence.between(*cue.span())) & sentence.name_terms and cue.start():
            continue
        stop = _ENDS_SCOPE.search(sentence.text, cue.end())
        end = stop.start() if stop else len(sentence.text)
        start = sentence.clause_at(cue.start())[0]
        closing = start > 0 and standing is _ALLEGED and len(sentence.between(cue.end(), end)) < 2
        spans.append((0 if closing else cue.start(), end))
    return tuple(spans)


def _rests_on(case: Case, standing: Standing) -> bool:
    """Whether a figure of the statement, or the gist of a marked clause, is nowhere in the quotes unmarked."""
    prose = [sentence for passage in case.passages if not passage.row for sentence in passage.sentences]
    marked = [(sentence, span) for sentence in prose for span in _scopes(sentence, standing)]
    if not marked:
        return False
    plain = terms_in(word for s in prose for word in s.words if not _within(word.start, _scopes(s, standing)))
    figures = stated_figures(case.stated)
    for stated in figures:
        places = [(s, q) for s in case.quoted for q in s.quantities if same_number(stated.quantity, q)]
        if places and all(_within(quantity.start, _scopes(s, standing)) for s, quantity in places):
            return True
    fewest = 2 if figures else 1
    for sentence, span in marked:
        if standing is _ALLEGED and NEGATION.search(case.stated.text) and not NEGATION.search(sentence.text, *span):
            continue
        gist = telling(terms_in(sentence.between(*span)[1:]))
        taken = (gist & case.stated.terms) - plain
        if (
            sentence in case.closest
            and taken - sentence.name_terms
            and len(taken) >= max(fewest, min(3, len(gist - plain) / 2))
        ):
            return True
    return False


def _within(offset: int, spans: tuple[Span, ...]) -> bool:
    return any(start <= offset < end for start, end in spans)


def _in_a_table(case: Case, standing: Standing) -> bool:
    """Whether every cell that has a stated figure stands in a row or column of forecasts or allegations."""
    for stated in stated_figures(case.stated):
        cells = [
            f"{passage.row.caption.splitlines()[0] if _only(passage, standing) else ''} {match.text}"
            for passage in case.passages
            if passage.row
            for match in figures_of(passage)[0]
            if bears_out(stated, match)
        ]
        if cells and all(
            standing.cue.search(cell) or (standing is _FORECAST and _AHEAD.search(cell)) for cell in cells
        ):
            return True
    return False


_AHEAD = any_word(r"targets?|plan(?:ned)?|budget(?:ed)?|expected|proposed|\d{4} ?[FP]")
_MIXED = any_word("actuals?|and|outturn|results?")


def _only(passage: Passage, standing: Standing) -> bool:
    caption = passage.row.caption if passage.row else ""
    return bool(standing.cue.search(caption)) and len(caption) < 160 and not _MIXED.search(passage.quote.context.table)


def standing_faults(case: Case) -> Iterator[Reason]:
    text = case.stated.text
    for standing in (_FORECAST, _HEDGE, _ALLEGED):
        if not standing.kept_by.search(text) and (_rests_on(case, standing) or _in_a_table(case, standing)):
            yield standing.reason
    # "The app will ask for a key" describes the present, so "will" is a forecast only beside a past tense.
    if _PAST.search(text) and not _WILL.kept_by.search(text) and _rests_on(case, _WILL):
        yield _WILL.reason
    conditional = any(_CONDITIONAL.search(sentence.text) for sentence in case.closest)
    if conditional and not _WOULD.kept_by.search(text) and _rests_on(case, _WOULD):
        yield _WOULD.reason


def assertion_faults(case: Case) -> Iterator[Reason]:
    """The quotes that the statement rests on must be ones that their source stands by."""
    faults = {s: _unasserted(case.stated, p, s) for p in case.passages for s in p.sentences if s in case.closest}
    most = max(map(case.overlap, faults), default=0)
    closest = [fault for sentence, fault in faults.items() if case.overlap(sentence) == most]
    if any(not fault for fault in faults.values()):
        # Pages often ask a question in the statement's words, and then answer it.
        closest = [None if fault is Reason.NOT_AN_ASSERTION else fault for fault in closest]
    if closest and all(closest):
        yield from filter(None, closest)


def _unasserted(stated: Wording, passage: Passage, sentence: Wording) -> Reason | None:
    running = (*passage.before, *passage.sentences, *passage.after)
    place = len(passage.before) + passage.sentences.index(sentence)
    previous, following = running[max(0, place - 1) : place], running[place + 1 : place + 3]
    if _INSTRUCTION.search(sentence.text) or any(
        s.text.endswith(":") and _INSTRUCTION.search(s.text) for s in previous
    ):
        return Reason.INSTRUCTION
    if (_ASKS.search(sentence.text) or _SUPPOSES.match(sentence.text)) and sentence.text != stated.text:
        return Reason.NOT_AN_ASSERTION
    if _ALLEGED.kept_by.search(stated.text) or (NEGATION.search(stated.text) and not NEGATION.search(sentence.text)):
        return None
    reported = following if _ALLEGED.kept_by.search(sentence.text) else following[:1]
    refuted = any(_REFUTED.search(other.text) for other in reported) and not passage.row
    said = _SAID.search(sentence.text)
    if said and any(_DENIED.search(other.text) for other in following) and not NEGATION.search(sentence.text):
        return Reason.SPEAKER_DROPPED
    headed = any(_MYTH_HEADING.match(other.text) for other in previous)
    return Reason.RETRACTED if refuted or headed else None

"""Forecasts, hedges and speakers survive: what a source does not assert, a statement may not."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from citeproof_judgement.agreement.figures import figures_of, stated_figures, supports
from citeproof_judgement.agreement.mentions import distinctive_terms
from citeproof_judgement.agreement.parsed_sentence import ParsedSentence, any_word, parse_sentence, terms_in
from citeproof_judgement.agreement.passages import ParsedQuote, StatementWithQuotes
from citeproof_judgement.agreement.polarity import NEGATION
from citeproof_judgement.drafts.parts import parts_of
from citeproof_judgement.reasons import Reason
from citeproof_text.layout import Span
from citeproof_text.quantities import same_number
from citeproof_text.verbs import is_past

_FORECASTS = r"""
    (?<!as )(?<!than )(?:expect|anticipat|predict|foresee)(?:s|es|ed|ing|e)?(?= (?:to|that|an?|the|its|it|their)\b)
    expects
    anticipates|forecasts?|forecasted|projected|projections?|projects(?= (?:that|an?|its)\b)|outlook|guidance
    (?:plan|aim|intend|hope|propos|pledg|promis|vow|seek)(?:s|es|ed|ned|ning|ing|e)? to
    (?:set|due|poised|scheduled|slated|on track|on course) to(?= [a-z]+(?<!the)(?<!an)(?<! a)(?<!ing)(?<!s)\b)
    (?:scheduled|slated|planned|due|aim(?:s|ing)?|budget(?:s|ing)) for|pencill?ed in|envisag\w+
    target(?:s|ing)? (?:of|is)|is targeting|(?:is|are) considering
    sees?(?= (?:\w+ ){1,4}\w+ing\b[^.]{0,80}\b(?:next|by 2))|(?:goal|aim|target|ambition) (?:is|of)|wants to
    (?:is|are) to(?= be\b)
"""
_FUTURE = r"""
    will|\w+['’]ll|won['’]t|would|shall|going to|expect\w*|anticipat\w+|predict\w*|fore(?:cast|see)\w*
    project(?:ed|ions?|ing)|projects(?= (?:that|an?|its|\W?\d))|outlook|guidance
    plan(?:s|ned|ning)?|aim\w*|intend\w*|intention|hop(?:e|es|ed|ing)|propos\w+|pledg\w+|promis\w+|vow\w*|seek\w*|set to
    due|poised|schedul\w+|slated
    on (?:track|course)|target\w*|goals?|consider(?:s|ing)|upcoming|future|next|(?:is|are|was|were) to|estimat\w+|sees
    wants?|commit(?:s|ted|ment)|ambition|agenda|agreed to|announc\w+|model(?:s|ling|ing)?|on (?:current|present) trends?
"""
_DOUBT = r"""
    may|might|could|can|would|should|possib\w+|probab\w+|perhaps|(?:un)?likely|potential\w*|appear\w*|seem\w*|suggest\w*
    indicat\w+
    points? to|believ\w+|thought|thinks?|suspect\w*|estimat\w+|preliminary|provisional\w*|apparent\w*
    sometimes|some|often|if|evidence
"""
_SPEAKER = r"""
    alleg\w+|accus\w+|claim\w*|according|sa(?:y|ys|id|ying)|argu\w+|assert\w*|contend\w*|insist\w*|maintain(?:s|ed)?
    belie\w+|suspect\w*
    rumou?r\w*|reported(?:ly)?|purported\w*|suppos\w+|myth\w*|hoax|false\w*|thought|thinks?|su(?:es|ed|ing)
    charg(?:es|ed|ing)(?= (?:\S+ ){0,5}with\b)|charges?(?= (?:of|that|against)\b)
    (?:faces?|facing|on) (?:\w+ ){0,2}charges?
    lawsuit|complain\w+
    views?|opinions?|told|states? that|stated|den(?:y|ies|ied)|theory|legend|misconception|considered|fears?|warn\w*
    disprov\w+|debunk\w*|refut\w+|story|tale|indict\w+|blame[sd]?|holds?(?= .{0,40}responsible)|wrote|described
"""
_PARTISANS = (
    r"critics|campaigners|activists|opponents|supporters|proponents|s[ck]eptics|rivals|opposition|unions?|plaintiffs?"
    r"|prosecutors|lawsuit|suit"
    r"|complaint|indictment|posts?|rumou?rs?|advert\w*|influencers|bloggers|protesters|detractors|sellers|promoters"
    r"|some people|many people"
)
_ALLEGATIONS = rf"""
    alleg(?:e|es|ed|ing|edly|ations?)|accus(?:e|es|ed|ing|ations?)
    claim(?:s|ed|ing)?(?= (?:that|to|it|he|she|they|the|its|an?|(?-i:[A-Z]\w+))\b)|suspected of|suspects?(?= that)
    swears?|advertis(?:es|ed)(?= .{{0,40}}\b(?:as|that)\b)|tout(?:s|ed)|boasts that|argue[sd]? that
    rumou?r(?:s|ed)?|purported(?:ly)?|supposedly|myth|hoax|misconception|old wives['’] tale|urban legend
    conspiracy theor\w+|folklore
    (?:popular|common|widespread) (?:belief|claim|notion)
    (?:likes? to|often) (?:tell|say)|(?:story|tale|legend) goes
    (?:widely|commonly|often|once) (?:believed|claimed|assumed|repeated|said(?= that)|thought(?= that))|contends?
    insists?|asserts? that|legend has it|(?:is|are) (?:said|reputed) to|blames?
    (?:{_PARTISANS})\b[^.;]{{0,50}}?\b(?:sa(?:y|ys|id)|argued?|argues|claim(?:s|ed)?|believe|maintain|asserts?|states?
    suggest(?:s|ed)?)
    according to (?:\w+ ){{0,3}}(?:{_PARTISANS})|according to (?:an?|one|two) (?:former|anonymous|unnamed|viral)
    charged (?:\S+ ){{0,5}}with|awaiting (?:a )?(?:trial|hearing)|indicted
    purport(?:s|ing) to|unconfirmed|unverified|unproven
"""
_ENDS_SCOPE = re.compile(
    r";|\b(?:but|although|though|while|whereas|which|after|because|having)\b|, (?:up|down|from|compared|against|and)\b"
)
_AHEAD = any_word(r"targets?|plan(?:ned)?|budget(?:ed)?|expected|proposed|\d{4} ?[FP]")
_MIXED = any_word("actuals?|and|outturn|results?")
ATTRIBUTED = any_word(_SPEAKER + r"advertis\w+|swears?|tout\w*|boasts?")


@dataclass(frozen=True)
class Modality:
    """Words that take something off the record, and those with which a statement may do the same."""

    reason: Reason
    cue: re.Pattern[str]
    kept_by: re.Pattern[str]


_FORECAST = Modality(Reason.FORECAST_AS_FACT, any_word(_FORECASTS), any_word(_FUTURE + "may|might|could|likely|should"))
_WILL = Modality(Reason.FORECAST_AS_FACT, any_word("will|should"), _FORECAST.kept_by)
_WOULD = Modality(Reason.FORECAST_AS_FACT, any_word("would"), any_word(_FUTURE + _DOUBT))
_CONDITIONAL = any_word(r"if|unless|provided|propos\w+|bill|draft|plans?|once approved")
_CERTAIN = any_word("will")
_CONDITION = any_word(r"(?<!even )(?<!as )if(?! (?:any|not|so|ever|you|needed|necessary)\b)|unless|provided that")
_KEEPS_CONDITION = any_word(_DOUBT + r"unless|provided|subject to|assuming|depend\w*|when|once|without|trends?|with")
_HEDGE = Modality(
    Reason.HEDGE_DROPPED,
    any_word(
        r"(?-i:may)(?! not exceed)|might|could(?! not)|possibly|probably|perhaps"
        r"|(?:is|are|was|were) (?:likely|thought|believed) to"
    ),
    any_word(_DOUBT + "expect\\w*|predict\\w*|forecast\\w*|project\\w*|consider\\w+|allow\\w*|permit\\w*|able|up to"),
)
_BELIEF = Modality(
    Reason.HEDGE_DROPPED,
    any_word("(?:believes?|thinks?|reckons?|estimates?) that"),
    any_word(_DOUBT + _SPEAKER + "about|around|roughly|approximately|nearly|almost|reckon\\w*|puts"),
)
_ALLEGED = Modality(Reason.SPEAKER_DROPPED, any_word(_ALLEGATIONS), ATTRIBUTED)
_NOT_BEFORE_A_PAST = ("is", "are", "be", "the", "a", "an", "to", "and")


@lru_cache(maxsize=16_384)
def _scopes(sentence: ParsedSentence, standing: Modality) -> tuple[Span, ...]:
    """A cue reaches to the end of its clause; one that closes a sentence ("…, critics say") covers all of it."""
    spans = []
    for cue in standing.cue.finditer(sentence.text):
        if cue.start() and cue[0][0].isupper():
            continue
        stop = _ENDS_SCOPE.search(sentence.text, cue.end())
        end = stop.start() if stop else len(sentence.text)
        start = sentence.clause_at(cue.start())[0]
        closing = start > 0 and standing is _ALLEGED and len(sentence.between(cue.end(), end)) < 2
        spans.append((0 if closing else cue.start(), end))
    return tuple(spans)


def _rests_on(case: StatementWithQuotes, standing: Modality) -> bool:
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
    for period in case.stated.periods:
        dates = [(s, other) for s in prose for other in s.periods if other.within(period) or period.within(other)]
        if dates and all(s in case.closest and _within(other.start, _scopes(s, standing)) for s, other in dates):
            return True
    fewest = 2 if figures else 1
    for sentence, span in marked:
        denies = NEGATION.search(case.stated.text) and not NEGATION.search(sentence.text, *span)
        if denies and standing in (_ALLEGED, _BELIEF):
            continue
        gist = distinctive_terms(terms_in(sentence.between(*span)[1:]))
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


def _in_a_table(case: StatementWithQuotes, standing: Modality) -> bool:
    """Whether every cell that has a stated figure stands in a row or column of forecasts or allegations."""
    if standing is _ALLEGED and all(_only(p, standing) for p in case.passages if p.sentences[0] in case.closest):
        return any(passage.row for passage in case.passages)
    for stated in stated_figures(case.stated):
        cells = [
            f"{passage.row.caption if _only(passage, standing) else ''} {match.text}"
            for passage in case.passages
            if passage.row
            for match in figures_of(passage)[0]
            if supports(stated, match)
        ]
        if cells and all(
            standing.cue.search(cell) or (standing is _FORECAST and _AHEAD.search(cell)) for cell in cells
        ):
            return True
    return False


def _only(passage: ParsedQuote, standing: Modality) -> bool:
    caption = passage.row.caption if passage.row else ""
    return bool(standing.cue.search(caption)) and len(caption) < 160 and not _MIXED.search(passage.quote.context.table)


def _is_in_the_past(stated: ParsedSentence) -> bool:
    return any(
        word.plain in ("was", "were", "had", "has", "have", "did")
        or (is_past(word.written) and before.plain not in _NOT_BEFORE_A_PAST and not before.plain.endswith("ly"))
        for before, word in pairwise(stated.words)
    )


def _only_on_condition(case: StatementWithQuotes) -> bool:
    """ "It will close if the loan is refused" does not say that it will close."""
    return bool(case.closest) and all(_CERTAIN.search(s.text) and _CONDITION.search(s.text) for s in case.closest)


def modality_faults(case: StatementWithQuotes) -> Iterator[Reason]:
    """ "It lied and now faces a lawsuit" asserts the lie, so each part must keep the standing for itself."""
    closes_with_speaker = ATTRIBUTED.search(case.stated.text.rpartition(", ")[2]) and ", " in case.stated.text
    parts = [] if closes_with_speaker else parts_of(case.stated.text)
    for each in (
        [StatementWithQuotes(parse_sentence(part), case.passages) for part in parts] if len(parts) > 1 else [case]
    ):
        yield from _faults(each)


def _faults(case: StatementWithQuotes) -> Iterator[Reason]:
    text = case.stated.text
    for standing in (_FORECAST, _HEDGE, _BELIEF, _ALLEGED):
        if not standing.kept_by.search(text) and (_rests_on(case, standing) or _in_a_table(case, standing)):
            yield standing.reason
    # "The app will ask for a key" describes the present, so "will" is a forecast only beside a past tense.
    if _is_in_the_past(case.stated) and not _WILL.kept_by.search(text) and _rests_on(case, _WILL):
        yield _WILL.reason
    if _CERTAIN.search(text) and not _KEEPS_CONDITION.search(text) and _only_on_condition(case):
        yield Reason.HEDGE_DROPPED
    conditional = any(_CONDITIONAL.search(sentence.text) for sentence in case.closest)
    if conditional and not _WOULD.kept_by.search(text) and _rests_on(case, _WOULD):
        yield _WOULD.reason

"""The other name or date that a statement may have been meant to have."""

import calendar
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from citeproof_contracts.claims import Replacement
from citeproof_contracts.evidence import Finding, Quote
from citeproof_judgement.agreement.names import NameIndex, may_be_no_name
from citeproof_judgement.agreement.opposition import happens_once
from citeproof_judgement.agreement.parsed_sentence import Name, ParsedSentence, parse_sentence, terms_in
from citeproof_judgement.agreement.passages import parse_quote, statement_with_quotes
from citeproof_judgement.facts.assertions import assertions_of
from citeproof_judgement.facts.corrections import with_replacements
from citeproof_judgement.facts.setting import entity_terms
from citeproof_judgement.facts.statements import Statement
from citeproof_judgement.judge.premises import premise_of
from citeproof_text.quantities import Period, periods_in, same_number
from citeproof_text.quantities.periods import MONTHS
from citeproof_text.terms import share_in
from citeproof_text.verbs import first_verb, is_verb

_MAX_QUOTES = 3
_MAX_NAMES = 3
# The share of the corrected statement's words that its quote must have.
_MIN_SHARED_WORDS = 0.45
_MIN_SHARED_BY_ONE_EVENT = 3
_MONTH = re.compile(rf"\b(?:{'|'.join(MONTHS)})\b", re.IGNORECASE)
_DEFINITE = re.compile(r"(?:its|his|her|their|(?:[a-z]{2,5} )?in \d{4}\W*$)")
_ONE_OF_MANY = re.compile(r"\b(?:includ\w+|such as|among|one of)\b")


@dataclass(frozen=True)
class Substitution:
    """A change after which the quote may support the statement.

    `is_exclusive` says that the two cannot both be true, so that support for the one contradicts the other.
    """

    quote: Quote
    replacement: Replacement
    corrected: str
    is_exclusive: bool

    @property
    def has_same_figure(self) -> bool:
        """Whether the quote has an amount of the statement, which shows that both tell of one event."""
        stated, quoted = (parse_sentence(text).quantities for text in (self.corrected, self.quote.quote))
        return any(one.unit and same_number(one, other) for one in stated for other in quoted)


def substitutions_for(statement: Statement, findings: Sequence[Quote | Finding]) -> list[Substitution]:
    """Return the changes of one name or one date that bring the statement nearer to one of the first few quotes."""
    found = (
        Substitution(quote, change, with_replacements(statement.text, [change]), is_exclusive)
        for quote in findings[:_MAX_QUOTES]
        for change, is_exclusive in (*_other_dates(statement, quote), *_other_names(statement, quote))
    )
    return [
        each
        for each in found
        if share_in(premise_of(each.corrected, [each.quote]), each.corrected) >= _MIN_SHARED_WORDS
    ]


def lacks_known_name(statement: Statement, evidence: Sequence[Quote], findings: Sequence[Quote]) -> bool:
    """Return whether a name of the statement is not in or just before its evidence, but other quotes have it."""
    stated = parse_sentence(statement.text)
    near = NameIndex(
        [
            each
            for quote in map(parse_quote, evidence)
            for each in (*quote.sentences, *quote.headings, *quote.before[-1:])
        ]
    )
    missing = [name for name in stated.names if not (near.knows(name) or may_be_no_name(stated, name))]
    entity = {term for quote in evidence for term in entity_terms(quote.context.profile)}
    others = NameIndex([parse_sentence(quote.quote) for quote in findings] if missing else [])
    return any(others.knows(name) and name[0].term not in entity for name in missing)


def _other_dates(statement: Statement, quote: Quote) -> Iterator[tuple[Replacement, bool]]:
    stated, quoted = periods_in(statement.text), periods_in(quote.quote, quote.context.profile.day_first)
    missing = [period for period in stated if all(period.clashes(other) for other in quoted)]
    for period in missing if len(missing) == 1 else ():
        written = statement.text[period.start : period.end]
        for other in quoted:
            is_new = all(other.clashes(each) for each in stated)
            if is_new and (right := _respelled(written, period, other)) != written:
                is_exclusive = _is_one_event(statement, quote, has_day=bool(period.day and other.day))
                yield Replacement(written=written, replacement=right, start=period.start), is_exclusive


def _is_one_event(statement: Statement, quote: Quote, *, has_day: bool) -> bool:
    """A day belongs to one event, and so does a year in "received its charter in 1650".

    Otherwise a date is only another period, with figures and events of its own.
    """
    if any(not each.figure.quantity.ordinal for each in assertions_of(statement)):
        return False
    words = statement.text.split()
    verb = first_verb(words)
    is_definite = verb is not None and _DEFINITE.match(" ".join(words[verb + 1 :]))
    case = statement_with_quotes(statement.text, [quote])
    is_detailed = len(case.stated.terms & case.quoted_terms - case.stated.name_terms) > _MIN_SHARED_BY_ONE_EVENT
    return has_day or bool(is_definite) or is_detailed or happens_once(case)


def _respelled(written: str, stated: Period, right: Period) -> str:
    """Change the day, the month's name and the year, and keep the writer's order and punctuation."""
    if stated.day and right.day and _MONTH.search(written):
        suffix = "th" if right.day in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(right.day % 10, "th")
        day = re.compile(rf"\b0?{stated.day}(st|nd|rd|th)?\b")
        written = day.sub(lambda found: f"{right.day}{suffix * bool(found[1])}", written)
    if stated.month and right.month and stated.month != right.month:
        written = _MONTH.sub(calendar.month_name[right.month], written)
    return written.replace(str(stated.year), str(right.year)) if stated.year and right.year else written


def _other_names(statement: Statement, quote: Quote) -> Iterator[tuple[Replacement, bool]]:
    stated, quoted = parse_sentence(statement.text), parse_sentence(quote.quote)
    parsed, entity = parse_quote(quote), entity_terms(quote.context.profile)
    known, said = NameIndex((*parsed.sentences, *parsed.headings)), NameIndex([stated])
    missing = [name for name in stated.names if not known.knows(name) and name[0].term not in entity]
    if len(missing) != 1 or (start := statement.text.find(written := _written(stated, missing[0]))) < 0:
        return
    # Whose figure it is belongs to its scope, and another scope contradicts nothing.
    is_subject = not any(is_verb(word.written) for word in stated.between(0, missing[0][0].start))
    is_scope = bool(assertions_of(statement)) and is_subject
    is_agent = statement.text.startswith("The ") and statement.text.endswith("ed by ", 0, start)
    is_exclusive = (is_agent or _tell_of_one_event(stated, quote)) and not (
        is_scope or _ONE_OF_MANY.search(quote.quote)
    )
    for name in [name for name in quoted.names if not said.knows(name)][:_MAX_NAMES]:
        yield Replacement(written=written, replacement=_written(quoted, name), start=start), is_exclusive


def _written(sentence: ParsedSentence, name: Name) -> str:
    return re.sub(r"['’]s$", "", sentence.text[name[0].start : name[-1].end])


def _tell_of_one_event(stated: ParsedSentence, quote: Quote) -> bool:
    """Return whether the two share enough to be of one event, unlike "sails to Dunby" and "sails to Ormsk".

    The subject's name does not count, and a figure or a date counts double.
    """
    parsed, quoted = parse_quote(quote), parse_sentence(quote.quote)
    known = quoted.terms.union(*(heading.terms for heading in parsed.headings))
    words = (stated.terms & known) - terms_in(word for name in stated.names[:1] if name[0].start < 5 for word in name)
    has_figure = any(same_number(one, other) for one in stated.quantities for other in quoted.quantities)
    has_date = any(other.within(one) for one in stated.periods for other in quoted.periods)
    return len(words) + 2 * (has_figure + has_date) >= _MIN_SHARED_BY_ONE_EVENT

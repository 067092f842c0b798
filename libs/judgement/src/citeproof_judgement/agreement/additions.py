"""Superlatives, sweeping words and clauses are the source's own."""

import re
from collections.abc import Iterator

from citeproof_judgement.agreement.mentions import distinctive_terms
from citeproof_judgement.agreement.parsed_sentence import ParsedSentence, any_word, terms_in
from citeproof_judgement.agreement.passages import StatementWithQuotes
from citeproof_judgement.reasons import Reason
from citeproof_text.vocabulary import is_dictionary_word

# A superlative is borne out by any word of its line.
_SUPERLATIVES = r"""
    largest|biggest|greatest|highest|heaviest|best|most|record|all-time|top|leading|peak|maximum|main
    tallest|longest|highest|record
    smallest|lowest|least|fewest|record|all-time|minimum|shortest|tiniest|cheapest
    first|earliest|oldest|debut\w*|inaugural|maiden|pioneer\w*|1st|original\w*|never before|unprecedented
    only|sole\w*|unique\w*|alone|exclusive\w*|single|no other|just|lone
    best|finest|greatest|top|leading|strongest|record|most
    worst|deadliest|weakest|record|most
    fastest|quickest|record|most
    hottest|warmest|highest|record
    newest|latest|most recent
"""
_CLASSES = [any_word(line) for line in _SUPERLATIVES.strip().splitlines()]
_SUPERLATIVE = re.compile(
    r"\b(?<!at )(?:(?P<graded>[a-z]{3,}est|best|worst)|(?:(?<=the )|(?<=['’]s )|(?<=its ))(?:most|least|only|sole"
    r"|first(?![ -](?:half|quarter|\w+ (?:months|years|days|weeks))))"
    r"|(?:(?<=\ba )|(?<=new )|(?<=\bat )|(?<=\bto ))record(?! (?:of|label|deal|company|the|an?|its|their)\b)"
    r"|record(?=[ -](?:high|low|breaking))"
    r"|all-time|unprecedented|(?<=['’]s )leading|first(?=[ -]ever))\b"
    r"|\b(?P<peerless>than ever|than any|(?:br(?:oke|oken|eaks?|eaking)|smashed) (?:\w+ ){0,2}records?"
    r"|never before|[Nn]o other"
    r"|(?:market|world|industry)[ -]lead(?:er|ing)|unmatched|unrivall?ed|unparalleled|number one)\b"
)
_NOT_GRADED = re.compile(
    r"(?:inter|for|harv|prot|requ|sugg|inv|cont|hon|mod|arr|dig|manif|conqu|ch|gu|qu|pri|earn|temp|att|det|inf|ing|cr"
    r"|wr|cong|beq|unr|lat)est"
    r"|\w*(?:west|test|forest|interest"
    r"|vest)(?<!lowest)(?<!newest)(?<!fewest)(?<!slowest)(?<!greatest)(?<!fastest)(?<!hottest)(?<!shortest)(?<!wettest)(?<!lightest)"
)
_RANKED_LOWER = re.compile(
    r"\b(?:one of|among|amongst|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|\d+(?:nd|rd"
    r"|th))[ -](?:[\w'’]+ ){0,3}$",
    re.IGNORECASE,
)
# The best since 2015 is not the best ever.
_SINCE = re.compile(r"(?:est|worst)\b[^,;.]{0,40}\b(?:since|(?:in|for) \w+ (?:years|months|decades?))\b")
_EVER = re.compile(r"^(?!.*\bsince\b).*\b(?:ever|history|all-time|on record)\b")
_ASIDE = any_word(
    "for example|for instance|such as|in (?:other words|summary|short|general|addition|conclusion|fact|total)"
)
_SWEEPS = (
    any_word(r"some(?! \W?\d)|a few|several|a minority|a handful|sometimes|occasionally|rarely|partly|partially"),
    any_word("(?<!the )most|a majority|the majority|usually|mostly|(?:nearly|almost) (?:all|every)"),
    any_word("(?<!not )(?<!nearly )(?<!almost )(?<!at )(?:all|every|always|entirely|completely)"),
)
_COPIED = 0.8
# Beyond this a sentence is a list, whose items are often put in other words.
_MOST_CLAUSES = 4


def superlative_faults(case: StatementWithQuotes) -> Iterator[Reason]:
    stated = case.stated
    for found in _SUPERLATIVE.finditer(stated.text):
        word = found[0]
        if found["graded"] and (_NOT_GRADED.fullmatch(word) or not is_dictionary_word(word)):
            continue
        alike = [pattern for pattern in _CLASSES if pattern.fullmatch(word)] or [
            any_word(f"{re.escape(word)}|most|record")
        ]
        if word in ("most", "record") or found["peerless"]:
            alike.append(_SUPERLATIVE)
        sentences = (*case.quoted, *(heading for passage in case.passages for heading in passage.headings))
        sentences = tuple(s for s in sentences if not (_SINCE.search(s.text) and _EVER.search(stated.text)))
        ranks = [
            _is_ranked_lower(s, other) for s in sentences for pattern in alike for other in pattern.finditer(s.text)
        ]
        if not ranks or (all(ranks) and not _is_ranked_lower(stated, found)):
            yield Reason.SUPERLATIVE_NOT_IN_QUOTE


def _is_ranked_lower(sentence: ParsedSentence, superlative: re.Match[str]) -> bool:
    return bool(_RANKED_LOWER.search(sentence.text[max(0, superlative.start() - 50) : superlative.start()]))


def sweep_faults(case: StatementWithQuotes) -> Iterator[Reason]:
    """What holds for some does not hold for most, nor what holds for most for all."""
    quoted = [sweep for sentence in case.closest for sweep in _sweeps(sentence)]
    for rank, about in _sweeps(case.stated):
        ranks = [other for other, theirs in quoted if about & theirs]
        if ranks and max(ranks) < rank:
            yield Reason.BOUND_DROPPED


def _sweeps(sentence: ParsedSentence) -> Iterator[tuple[int, frozenset[str]]]:
    for rank, pattern in enumerate(_SWEEPS):
        for found in pattern.finditer(sentence.text):
            following = [word for word in sentence.between(found.end(), found.end() + 30) if word.term]
            yield rank, terms_in(following[:1])


def clause_shares(case: StatementWithQuotes) -> list[tuple[int, float]]:
    """For each clause of the statement, how many terms it has and the share of them that the sources know."""
    stated = case.stated
    clauses = [span for span in stated.clauses if not _ASIDE.search(stated.text, *span)]
    wanted = [distinctive_terms(terms_in(stated.between(*span))) for span in clauses]
    anchored = [any(start <= q.start < end for q in stated.quantities) for start, end in clauses]
    return [
        (len(terms), (len(terms & case.known_terms) + figure) / (len(terms) + figure))
        for terms, figure in zip(wanted, anchored, strict=True)
        if terms
    ]


def clause_faults(case: StatementWithQuotes) -> Iterator[Reason]:
    """A statement in other words throughout is the judge's business; one that copies and then adds is not."""
    shares = clause_shares(case)
    others = [(size, share) for size, share in shares if share]
    copied = sum(size * share for size, share in others) >= max(3, _COPIED * sum(size for size, _ in others))
    if copied and len(shares) <= _MOST_CLAUSES and any(size >= 2 and share == 0 for size, share in shares[1:]):
        yield Reason.CLAUSE_NOT_IN_QUOTE

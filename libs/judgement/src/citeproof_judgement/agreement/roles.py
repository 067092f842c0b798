"""The parties are the right way round."""

import re
from collections.abc import Iterator
from itertools import pairwise

from citeproof_judgement.agreement.figures import figures_of, stated_figures, supports
from citeproof_judgement.agreement.parsed_sentence import Name, ParsedSentence, any_word, parse_sentence, terms_in
from citeproof_judgement.agreement.passages import ParsedQuote, StatementWithQuotes
from citeproof_judgement.reasons import Reason
from citeproof_text.tables import Row
from citeproof_text.vocabulary import term_set

_TURNED = re.compile(
    r"\b(?:by|(?<!over )from|(?:subsidiary|unit|division) of|belongs to|los(?:t|es) (?:\S+ )?to) (?:the |its |rival )*$"
)
_JOINS = re.compile(r"[,;:()]|\b(?:and|or|with|while|but|in|at|of the)\b\W*(?:the )?$")
_ACTS = term_set("""
    buy sell pay sue beat bid supply lend borrow fine own accuse replace succeed overtake outperform outsell hire invade
    attack owe license send export import ship fund finance invest acquire control audit approve dismiss appoint
    criticise investigate sanction inspect compensate refund win lose outbid charge order award donate absorb deliver
""")
# Other ways to word an act. Where the doer comes second, "from" or "lost to" turns the pair round.
_PHRASES = tuple(
    (any_word(phrases), term_set(act))
    for act, phrases in {
        "sue": "to court|legal action|(?:case|suit|claim) against",
        "buy": r"(?:t(?:ake|akes|aken|ook)|taking) over(?! from)|snapped up|absorb\w*",
        "replace": "took over from|succeed(?:s|ed)",
        "own": "subsidiary of|unit of|division of|parent (?:company )?of|belongs to",
        "lend": r"borrow\w*",
        "beat": r"los(?:t|es) (?:\S+ )?to|won against",
        "send": r"(?:import|export|ship|deliver)(?:s|ed|ped)?",
        "pay": r"compensat\w+|award\w*|refund\w*|reimburs\w+",
        "supply": r"sourc(?:es|ed)|provid(?:es|ed)",
    }.items()
)
_RECEIVING = re.compile(
    r"\b(?:to|importer|buyer|borrower|recipient|destination|defendant|target|payee|loser)\b", re.IGNORECASE
)
_GIVING = re.compile(
    r"\b(?:from|exporter|seller|lender|donor|origin|sender|plaintiff|claimant|acquirer|payer|winner)\b", re.IGNORECASE
)
_PAYS = term_set("pay buy")
# Whatever the verbs, "lets space to" and "rents space from" go opposite ways. Payment goes against the goods.
_FLOW = "#flow"
_FLOWS = re.compile(r" (?:to|from) (?:the )?$")
_RECIPROCAL = term_set("pay owe lose belong")
_LONGEST_LINK = 90


def _acts(sentence: ParsedSentence) -> Iterator[tuple[Name, frozenset[str], Name]]:
    """Who does what to whom, for each two names with a verb between them."""
    for one, other in pairwise(sentence.names):
        start, end = one[-1].end, other[0].start
        link = sentence.text[start:end]
        acts = terms_in(sentence.between(start, end))
        acts = acts.union(*(act for phrase, act in _PHRASES if phrase.search(sentence.text, start, other[-1].end + 12)))
        if acts and acts.isdisjoint(_RECIPROCAL) and _FLOWS.search(link):
            acts |= {_FLOW}
        if (
            acts
            and len(link) < _LONGEST_LINK
            and ", " not in link
            and (link.endswith("stake in ") or not _JOINS.search(link[-12:]))
        ):
            yield (other, acts, one) if _TURNED.search(link) else (one, acts, other)
    yield from _unnamed_acts(sentence)


def _unnamed_acts(sentence: ParsedSentence) -> Iterator[tuple[Name, frozenset[str], Name]]:
    """As in "the landlord sued the tenant"."""
    words = [word for word in sentence.words if word.term]
    for one, verb, other in zip(words, words[1:], words[2:], strict=False):
        link = sentence.text[verb.end : other.start]
        if verb.term in _ACTS and (link == " the " or link.startswith(" by ")) and other.written.islower():
            acts = frozenset([verb.term])
            yield ((other,), acts, (one,)) if _TURNED.search(link) else ((one,), acts, (other,))


def _same(one: Name, other: Name) -> bool:
    mine, theirs = terms_in(one), terms_in(other)
    return mine <= theirs or theirs <= mine


def role_faults(case: StatementWithQuotes) -> Iterator[Reason]:
    quoted = [act for passage in case.passages if not passage.row for s in passage.sentences for act in _acts(s)]
    for doer, acts, done_to in _acts(case.stated):
        if _same(doer, done_to):
            continue
        same_act = [
            (one, other) for one, theirs, other in quoted if acts & theirs & (_ACTS | {_FLOW}) or acts == theirs
        ]
        # Money goes the other way from the goods in a table of sales.
        rows = [passage.row for passage in case.passages if passage.row and acts.isdisjoint(_PAYS)]
        same_act += [pair for row in rows if (pair := _parties(row))]
        turned = any(_same(doer, other) and _same(done_to, one) for one, other in same_act)
        if turned and not _also_straight(case, doer, done_to, same_act):
            yield Reason.ROLES_SWAPPED


def _also_straight(case: StatementWithQuotes, doer: Name, done_to: Name, pairs: list[tuple[Name, Name]]) -> bool:
    """Of a table that has both ways, the row with the stated figure counts."""
    rows = [p.row for p in case.passages if p.row and _has_a_stated_figure(case, p)]
    chosen = [pair for row in rows if (pair := _parties(row))] or pairs
    return any(_same(doer, one) and _same(done_to, other) for one, other in chosen)


def _has_a_stated_figure(case: StatementWithQuotes, passage: ParsedQuote) -> bool:
    return any(supports(stated, cell) for stated in stated_figures(case.stated) for cell in figures_of(passage)[0])


def _parties(row: Row) -> tuple[Name, Name] | None:
    giver, taker = (
        next((parse_sentence(cell.text).words for cell in row.cells if side.search(cell.column)), ())
        for side in (_GIVING, _RECEIVING)
    )
    return (giver, taker) if giver and taker else None

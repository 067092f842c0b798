"""Which passages the judge reads, and how they are put to it."""

from citeproof_contracts.evidence import Finding
from citeproof_judgement.judge.citations import cited
from citeproof_judgement.judge.premises import premise_of
from citeproof_judgement.judge.selection import select_passages
from tests.judgement.traps import quotes_of


def findings_of(quotes, *relevances):
    scored = zip(quotes, relevances, strict=True)
    return [Finding(**dict(quote), ref="", question_ref="", relevance=relevance) for quote, relevance in scored]


def test_a_title_is_read_once_and_each_heading_before_its_own_quotes():
    text = "# Mills\n\nOrm grinds rye.\n\nIt is old.\n\n# Shops\n\nDunby sells bread."
    premise = premise_of("Orm grinds rye.", quotes_of(text, title="County trades"))
    assert [premise.count(words) for words in ("County trades", "Mills", "Shops")] == [1, 1, 1]
    assert premise.index("It is old") < premise.index("Shops") < premise.index("Dunby")


def test_a_long_title_is_read_to_its_end():
    title = f"Depleting the cells {'of adult and sedentary mice, ' * 4}impairs healing without affecting frailty"
    assert title in premise_of("The cells cause frailty.", quotes_of("We tested this.", title=title))


def test_a_quote_with_no_word_of_the_sentence_is_cited_only_if_all_can_be():
    short = ("The mill grinds rye.", "The mill is old.", "Comments are closed.")
    long = (*short, *(f"Barge {number} passes {'the weir and ' * 20}the lock." for number in range(5)))
    assert len(cited("The mill grinds rye.", findings_of(quotes_of(*short), 3, 2, 1))) == 3
    assert len(cited("The mill grinds rye.", findings_of(quotes_of(*long), *range(8, 0, -1)))) == 2


def test_the_best_passage_is_read_at_a_lower_relevance_than_the_others():
    findings = findings_of(quotes_of("No evidence of more tumours was found.", "The trial ran in Dunby."), -4, -5)
    (passage,) = select_passages("There was no sign of extra cancers.", findings, 5)
    assert passage.quotes == (findings[0],)

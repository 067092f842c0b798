"""Whether a passage of one source supports a claim, contradicts it, or does neither."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from citeproof_contracts.evidence import Finding, Label, Quote, Stance
from citeproof_judgement.agreement import conflicts, disagreement, disagreements, features, why_cannot_contradict
from citeproof_judgement.answers.context import title_and_heading
from citeproof_judgement.judge import thresholds
from citeproof_judgement.judge.calibration import Probe, Readings, Signals, label_by, log_odds, odds_that
from citeproof_judgement.judge.figure_alignment import with_aligned_figures
from citeproof_judgement.judge.parts import subject_of
from citeproof_judgement.judge.premises import covering, phrasing_in, premise_of, share_in, terms_of_art_in
from citeproof_judgement.reasons import Reason
from citeproof_text import text_for_model
from citeproof_text.language import is_english
from citeproof_text.terms import terms_of

_OPPOSED = frozenset({Reason.POLARITY_DIFFERS, Reason.DIRECTION_DIFFERS})
_BY_CODE = Label(stance=Stance.CONTRADICTS, judge="code", score=1)


@dataclass(frozen=True)
class FindingGroup:
    """Findings that stand near each other in one source, best first."""

    statement: str
    quotes: tuple[Finding, ...]
    behind_best: float

    @cached_property
    def premise(self) -> str:
        return premise_of(self.statement, self.quotes)

    @property
    def in_english(self) -> bool:
        return is_english(self.statement) and is_english(self.premise)

    @cached_property
    def conflicting(self) -> list[Finding]:
        """The quotes that give another figure for the same thing. Code reads those better than the model does."""
        found = [quote for quote in self.quotes if conflicts(self.statement, quote)]
        return found if found and all(disagreement(self.statement, [quote]) for quote in self.quotes) else []

    @cached_property
    def _hypothesis(self) -> str:
        return with_aligned_figures(self.statement, self.quotes)

    @cached_property
    def _alone(self) -> dict[Finding, Probe]:
        floor = self.quotes[0].relevance - thresholds.QUOTE_BEHIND_BEST
        return {
            quote: (premise_of(self.statement, [quote]), self._hypothesis)
            for quote in self.quotes
            if quote.relevance >= floor
        }

    @cached_property
    def _bearing(self) -> dict[Finding, float]:
        """How many of the statement's words each quote has, the subject's aside; 0 if it cannot speak against it."""
        subject = terms_of(subject_of(self.statement) or "")
        about = (f"{title_and_heading(quote)} {quote.context.before} {text_for_model(quote)}" for quote in self.quotes)
        if subject and subject.isdisjoint(terms_of(" ".join(about))):
            return dict.fromkeys(self.quotes, 0)
        shared = {quote: terms_of(self.statement) & terms_of(text_for_model(quote)) for quote in self.quotes}
        return {
            quote: 0 if _states(self.statement, quote) else len(terms - subject) + bool(terms & subject) / 2
            for quote, terms in shared.items()
        }

    @property
    def nli_pairs(self) -> list[Probe]:
        return [] if self.conflicting else [(self.premise, self._hypothesis)]

    def follow_up_pairs(self, readings: Readings) -> list[Probe]:
        """Each of the best quotes alone, to learn which of them takes the side, unless plainly none does."""
        in_prose = not any(quote.context.table for quote in self.quotes)
        if all(in_prose and readings[probe][1] > thresholds.PLAINLY_NEUTRAL for probe in self.nli_pairs):
            return []
        return list(self._alone.values())

    def signals(self, readings: Readings) -> Signals:
        whole = readings[self.nli_pairs[0]]
        by_quote = {quote: readings.get(probe, whole) for quote, probe in self._alone.items()}
        alone = by_quote.values()
        entailed, contradicted = log_odds(whole[0]), log_odds(whole[2])
        against = [reading[2] for quote, reading in by_quote.items() if self._bearing[quote]]
        by_one, against_by_one = log_odds(max(reading[0] for reading in alone)), log_odds(max(against, default=0))
        faults = disagreements(self.statement, self.best_quotes(Stance.SUPPORTS, readings))
        return {
            "entailed": max(entailed, by_one),
            "contradicted": max(contradicted, against_by_one) if against else against_by_one,
            "decided": max(entailed, contradicted),
            "leaning": entailed - contradicted,
            "leaning_of_quotes": by_one - log_odds(max(against or [reading[2] for reading in alone])),
            "opposed": float(not _OPPOSED.isdisjoint(faults)),
            **self.likeness,
        }

    @cached_property
    def likeness(self) -> Signals:
        """What is known before the judge has read it."""
        return {
            "relevance": self.quotes[0].relevance,
            "behind_best": self.behind_best,
            "covered": share_in(self.premise, self.statement),
            "terms_of_art": terms_of_art_in(self.premise, self.statement),
            "phrasing": phrasing_in(self.premise, self.statement),
        }

    def label(self, readings: Readings, judge: str, bar: thresholds.StanceThresholds = thresholds.TO_DECIDE) -> Label:
        if self.conflicting:
            return _BY_CODE
        signals = self.signals(readings)
        favours, takes_a_side = odds_that("favours", signals), odds_that("takes_a_side", signals)
        margins = {
            Stance.SUPPORTS: min(
                favours - thresholds.FAVOURS,
                signals["entailed"] - bar.least_entailed,
                max(takes_a_side - thresholds.ON_TOPIC, signals["entailed"] - thresholds.PLAINLY_ENTAILED),
            ),
            Stance.CONTRADICTS: min(
                bar.most_favourable - favours,
                takes_a_side - bar.takes_a_side,
                signals["contradicted"] - bar.least_contradicted,
            ),
        }
        return label_by(margins, judge)

    def second_look(self, label: Label, readings: Readings, other_side: Stance) -> Label:
        """The label once the claim is known to have evidence on one side only. A hosted model's label stands."""
        if label.stance is not Stance.NEUTRAL or not readings or label != self.label(readings, label.judge):
            return label
        again = self.label(readings, label.judge, thresholds.TO_DISPUTE)
        return again if again.stance is other_side else label

    def best_quotes(self, stance: Stance, readings: Readings) -> Sequence[Quote]:
        """The fewest quotes that show the passage's stance, and if possible ones that the rules accept."""
        side = 0 if stance is Stance.SUPPORTS else 2
        strength = {quote: readings[probe][side] for quote, probe in self._alone.items() if probe in readings}
        ranked = sorted(self.quotes, key=lambda quote: -strength.get(quote, 0))
        enough = [quote for quote in ranked if strength.get(quote, 0) > 0.5]
        if stance is Stance.CONTRADICTS:
            # The model finds a contradiction in any two different facts, and in the sentence that a pronoun brings.
            against = [quote for quote in enough if self._bearing[quote]] or ranked
            most = max(self._bearing[quote] for quote in against)
            against = self.conflicting or [quote for quote in against if self._bearing[quote] == most]
            return [quote for quote in against if not why_cannot_contradict(self.statement, quote)] or against
        choices = [*([quote] for quote in enough), covering(self.statement, ranked, first=1), ranked]
        return next((choice for choice in choices if not disagreement(self.statement, choice)), choices[0])


def passages_on(statement: str, findings: Sequence[Finding], most: int) -> list[FindingGroup]:
    """The passages that are worth the judge's time, best first. Copies of one text take up one place between them."""
    groups: list[list[Finding]] = []
    for finding in sorted(findings, key=lambda finding: -finding.relevance):
        near = next((group for group in groups if _near(group[0], finding)), None)
        if near is None:
            groups.append([finding])
        elif len(near) < thresholds.QUOTES_A_PASSAGE and not _is_spare_row(statement, finding, near):
            near.append(finding)
    passages = [FindingGroup(statement, tuple(group), groups[0][0].relevance - group[0].relevance) for group in groups]
    relevant = [passage for passage in passages if _relevant(passage)]
    texts = list(dict.fromkeys(passage.quotes[0].quote for passage in relevant))[:most]
    return [passage for passage in relevant if passage.quotes[0].quote in texts]


def spread_over(statement: str, passages: Sequence[FindingGroup]) -> list[Finding]:
    """Quotes of several passages that have the statement's words only between them, and break no rule together."""
    quotes = covering(statement, [q for passage in passages for q in passage.quotes], most=thresholds.QUOTES_A_PASSAGE)
    if any(set(quotes) <= set(passage.quotes) for passage in passages):
        return []
    enough = share_in(premise_of(statement, quotes), statement) >= thresholds.SHARED_WORDS_TOGETHER
    return quotes if quotes and enough and not disagreement(statement, quotes) else []


def _states(statement: str, quote: Quote) -> bool:
    """Whether the quote has the statement's figures, and most of its words, with no rule broken."""
    agreement = features(statement, [quote])
    return bool(agreement["figures_held"]) and agreement["plain_terms_known"] >= thresholds.SHARED_WORDS


def _is_spare_row(statement: str, finding: Finding, chosen: Sequence[Finding]) -> bool:
    """Another row of a table, which adds no word of the statement, only reads as another figure."""
    if not (finding.context.table and any(quote.context.table for quote in chosen)):
        return False
    return terms_of(statement) & terms_of(text_for_model(finding)) <= terms_of(" ".join(map(text_for_model, chosen)))


def _near(one: Quote, other: Quote) -> bool:
    return one.source_ref == other.source_ref and abs(one.start - other.start) <= thresholds.PASSAGE_REACH


def _relevant(passage: FindingGroup) -> bool:
    """The reranker knows little of tables and rare names, so a passage may also pass on its words."""
    ranks_well = passage.quotes[0].relevance >= thresholds.RELEVANT and passage.behind_best <= thresholds.BEHIND_BEST
    promising = odds_that("takes_a_side", {**passage.likeness, "decided": 0}) >= thresholds.WORTH_READING
    has_the_words = passage.likeness["covered"] >= thresholds.SHARED_WORDS
    return has_the_words or (ranks_well and (promising or bool(passage.conflicting)))

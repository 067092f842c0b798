"""Choose and order the quotes that a brief shows. This is the local writer."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from citeproof_contracts.claims import Claim, Support
from citeproof_contracts.evidence import Finding, Quote, Stance
from citeproof_judgement.answers.antecedents import MAX_ANTECEDENTS, antecedent_end
from citeproof_judgement.answers.thresholds import (
    ANSWER_CHARACTERS,
    ANSWER_SENTENCES,
    BEHIND_BEST_ANSWER,
    BEHIND_BEST_EVIDENCE,
    MIN_ANSWER_RELEVANCE,
)
from citeproof_text import text_for_display
from citeproof_text.terms import terms_of

_NEAR_REPEAT = 0.8
_NUMBER_OR_NEGATION = re.compile(r"\d+|\b(?:not?|never)\b|n['’]t")


class SectionLimits(NamedTuple):
    """A section's maximum size, and how far below the best finding a quote in it may score."""

    sentences: int
    characters: int
    behind_best: float


ANSWER_LIMITS = SectionLimits(ANSWER_SENTENCES, ANSWER_CHARACTERS, BEHIND_BEST_ANSWER)


def evidence_limits(sentences: int) -> SectionLimits:
    return SectionLimits(sentences, sentences * ANSWER_CHARACTERS, BEHIND_BEST_EVIDENCE)


def has_answer(findings: Iterable[Finding]) -> bool:
    """Return whether any finding is relevant enough to count as an answer."""
    return any(finding.relevance >= MIN_ANSWER_RELEVANCE for finding in findings)


def is_repeat(one: Quote, other: Quote) -> bool:
    """Return whether `one` tells a reader nothing that `other` does not."""
    texts = [text_for_display(one), text_for_display(other)]
    if set(_NUMBER_OR_NEGATION.findall(texts[0])) - set(_NUMBER_OR_NEGATION.findall(texts[1])):
        return False
    new, known = map(terms_of, texts)
    return len(new & known) >= _NEAR_REPEAT * len(new | known)


@dataclass(frozen=True)
class QuoteSelector:
    """Selects quotes for one question. `findings` are best first, and `claims` has each one's claim under its ref."""

    findings: Sequence[Finding]
    claims: Mapping[str, Claim]

    @property
    def supported(self) -> list[Finding]:
        return [finding for finding in self.findings if self._is_supported(finding)]

    def select(self, limits: SectionLimits, after: Sequence[Quote] = ()) -> list[Finding]:
        """Return the best findings that fit, each after its antecedents.

        None repeats another, or a quote in `after`, which holds those already shown.
        """
        supported = self.supported
        if not has_answer(supported):
            return []
        chosen: list[Finding] = []
        for finding in supported:
            if finding.relevance < supported[0].relevance - limits.behind_best:
                break
            seen = [*after, *self._with_opposing_quotes(chosen)]
            if any(is_repeat(finding, other) for other in seen):
                continue
            group = self._with_antecedents(finding, seen)
            if self._fits([*chosen, *group], limits):
                chosen += group
            elif not chosen and not after:
                # The best quote is shown at any length.
                chosen = next((group[cut:] for cut in range(len(group)) if self._fits(group[cut:], limits)), [finding])
        return _in_reading_order(chosen)

    def _is_supported(self, finding: Finding) -> bool:
        return finding.ref in self.claims and self.claims[finding.ref].support is not Support.UNSUPPORTED

    def _with_antecedents(self, finding: Finding, seen: Sequence[Quote]) -> list[Finding]:
        group = [finding]
        while len(group) <= MAX_ANTECEDENTS and (end := antecedent_end(group[0])) is not None:
            antecedent = next(
                (each for each in self.findings if (each.source_ref, each.end) == (finding.source_ref, end)), None
            )
            if (
                not antecedent
                or not self._is_supported(antecedent)
                or any(_same_place(antecedent, other) for other in seen)
            ):
                break
            group.insert(0, antecedent)
        return group

    def _with_opposing_quotes(self, chosen: Sequence[Finding]) -> list[Quote]:
        """Add the contradicting quotes, which the guard prints right after the quote that they contradict."""
        evidence = (item for finding in chosen for item in self.claims[finding.ref].evidence)
        return [*chosen, *(item for item in evidence if item.stance is Stance.CONTRADICTS)]

    def _fits(self, chosen: Sequence[Finding], limits: SectionLimits) -> bool:
        quotes = self._with_opposing_quotes(chosen)
        return len(quotes) <= limits.sentences and len(" ".join(map(text_for_display, quotes))) <= limits.characters


def _same_place(one: Quote, other: Quote) -> bool:
    return (one.source_ref, one.start) == (other.source_ref, other.start)


def _in_reading_order(chosen: Sequence[Finding]) -> list[Finding]:
    """Sort findings best first, but keep each one after its antecedent."""
    runs: list[list[Finding]] = []
    for finding in sorted(chosen, key=lambda finding: (finding.source_ref, finding.start)):
        end = antecedent_end(finding)
        run = next(
            (run for run in runs if any((each.source_ref, each.end) == (finding.source_ref, end) for each in run)), None
        )
        if run:
            run.append(finding)
        else:
            runs.append([finding])
    runs.sort(key=lambda run: -max(finding.relevance for finding in run))
    return [finding for run in runs for finding in run]

"""Builds a brief's claims, each with the findings that contradict it, so that a writer cannot hide a disagreement."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from citeproof_contracts.claims import Claim
from citeproof_contracts.evidence import FACTS, Evidence, Finding, Quote
from citeproof_contracts.stages import Gathered
from citeproof_judgement.agreement import conflicts
from citeproof_judgement.facts.quotes import facts_in
from citeproof_judgement.facts.series import same_period
from citeproof_judgement.facts.verification import fact_faults
from citeproof_judgement.guard.sentence_checks import same_words
from citeproof_judgement.labels import CONTRADICTS_BY_CODE, SUPPORTS_BY_CODE, as_evidence
from citeproof_judgement.verdicts import build_claim
from citeproof_text import text_for_display
from citeproof_text.quantities import same_number

DERIVED = "computed"
"""The ref of the claim that states a computed answer."""


@dataclass(frozen=True)
class BriefClaims:
    """Builds claims from the findings of one question."""

    gathered: Gathered
    min_sources: int
    today: date

    @property
    def findings(self) -> Sequence[Finding]:
        return self.gathered.findings

    def quoted(self, finding: Finding) -> Claim:
        """Return a finding as a claim. The same words in another source support it too."""
        statement = text_for_display(finding)
        others = (each for each in self.findings if each.source_ref != finding.source_ref)
        copies = (each for each in others if same_words(text_for_display(each), statement))
        return self.written(finding.ref, statement, as_evidence([finding, *copies], SUPPORTS_BY_CODE))

    def derived(self, ref: str = DERIVED, statement: str | None = None) -> Claim | None:
        """Return the computed answer as a claim whose evidence is its operands' quotes, or None if none holds.

        `statement` words it another way.
        """
        if not (answer := self.gathered.answer) or not answer.derivations:
            return None
        operands = [(each.source_ref, each.start) for derivation in answer.derivations for each in derivation.operands]
        quotes = (
            f for f in self.findings if any(ref == f.source_ref and f.start <= at < f.end for ref, at in operands)
        )
        claim = build_claim(
            statement or answer.statement,
            as_evidence(quotes, SUPPORTS_BY_CODE.replace(judge=FACTS)),
            self.gathered.sources,
            ref=ref,
            min_sources=self.min_sources,
            today=self.today,
            question_ref=self.findings[0].question_ref,
            derivations=answer.derivations,
        )
        return None if any(fact_faults(claim.statement, claim.evidence, claim.derivations)) else claim

    def written(self, ref: str, statement: str, evidence: Sequence[Evidence], *, unjudged: bool = False) -> Claim:
        """Return the claim for a statement with its supporting evidence.

        A cited source cannot contradict it, since similar sentences in one source are about different things. Nor can
        the answer's other points, which were chosen for their different scopes, or another company's own report.
        """
        cited = {item.source_ref for item in evidence}
        points = self.gathered.answer.points if self.gathered.answer else ()
        others = (f for f in self.findings if evidence and f.source_ref not in cited and f.ref not in points)
        entities = {item.context.profile.entity for item in evidence}
        rivals = (each for each in others if each.context.profile.entity in ("", *entities) or "" in entities)
        differing = (each for each in rivals if any(_may_differ(item, each) for item in evidence))
        against = as_evidence((each for each in differing if conflicts(statement, each)), CONTRADICTS_BY_CODE)
        return build_claim(
            statement,
            [*evidence, *against],
            self.gathered.sources,
            ref=ref,
            min_sources=self.min_sources,
            today=self.today,
            unjudged=unjudged,
            question_ref=self.findings[0].question_ref,
        )


def _may_differ(quote: Quote, other: Quote) -> bool:
    """Return whether the other quote has another figure for a period of this one. A row has several periods.

    Between two sentences, that is left to the rules for sentences.
    """
    own, theirs = facts_in(quote), facts_in(other)
    if not (own and theirs and any(fact.in_table for fact in (*own, *theirs))):
        return True
    by_period = ([(fact, each) for each in theirs if same_period(fact, each)] for fact in own)
    return any(pairs and not any(same_number(a.quantity, b.quantity) for a, b in pairs) for pairs in by_period)

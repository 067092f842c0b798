"""Builds a brief's claims, each with the findings that contradict it, so that a writer cannot hide a disagreement."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from citeproof_contracts.claims import Claim
from citeproof_contracts.evidence import Evidence, Finding, Quote, Stance
from citeproof_contracts.stages import Gathered
from citeproof_judgement.agreement import conflicts
from citeproof_judgement.guard.sentence_checks import same_words
from citeproof_judgement.verdicts import build_claim
from citeproof_text import text_for_display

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
        return self.written(finding.ref, statement, _labelled_by_code([finding, *copies], Stance.SUPPORTS))

    def written(self, ref: str, statement: str, evidence: Sequence[Evidence], *, unjudged: bool = False) -> Claim:
        """Return the claim for a statement with its supporting evidence.

        A cited source cannot contradict it, since similar sentences in one source are about different things. Nor can
        the answer's other points, which were chosen for their different scopes.
        """
        cited = {item.source_ref for item in evidence}
        points = self.gathered.answer.points if self.gathered.answer else ()
        others = (f for f in self.findings if evidence and f.source_ref not in cited and f.ref not in points)
        against = _labelled_by_code((each for each in others if conflicts(statement, each)), Stance.CONTRADICTS)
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


def _labelled_by_code(quotes: Iterable[Quote], stance: Stance) -> list[Evidence]:
    return [Evidence(**dict(quote), stance=stance, judge="code", score=1) for quote in quotes]

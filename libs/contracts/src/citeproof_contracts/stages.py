"""What each stage stores for the next ones."""

from typing import ClassVar, Self

from pydantic import Field

from citeproof_contracts.answers import ProposedAnswer
from citeproof_contracts.claims import Claim, Confidence, Figure, Scope
from citeproof_contracts.evidence import Finding, Source
from citeproof_contracts.report import Body, Retrieved, Unchecked
from citeproof_contracts.runs import Stage
from citeproof_contracts.values import Value


class StageResult(Value):
    stage: ClassVar[Stage]


class Question(Value):
    """One thing to research: a question, or one part of a claim."""

    ref: str
    text: str
    queries: tuple[str, ...] = Field(default=(), description="Searches to make besides `text`, such as its opposite.")
    urls: tuple[str, ...] | None = Field(default=None, description="If given, the only pages read for it.")
    start: int | None = Field(default=None, description="For a part of a draft: the offsets of its sentence.")
    end: int | None = None
    scope: Scope = Scope()


class Plan(StageResult):
    stage = Stage.PLAN
    questions: tuple[Question, ...]
    unchecked: tuple[Unchecked, ...] = ()
    reused: tuple[Claim, ...] = Field(default=(), description="An earlier run's claims, each with its question's ref.")
    reused_sources: tuple[Source, ...] = ()

    @property
    def open_questions(self) -> tuple[Question, ...]:
        """The questions that have no reused claim, and so are to be researched and judged."""
        settled = {claim.ref for claim in self.reused}
        return tuple(question for question in self.questions if question.ref not in settled)


class ProposedClaim(Value):
    """A statement that a model or a rule drew from findings. Nothing is true of it until it is verified."""

    statement: str
    question_ref: str
    finding_refs: tuple[str, ...]
    figure: Figure | None = None
    ceiling: Confidence = Confidence.HIGH


class Gathered(StageResult):
    """For a whole run, or as a checkpoint for one question. A question's findings stand best first."""

    stage = Stage.GATHER
    findings: tuple[Finding, ...] = ()
    sources: tuple[Source, ...] = ()
    proposed: tuple[ProposedClaim, ...] = Field(default=(), description="Sentences that came with native citations.")
    answer: ProposedAnswer | None = None
    retrieved: tuple[Retrieved, ...] = ()
    retrieval: str | None = None
    unchecked: tuple[Unchecked, ...] = ()
    failed: tuple[str, ...] = Field(default=(), description="Refs of questions whose research is incomplete.")


class Extracted(StageResult):
    stage = Stage.EXTRACT
    claims: tuple[ProposedClaim, ...] = ()
    quoted: tuple[ProposedClaim, ...] = Field(default=(), description="Each is one finding, word for word.")
    unchecked: tuple[Unchecked, ...] = ()


class Ledger(StageResult):
    stage = Stage.VERIFY
    claims: tuple[Claim, ...] = ()
    sources: tuple[Source, ...] = ()
    unchecked: tuple[Unchecked, ...] = ()

    def with_reused(self, plan: Plan) -> Self:
        """Return the ledger with the plan's reused claims and their sources too."""
        sources = {source.ref: source for source in (*plan.reused_sources, *self.sources)}
        return self.replace(claims=(*self.claims, *plan.reused), sources=tuple(sources.values()))


class SynthesisResult(StageResult, Body):
    """The report's text, after the guard. `unchecked` covers this stage only; publish adds the earlier stages'."""

    stage = Stage.SYNTHESIZE

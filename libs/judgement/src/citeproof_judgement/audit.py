"""Audit a bundle by checking its signature and recomputing its hashes, quotes, verdicts and the guard's checks."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Literal, TypeVar

from pydantic import ValidationError

from citeproof_contracts import bundle
from citeproof_contracts.claims import Claim, Confidence, Flag, Verdict
from citeproof_contracts.errors import CiteproofError
from citeproof_contracts.kinds import parse_input
from citeproof_contracts.kinds.brief import BriefInput
from citeproof_contracts.kinds.check import CheckInput
from citeproof_contracts.kinds.ground import GroundInput
from citeproof_contracts.kinds.scope import Input
from citeproof_contracts.report import Author, Report, Sentence
from citeproof_contracts.runs import PUBLISHED, Status
from citeproof_contracts.values import Value
from citeproof_judgement import RULES_VERSION, signatures
from citeproof_judgement.drafts.markup import assertions_in
from citeproof_judgement.guard import report_faults
from citeproof_judgement.verdicts import compound_verdict, rebuild_claim
from citeproof_text import text_for_model

Files = Mapping[str, bytes]
_Model = TypeVar("_Model", bound=Value)
SignatureState = Literal["unsigned", "invalid", "valid", "trusted"]
_LEVELS = list(Confidence)


class Audit(Value):
    """The result of an audit. Only a `trusted` signature shows who made the bundle, as anyone can make a key."""

    faults: tuple[str, ...]
    signature: SignatureState | None = None
    key_id: str | None = None
    run_id: str | None = None
    report_sha256: str | None = None
    sentences: int = 0
    claims: int = 0
    quotes: int = 0
    documents: int = 0
    notes: tuple[str, ...] = ()


class _UnreadableFileError(Exception):
    pass


def audit(files: Files, trusted_keys: Collection[str] | None = None) -> Audit:
    """Check a bundle's files, given by name, and return the faults found. One of any `trusted_keys` must sign it."""
    try:
        manifest, report = _read(files, bundle.MANIFEST, bundle.Manifest), _read(files, bundle.REPORT, Report)
        signed = _check_signature(manifest, files, trusted_keys)
    except _UnreadableFileError as error:
        return Audit(faults=(str(error),))
    texts = {s.ref: files[path] for s in report.sources if (path := bundle.document_path(s.document_id)) in files}
    faults = [
        *signed.faults,
        *_hash_faults(manifest, report, files),
        *_listing_faults(report, files),
        *_quote_faults(report, texts),
    ]
    faults += report_faults(report) or _strict_faults(report)
    other_rules = f"the report was made with rules version {report.rules_version}, but this is version {RULES_VERSION}"
    quotes_only = (
        f"{len(report.sources) - len(texts)} of {len(report.sources)} sources have only quotes, not their full text"
    )
    notes = {other_rules: report.rules_version != RULES_VERSION, quotes_only: len(texts) < len(report.sources)}
    bare = sum(not claim.has_context for claim in report.claims)
    notes[f"claims that quote a removed document were counted again, but not read again: {bare}"] = bare > 0
    return signed.replace(
        faults=tuple(dict.fromkeys(faults)),
        run_id=report.run_id,
        report_sha256=bundle.digest(files[bundle.REPORT]),
        sentences=len(_sentences(report)),
        claims=len(report.claims),
        quotes=sum(len(claim.evidence) for claim in report.claims),
        documents=len(texts),
        notes=tuple(note for note, applies in notes.items() if applies),
    )


def _read(files: Files, name: str, model: type[_Model]) -> _Model:
    if name not in files:
        raise _UnreadableFileError(f"{name} is missing")
    try:
        return model.model_validate_json(files[name])
    except ValidationError as error:
        raise _UnreadableFileError(f"{name} cannot be read: {CiteproofError.invalid(error.errors()).message}") from None


def _check_signature(manifest: bundle.Manifest, files: Files, trusted_keys: Collection[str] | None) -> Audit:
    if manifest.bundle_version == bundle.UNSIGNED_VERSION and bundle.SIGNATURE not in files:
        refusal = "it is unsigned, so no key vouches for it; export its run again"
        return Audit(faults=() if trusted_keys is None else (refusal,), signature="unsigned")
    signature = _read(files, bundle.SIGNATURE, bundle.Signature)
    if not signatures.is_valid(signature, files[bundle.MANIFEST]):
        fault = "its signature does not match: the bundle was changed after it was signed"
        return Audit(faults=(fault,), signature="invalid")
    if trusted_keys and signature.public_key in trusted_keys:
        return Audit(faults=(), signature="trusted", key_id=signature.key_id)
    refusal = f"it is signed by the key {signature.key_id}, which is not one of those given"
    return Audit(faults=() if trusted_keys is None else (refusal,), signature="valid", key_id=signature.key_id)


def _hash_faults(manifest: bundle.Manifest, report: Report, files: Files) -> Iterator[str]:
    found = bundle.manifest_of(report, files)
    for name in sorted(found.sha256.keys() | manifest.sha256.keys()):
        if name not in found.sha256:
            yield f"{name} is missing"
        elif name not in manifest.sha256:
            yield f"{name} is not in the manifest"
        elif found.sha256[name] != manifest.sha256[name]:
            yield f"{name} does not match its hash in the manifest"
    if manifest.bundle_version not in (bundle.UNSIGNED_VERSION, bundle.BUNDLE_VERSION):
        yield f"the manifest's bundle_version is {manifest.bundle_version}, not {bundle.BUNDLE_VERSION}"
    for name in ("run_id", "rules_version"):
        if getattr(manifest, name) != getattr(found, name):
            yield f"the manifest's {name} is {getattr(manifest, name)}, not {getattr(found, name)}"
    known = {
        bundle.REPORT,
        bundle.QUOTES,
        bundle.LABELS,
        *(bundle.document_path(s.document_id) for s in report.sources),
    }
    yield from (f"{name} is not part of this report" for name in found.sha256 if name not in known)


def _listing_faults(report: Report, files: Files) -> Iterator[str]:
    for name, expected in bundle.listings(report).items():
        try:
            same = [*map(json.loads, files[name].splitlines())] == [*map(json.loads, expected.splitlines())]
        except (KeyError, ValueError, RecursionError):
            same = False
        if not same:
            yield f"{name} does not match {bundle.REPORT}"


def _quote_faults(report: Report, documents: Files) -> Iterator[str]:
    for source in report.sources:
        if source.ref in documents and bundle.digest(documents[source.ref]) != source.sha256:
            yield f"source {source.ref}: the document is not the one that the run read"
    texts = {ref: content.decode(errors="replace") for ref, content in documents.items()}
    for claim in report.claims:
        for item in (*claim.evidence, *claim.voided):
            before, after, text = item.context.before, item.context.after, texts.get(item.source_ref)
            if text is not None and text[item.start : item.end] != item.quote:
                yield f"claim {claim.ref}: a quote is not in source {item.source_ref} at {item.start}:{item.end}"
            elif text is not None and not (text.endswith(before, 0, item.start) and text.startswith(after, item.end)):
                yield f"claim {claim.ref}: a quote's context does not match source {item.source_ref}"


def _sentences(report: Report) -> list[Sentence]:
    return [sentence for section in report.sections for sentence in section.sentences]


def _strict_faults(report: Report) -> Iterator[str]:
    """Yield the faults that only an audit looks for.

    The guard lets a report say less than its evidence supports. An audit requires exactly what the evidence gives.
    """
    try:
        request = parse_input(report.kind, report.input)
    except CiteproofError as error:
        yield f"the request cannot be read: {error.message}"
        return
    if report.title != request.title:
        yield "the title does not match the request"
    if report.status not in PUBLISHED or (report.status is Status.PARTIAL) != any(n.fault for n in report.unchecked):
        yield f"the status {report.status} does not follow from what was not checked"
    if report.coverage.removed != len(report.removed):
        yield "the count of removed sentences does not match the list of them"
    answer = [section.sentences for section in report.sections if section.key == "answer"]
    if report.kind == BriefInput.kind and report.answered != any(answer):
        yield f"`answered` is {report.answered}, which does not follow from the answer"
    for claim in report.claims:
        yield from (f"claim {claim.ref}: {fault}" for fault in _claim_faults(claim, report))
    yield from _repetition_faults(report)
    verdict, faults = _VERDICTS.get(report.kind, _no_verdict)(report, request)
    yield from faults
    if report.verdict != verdict:
        yield f"the verdict is {report.verdict}, but the evidence gives {verdict}"


def _repetition_faults(report: Report) -> Iterator[str]:
    """Check that sentences written by code, which the guard trusts, match the claims, quotes and items they repeat."""
    claims, sentences = {claim.ref: claim for claim in report.claims}, _sentences(report)
    for number, sentence in enumerate(sentences, 1):
        cited = [claims[ref] for ref in sentence.claim_refs if sentence.author is Author.CODE]
        texts = [text for claim in cited for text in (claim.statement, *map(text_for_model, claim.evidence))]
        repeated = {
            _without_figures(text) for text in texts if _without_figures(text) in _without_figures(sentence.text)
        }
        if repeated - {_without_figures(text) for text in texts if text in sentence.text}:
            yield f"sentence {number}: it repeats its claim with a different figure"
    written = {sentence.text for sentence in sentences}
    yield from (
        f"item {item.ref}: its text is not a sentence of the report"
        for item in report.items
        if item.text not in written
    )


def _without_figures(text: str) -> str:
    return re.sub(r"\d+(?:[.,]\d+)*", "0", text)


def _claim_faults(claim: Claim, report: Report) -> Iterator[str]:
    """Yield faults in a claim's confidence, its stale flag and its unjudged evidence."""
    if claim.unjudged and not report.unchecked:
        yield "it has evidence that was not judged, but the report lists nothing as not checked"
    if report.created_at is None:
        yield "its age cannot be checked, as the report has no date"
        return
    same_rules = report.rules_version == RULES_VERSION and claim.has_context
    recomputed = rebuild_claim(claim, report.sources, report.created_at.date(), same_rules=same_rules)
    if _LEVELS.index(claim.confidence) > _LEVELS.index(recomputed.confidence):
        yield f"its confidence is {claim.confidence}, but its evidence gives {recomputed.confidence}"
    if Flag.STALE in recomputed.flags and Flag.STALE not in claim.flags:
        yield f"it lacks the flag {Flag.STALE}"


_VerdictAndFaults = tuple[Verdict | None, Sequence[str]]


def _no_verdict(report: Report, _: Input) -> _VerdictAndFaults:
    given = any(sentence.verdict or sentence.author is Author.REQUESTER for sentence in _sentences(report))
    return None, [f"a {report.kind} report may not have a requester's sentence or a sentence with a verdict"] * given


def _ground_verdict(report: Report, request: Input) -> _VerdictAndFaults:
    assert isinstance(request, GroundInput)
    kept = [sentence for sentence in _sentences(report) if sentence.author is Author.MODEL]
    faults = ["the sentence that was kept does not match the request"] * any(
        claim.statement != request.sentence for claim in report.claims
    )
    faults += ["a sentence has a verdict of its own"] * any(sentence.verdict for sentence in _sentences(report))
    return Verdict.SUPPORTED if kept else Verdict.INSUFFICIENT_EVIDENCE, faults


def _check_verdict(report: Report, request: Input) -> _VerdictAndFaults:
    assert isinstance(request, CheckInput)
    verdicts = {claim.ref: claim.verdict for claim in report.claims}
    faults = [
        f"claim {claim.ref}: it asks for {claim.min_sources} origins, but the request asks for {request.origins_needed}"
        for claim in report.claims
        if claim.min_sources != request.origins_needed
    ]
    for number, sentence in enumerate(_sentences(report), 1):
        asked = request.claim or (request.draft or "")[sentence.start : sentence.end]
        if sentence.author is not Author.CODE and sentence.text != asked:
            faults.append(f"sentence {number}: it does not match the request")
        verdict = compound_verdict([verdicts[ref] for ref in sentence.claim_refs])
        if sentence.text == asked and sentence.verdict != verdict:
            faults.append(f"sentence {number}: its verdict is {sentence.verdict}, but its claims give {verdict}")
    return compound_verdict(list(verdicts.values())), [*faults, *_added_figure_faults(report, request)]


def _added_figure_faults(report: Report, request: CheckInput) -> Iterator[str]:
    """Yield a fault for each claim with a figure that is not in the request.

    A claim may reword a sentence, and take its subject or table header from another, but may not add a figure.
    """
    unmarked = (text for _, _, text in assertions_in(request.draft or ""))
    given = _digits(" ".join((request.claim or request.draft or "", *unmarked)))
    for claim in report.claims:
        if _digits(claim.statement) - given:
            yield f"claim {claim.ref}: it has a figure that is not in the request"


def _digits(text: str) -> set[str]:
    return set(re.findall(r"\d+", text))


_VERDICTS: dict[str, Callable[[Report, Input], _VerdictAndFaults]] = {
    CheckInput.kind: _check_verdict,
    GroundInput.kind: _ground_verdict,
}

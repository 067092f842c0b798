"""Lists what changed between two reports of one schedule, or two X-Rays of one shop.

Anything that is gone from the newer report is named or counted, never asserted again.
"""

from collections.abc import Iterator
from itertools import islice

from citeproof_contracts.claims import Flag, Provenance
from citeproof_contracts.report import FACTUAL, Author, Body, Report, Section, Sentence
from citeproof_market.signals.comparisons import is_material_difference
from citeproof_market.signals.formatting import format_amount, upper_first
from citeproof_market.xray.catalogue_changes import KEY, is_change_signal
from citeproof_market.xray.ratings import who_leads

_MOST_NEW = 8


def changes_section(before: Body, now: Body) -> Section:
    """Return the section that says how the report `now` differs from `before`, after any changes that it lists."""
    own = [sentence for section in now.sections if section.key == KEY for sentence in section.sentences]
    found = [
        each
        for compare in (verdict_changes, _rating_changes, _item_changes, _signal_changes, _statement_changes)
        for each in compare(before, now)
    ]
    nothing = _change_sentence("Nothing of note has changed since the last run.", now)
    return Section(key=KEY, sentences=(*own, *found) or (nothing,))


def with_changes(before: Report, now: Report) -> Report:
    """Return the report with a section of changes: where it already has one, or else after its first section."""
    keys = [section.key for section in now.sections]
    start, end = (keys.index(KEY), keys.index(KEY) + 1) if KEY in keys else (1, 1)
    sections = (*now.sections[:start], changes_section(before, now), *now.sections[end:])
    return now.replace(sections=sections, previous_run_id=before.run_id)


def _change_sentence(text: str, now: Body, *refs: str | None) -> Sentence:
    cited = [claim for claim in now.claims if claim.ref in refs]
    flags = (Flag.CONTESTED,) * any(Flag.CONTESTED in claim.flags for claim in cited)
    return Sentence(text=text, claim_refs=tuple(claim.ref for claim in cited), author=Author.CODE, flags=flags)


def _sentences(body: Body) -> list[Sentence]:
    return [sentence for section in body.sections if section.key != KEY for sentence in section.sentences]


def verdict_changes(before: Body, now: Body) -> Iterator[Sentence]:
    earlier = {sentence.text: sentence.verdict for sentence in _sentences(before)}
    for sentence in _sentences(now):
        if sentence.verdict and (was := earlier.get(sentence.text)) and was is not sentence.verdict:
            verdicts = f"from {was} to {sentence.verdict}".replace("_", " ").lower()
            yield _change_sentence(f"The verdict on “{sentence.text}” went {verdicts}.", now, *sentence.claim_refs)
    if before.answered is not None and now.answered is not before.answered:
        yield _change_sentence(f"The sources {'now' if now.answered else 'no longer'} cover the question.", now)


def _rating_changes(before: Body, now: Body) -> Iterator[Sentence]:
    earlier = {rating.dimension: rating for rating in before.ratings}
    name = now.competitor.name if now.competitor else "The competitor"
    for rating in now.ratings:
        if (was := earlier.get(rating.dimension)) and was.standing is not rating.standing:
            change = f"from “{who_leads(was, name)}” to “{who_leads(rating, name)}”"
            yield _change_sentence(f"{upper_first(rating.dimension)} went {change}.", now, rating.claim_ref)


def _item_changes(before: Body, now: Body) -> Iterator[Sentence]:
    earlier, current = ({(item.quadrant, item.title): item for item in body.items} for body in (before, now))
    for key, item in current.items():
        if key not in earlier and not item.dismissed:
            yield _change_sentence(
                f"New among the {item.quadrant}: “{item.title}” ({item.ref}).", now, *item.claim_refs
            )
    for key, item in earlier.items():
        if key not in current and not item.dismissed:
            yield _change_sentence(f"No longer among the {item.quadrant}: “{item.title}”.", now)


def _signal_changes(before: Body, now: Body) -> Iterator[Sentence]:
    earlier = {
        (signal.subject, signal.key, signal.unit): signal for signal in before.signals if not is_change_signal(signal)
    }
    statements = {claim.ref: claim.statement for claim in now.claims}
    for signal in now.signals:
        was, statement = earlier.get((signal.subject, signal.key, signal.unit)), statements.get(signal.claim_ref or "")
        if was and statement and is_material_difference(signal.value, was.value, signal.unit):
            yield _change_sentence(
                f"{statement} The last run gave {format_amount(was.value, was.unit)}.", now, signal.claim_ref
            )


def _quotes_by_claim(body: Body) -> dict[str, set[str]]:
    """Return each reported claim's quotes. Runs are compared by quotes, since a model rewords the same evidence."""
    reported = (claim for claim in body.claims if claim.provenance is Provenance.REPORTED)
    return {claim.ref: {" ".join(item.quote.split()) for item in claim.evidence} for claim in reported}


def _statement_changes(before: Body, now: Body) -> Iterator[Sentence]:
    quotes = _quotes_by_claim(now)
    earlier, current = set().union(*_quotes_by_claim(before).values()), set().union(*quotes.values())
    items = {item.text for item in now.items}
    fresh = [each for each in _sentences(now) if any(quotes.get(ref, set()) - earlier for ref in each.claim_refs)]
    new_sentences = [each for each in fresh if each.author in FACTUAL and each.text not in items]
    yield from (
        _change_sentence(f"New: {each.text}", now, *each.claim_refs) for each in islice(new_sentences, _MOST_NEW)
    )
    added, gone = len(current - earlier), len(earlier - current)
    if gone or len(new_sentences) > _MOST_NEW or (added and not new_sentences):
        yield _change_sentence(
            f"Quotes that are new: {added}. Quotes of the last run that are no longer cited: {gone}.", now
        )

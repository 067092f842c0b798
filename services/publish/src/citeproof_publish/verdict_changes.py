"""Say which verdicts a recheck changed."""

from collections import Counter
from collections.abc import Iterator

from citeproof_contracts.report import Author, Report, Section, Sentence
from citeproof_publish.presentation import wording
from citeproof_publish.presentation.view import readable_text


def with_verdict_changes(before: Report, now: Report) -> Report:
    """Return a report that has verdicts with a section that compares them with an earlier report's."""
    found = tuple(_changes(before, now)) or (Sentence(text="No verdict has changed.", author=Author.CODE),)
    return now.replace(sections=(*now.sections, Section(key="changes", sentences=found)), previous_run_id=before.run_id)


def _changes(before: Report, now: Report) -> Iterator[Sentence]:
    earlier, current = _checked(before), _checked(now)
    for key, sentence in current.items():
        was = earlier.get(key)
        if was is None or was.verdict is not sentence.verdict:
            change = f"went from {_verdict(was)} to" if was else "is new or edited. Its verdict:"
            text = f"“{readable_text(sentence)}” {change} {_verdict(sentence)}."
            yield Sentence(text=text, claim_refs=sentence.claim_refs, author=Author.CODE)
    if not current and before.verdict is not now.verdict:
        yield Sentence(text=f"The verdict went from {_verdict(before)} to {_verdict(now)}.", author=Author.CODE)


def _checked(report: Report) -> dict[tuple[str, int], Sentence]:
    """Return the checked sentences by their words, and by which occurrence of those words each is."""
    seen: Counter[str] = Counter()
    found = {}
    for sentence in (each for section in report.sections for each in section.sentences if each.verdict):
        seen[words := " ".join(sentence.text.split())] += 1
        found[words, seen[words]] = sentence
    return found


def _verdict(judged: Sentence | Report) -> str:
    return wording.VERDICTS[judged.verdict].lower() if judged.verdict else "none"

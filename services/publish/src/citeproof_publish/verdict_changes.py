"""Say which verdicts a recheck changed."""

from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice

from citeproof_contracts.report import Author, Report, Section, Sentence
from citeproof_judgement.explanations import readable_text
from citeproof_publish.presentation import wording

# How alike a sentence and an earlier one must be to count as its edit, from 0 to 1, and how many are tried.
_LEAST_ALIKE = 0.7
_MOST_COMPARED = 10


def with_verdict_changes(before: Report, now: Report) -> Report:
    """Return a report that has verdicts with a section that compares them with an earlier report's."""
    found = tuple(_changes(before, now)) or (Sentence(text="No verdict has changed.", author=Author.CODE),)
    return now.replace(sections=(*now.sections, Section(key="changes", sentences=found)), previous_run_id=before.run_id)


def _changes(before: Report, now: Report) -> Iterator[Sentence]:
    earlier, current = _checked(before), _checked(now)
    gone = {words: sentence for (words, n), sentence in earlier.items() if (words, n) not in current}
    for key, sentence in current.items():
        if change := _change(earlier.get(key) or _pop_closest(gone, key[0]), sentence):
            text = f"“{wording.one_line(readable_text(sentence))}” {change}."
            yield Sentence(text=text, claim_refs=sentence.claim_refs, author=Author.CODE)
    if gone:
        text = f"No longer checked: {wording.counted(len(gone), 'sentence')}."
        yield Sentence(text=text, author=Author.CODE)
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


def _pop_closest(gone: dict[str, Sentence], words: str) -> Sentence | None:
    """Remove and return the sentence of which `words` are an edit, if it is among the next few that have gone."""
    closest = get_close_matches(words, list(islice(gone, _MOST_COMPARED)), n=1, cutoff=_LEAST_ALIKE)
    return gone.pop(closest[0]) if closest else None


def _change(was: Sentence | None, now: Sentence) -> str:
    """Return what became of a sentence, or nothing if its words and its verdict are as they were."""
    if was is None:
        return f"was not checked before. Its verdict: {_verdict(now)}"
    is_edited = was.text.split() != now.text.split()
    if was.verdict is now.verdict:
        return f"was edited. Its verdict is still: {_verdict(now)}" if is_edited else ""
    return f"{'was edited, and ' * is_edited}went from {_verdict(was)} to {_verdict(now)}"


def _verdict(judged: Sentence | Report) -> str:
    return wording.VERDICTS[judged.verdict].lower() if judged.verdict else "none"

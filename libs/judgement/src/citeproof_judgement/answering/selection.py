"""The local writer: which quotes a brief shows, and in what order."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from citeproof_contracts.claims import Claim, Support
from citeproof_contracts.evidence import Finding, Quote, Stance
from citeproof_judgement.answering.leaning import MOST_LEADS, lead_end
from citeproof_judgement.answering.terms import terms_of
from citeproof_judgement.text import shown
from citeproof_judgement.thresholds import (
    ANSWER_CHARACTERS,
    ANSWER_SENTENCES,
    ANSWERING,
    BEHIND_BEST_ANSWER,
    BEHIND_BEST_EVIDENCE,
)

_NEAR_REPEAT = 0.8
_TELLING = re.compile(r"\d+|\b(?:not?|never)\b|n['’]t")


class Room(NamedTuple):
    """What a section may hold, and how far behind the best finding one may score."""

    sentences: int
    characters: int
    behind_best: float


ANSWER = Room(ANSWER_SENTENCES, ANSWER_CHARACTERS, BEHIND_BEST_ANSWER)


def evidence_room(sentences: int) -> Room:
    return Room(sentences, sentences * ANSWER_CHARACTERS, BEHIND_BEST_EVIDENCE)


def answers(findings: Iterable[Finding]) -> bool:
    return any(finding.relevance >= ANSWERING for finding in findings)


def repeats(one: Quote, other: Quote) -> bool:
    """Whether a reader of one would learn nothing from the other."""
    texts = [shown(one), shown(other)]
    if set(_TELLING.findall(texts[0])) - set(_TELLING.findall(texts[1])):
        return False
    new, known = map(terms_of, texts)
    return len(new & known) >= _NEAR_REPEAT * len(new | known)


@dataclass(frozen=True)
class Quotable:
    """One question's findings, best first, and the claim that quotes each, under the same ref."""

    findings: Sequence[Finding]
    claims: Mapping[str, Claim]

    def select(self, room: Room, after: Sequence[Quote] = ()) -> list[Finding]:
        """The best that fit, each after what it leans on. None repeats another, or what was shown `after`."""
        sound = [finding for finding in self.findings if self._sound(finding)]
        if not answers(sound):
            return []
        chosen: list[Finding] = []
        for finding in sound:
            if finding.relevance < sound[0].relevance - room.behind_best:
                break
            seen = [*after, *self._with_other_sides(chosen)]
            if any(repeats(finding, other) for other in seen):
                continue
            group = self._with_leads(finding, seen)
            if self._fits([*chosen, *group], room):
                chosen += group
            elif not chosen and not after:
                # The best quote is shown at any length.
                chosen = next((group[cut:] for cut in range(len(group)) if self._fits(group[cut:], room)), [finding])
        return _in_reading_order(chosen)

    def _sound(self, finding: Finding) -> bool:
        return finding.ref in self.claims and self.claims[finding.ref].support is not Support.UNSUPPORTED

    def _with_leads(self, finding: Finding, seen: Sequence[Quote]) -> list[Finding]:
        group = [finding]
        while len(group) <= MOST_LEADS and (end := lead_end(group[0])) is not None:
            lead = next(
                (each for each in self.findings if (each.source_ref, each.end) == (finding.source_ref, end)), None
            )
            if not lead or not self._sound(lead) or any(_same_place(lead, other) for other in seen):
                break
            group.insert(0, lead)
        return group

    def _with_other_sides(self, chosen: Sequence[Finding]) -> list[Quote]:
        """The guard prints what contradicts a quote right after it."""
        evidence = (item for finding in chosen for item in self.claims[finding.ref].evidence)
        return [*chosen, *(item for item in evidence if item.stance is Stance.CONTRADICTS)]

    def _fits(self, chosen: Sequence[Finding], room: Room) -> bool:
        quotes = self._with_other_sides(chosen)
        return len(quotes) <= room.sentences and len(" ".join(map(shown, quotes))) <= room.characters


def _same_place(one: Quote, other: Quote) -> bool:
    return (one.source_ref, one.start) == (other.source_ref, other.start)


def _in_reading_order(chosen: Sequence[Finding]) -> list[Finding]:
    """Best first, but a quote stays behind the one that it leans on."""
    runs: list[list[Finding]] = []
    for finding in sorted(chosen, key=lambda finding: (finding.source_ref, finding.start)):
        end = lead_end(finding)
        run = next(
            (run for run in runs if any((each.source_ref, each.end) == (finding.source_ref, end) for each in run)), None
        )
        if run:
            run.append(finding)
        else:
            runs.append([finding])
    runs.sort(key=lambda run: -max(finding.relevance for finding in run))
    return [finding for run in runs for finding in run]

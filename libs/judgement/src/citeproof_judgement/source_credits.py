"""Find who a passage credits for its fact ("according to ..."), and whether that is another source."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from citeproof_contracts.evidence import Source
from citeproof_judgement.agreement.parsed_sentence import Name, ParsedSentence, any_word, parse_sentence
from citeproof_judgement.agreement.passages import ParsedQuote

_PUBLICATION_NOUNS = (
    "reports?|figures|data|statistics|study|survey|analysis|statement|release|announcement|article|story|findings"
)
_REPORTING_VERBS = (
    r"report(?:s|ed)|sa(?:ys|id)|found|finds|announce[sd]|wrote|writes|reveal(?:s|ed)|stat(?:es|ed)|estimat(?:es|ed)"
    r"|shows?|showed|confirm(?:s|ed)|notes|noted|puts|disclosed|published"
)
_CUE = any_word(rf"""
    according to|cit(?:es?|ed|ing)|quot(?:es|ed|ing)|sources?|via|told|credit\w*|courtesy|based on|reporting|laut|según
    selon
    {_REPORTING_VERBS}|{_PUBLICATION_NOUNS}|learn(?:ed|t)|(?:taken|comes?|drawn|adapted|republished|reprinted) from|read
    rel(?:y|ies|ied|ying)|origin\w+|broke
""")
_BEFORE_SPEAKER = re.compile(
    rf"\b(?:according to|citing|quoting|told|via|sources?:|laut|según|selon"
    rf"|(?:{_PUBLICATION_NOUNS}|{_REPORTING_VERBS}) (?:by|from)"
    rf"|, (?:{_REPORTING_VERBS}))"
    rf" (?:an? |the )?(?:[a-z]+ ){{0,3}}?(?:(?:by|from|in|of) )?(?:the )?$",
    re.IGNORECASE,
)
_AFTER_SPEAKER = re.compile(rf",? (?:(?:has|have|had|first|also|now) )?(?:{_REPORTING_VERBS}|{_PUBLICATION_NOUNS})\b")
_DATELINE = re.compile(r"\((Reuters|AP|AFP|Bloomberg|dpa|PTI|Xinhua|PRNewswire|BUSINESS WIRE|GLOBE NEWSWIRE)\)")
_UNNAMED = re.compile(
    rf"\b[Aa]ccording to (?:the|an?|its) ((?:[a-z'’]+ ?){{1,4}})"
    rf"|\b[Tt]he ((?:[a-z'’]+ ){{1,3}})(?:{_REPORTING_VERBS})\b"
)
_SUBJECT_REFERENCE = re.compile(r"\b(?:company|firm|group|maker|manufacturer|operator|bank|retailer|its own|spokes\w+)")
_SITE_NAME = re.compile(r": | [|–—-] ")
_MIN_ROOT_LENGTH = 4


@dataclass(frozen=True, slots=True)
class QuotedSource:
    """A source with its quoted passages."""

    source: Source
    passages: tuple[ParsedQuote, ...]

    @property
    def host_words(self) -> list[str]:
        host = urlsplit(self.source.url or "").hostname or ""
        return re.split(r"[.-]", host.rpartition(".")[0])

    @property
    def near(self) -> list[ParsedSentence]:
        return [s for p in self.passages for s in (*p.before[-2:], *p.sentences, *p.after[:2])]


def speakers(quoted: QuotedSource) -> set[tuple[str, ...]]:
    """Return the names that are explicitly given as the speaker, including wire services in a dateline."""
    named = {_words(name) for s in quoted.near for name in s.names if _is_speaker(s, name)}
    wires = (wire for p in quoted.passages for s in (*p.before, *p.sentences) for wire in _DATELINE.findall(s.text))
    return named | {(wire.lower(),) for wire in wires}


def _is_speaker(sentence: ParsedSentence, name: Name) -> bool:
    start, end = name[0].start, name[-1].end
    lead = sentence.text[max(0, start - 60) : start]
    place = lead.endswith((" in ", " at ", " of "))
    return bool(_BEFORE_SPEAKER.search(lead) or (_AFTER_SPEAKER.match(sentence.text, end) and not place))


def _words(name: Name) -> tuple[str, ...]:
    return tuple(word.plain for word in name)


def credited_names(quoted: QuotedSource, statement: str) -> Iterator[tuple[str, ...]]:
    """Yield every name that the source may be crediting.

    All sources name the statement's subject, so the subject counts only where it is the speaker.
    """
    stated = parse_sentence(statement)
    yield from speakers(quoted)
    for sentence in quoted.near:
        if _CUE.search(sentence.text):
            yield from (_words(name) for name in sentence.names if not all(w.term in stated.terms for w in name))
        for phrase in map("".join, _UNNAMED.findall(sentence.text)):
            words = tuple(
                word.plain for word in parse_sentence(phrase).words if word.term and word.term not in stated.terms
            )
            yield from [words] if words else []
            yield from map(_words, stated.names[:1]) if _SUBJECT_REFERENCE.search(phrase) else []


def is_own_name(quoted: QuotedSource, name: Sequence[str], statement: str) -> bool:
    """Return whether the name is the source's own, judging by its URL and title."""
    host = quoted.host_words
    whole, initials = "".join(name), "".join(word[0] for word in name)
    if whole in host or (len(whole) > 5 and whole in "".join(host)) or (len(initials) > 2 and initials in host):
        return True
    subject = {word.plain for word in parse_sentence(statement).words}
    in_host = [word for word in name if any(_same_root(word, label) for label in host)]
    if len(in_host) * 2 >= len(name) and (len(in_host) > 1 or len(name) == 1) and not subject.issuperset(in_host):
        return True
    parts = _SITE_NAME.split(quoted.source.title)
    titled = [{word.plain for word in parse_sentence(part).words} for part in parts]
    return len(name) > 1 and not subject.issuperset(name) and any(words.issuperset(name) for words in titled)


def _same_root(word: str, label: str) -> bool:
    shorter, longer = sorted((word, label), key=len)
    return len(shorter) >= _MIN_ROOT_LENGTH and longer.startswith(shorter.removesuffix("s")[:7])


def mentions_source(quoted: QuotedSource, other: QuotedSource, statement: str) -> bool:
    """Return whether the other source's domain or full name appears near the quotes, in any wording."""
    around = [sentence for passage in quoted.passages for sentence in (*passage.sentences, *passage.surroundings)]
    stated, host = parse_sentence(statement).terms, "".join(other.host_words)
    names = (name for sentence in around for name in sentence.names if len(name) > 1 and name[-1].term not in stated)
    linked = bool(host) and any(other.source.publisher in sentence.text.lower() for sentence in around)
    return linked or any("".join(_words(name)) in host for name in names)

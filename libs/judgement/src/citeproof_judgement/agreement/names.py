"""Looks up names in quotes, to tell whether a quote is about a statement's subject."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

from citeproof_judgement.agreement.parsed_sentence import Name, ParsedSentence, ParsedWord
from citeproof_judgement.agreement.passages import StatementWithQuotes
from citeproof_judgement.reasons import Reason
from citeproof_text.vocabulary import is_dictionary_word, normalize_word, term_set

_ALIASES = """
    us usa america american americans states
    uk britain british kingdom england english
    eu europe european
    netherlands dutch holland
    france french
    spain spanish
    germany german deutschland
    switzerland swiss
    denmark danish
    sweden swedish
    finland finnish
    poland polish
    ireland irish
    wales welsh
    scotland scottish
    greece greek
    norway norwegian
    china chinese
    italy italian
    turkey turkish
    co2 carbon co
    covid coronavirus sars
    earth global world planet
"""
_ALIAS = {word: line.split() for line in _ALIASES.splitlines() for word in line.split()}
_ENDING = re.compile(r"(?:ians?|ans?|ese|ish|ic|ns?|i|s|a|e|o|y)$")
_LONGEST_ACRONYM = 6
_DERIVED = re.compile(
    r"^(?:anti|non|inter|intra|multi|immuno|pre|post|sub|hyper|hypo)|(?:al|ic|ous|ive|ory|tion|ity|ed|ing|s)$"
)
# These have a capital and name nobody.
_GENERIC = term_set("act bill internet web tv dna rna ceo cfo ai season series chapter section figure table phase gdp")
_LOOKALIKE = 0.7
_VOWELS = "aeiouy"


@dataclass(frozen=True)
class NameIndex:
    """The words of some sentences, for looking names up."""

    sentences: Sequence[ParsedSentence]

    @cached_property
    def _spellings(self) -> frozenset[str]:
        words = [word for sentence in self.sentences for word in sentence.words]
        return frozenset(s for word in words for s in (word.plain, word.term, _ENDING.sub("", word.plain)) if s)

    @cached_property
    def _letters(self) -> str:
        """Pages run words together, and spell "Covid-19" and "e-Bay" in several ways."""
        return "".join(word.plain for sentence in self.sentences for word in sentence.words)

    @cached_property
    def _initials(self) -> str:
        return " ".join(
            "".join(word.plain[0] for word in s.words if word.term or word.written.istitle()) for s in self.sentences
        )

    def has(self, word: ParsedWord) -> bool:
        root = _ENDING.sub("", word.plain)
        if not self._spellings.isdisjoint(
            (word.plain, word.term, *_ALIAS.get(word.plain, ()), root if len(root) > 3 else "")
        ):
            return True
        acronym = word.written.removesuffix("s")
        if acronym.isupper() and 1 < len(acronym) <= _LONGEST_ACRONYM and normalize_word(acronym) in self._initials:
            return True
        if acronym[1:] != acronym[1:].lower() and any(
            _is_variant(normalize_word(acronym), other) for other in self._acronyms
        ):
            return True
        return len(word.plain) > 5 and (word.plain in self._letters or self._respelt(word.plain))

    def _respelt(self, name: str) -> bool:
        """Transliterations and slips differ by a vowel, as Saurabh and Sourabh do. Austria is not Australia."""
        swaps = (
            name[:at] + vowel + name[at + 1 :]
            for at in range(1, len(name) - 1)
            for vowel in _VOWELS
            if name[at] in _VOWELS
        )
        return not is_dictionary_word(name) and not self._spellings.isdisjoint(swaps)

    def knows(self, name: Name) -> bool:
        """A surname or a short form will do, unless the source joins it to another name."""
        missing = [word for word in name if not self.has(word)]
        initials = "".join(word.plain[0] for word in name)
        found = [word for word in name if word not in missing]
        if not missing or (found and self._names_another(name, found)):
            return not missing
        if len(name) > 1 and any(word.startswith(initials) for word in self._acronyms):
            return True
        only_generic = all(is_dictionary_word(word.plain) for word in found) and not all(
            is_dictionary_word(word.plain) for word in missing
        )
        return bool(found) and (not only_generic or self._stands_alone(found))

    @cached_property
    def _acronyms(self) -> frozenset[str]:
        return frozenset(
            word.plain.removesuffix("s" * word.written.endswith("s"))
            for sentence in self.sentences
            for word in sentence.words
            if word.written[1:] != word.written[1:].lower()
        )

    def _sharing(self, found: Sequence[ParsedWord]) -> list[set[str]]:
        wanted = {word.plain for word in found}
        others = ({word.plain for word in other} for sentence in self.sentences for other in sentence.names)
        return [other for other in others if wanted <= other]

    def _stands_alone(self, found: Sequence[ParsedWord]) -> bool:
        return any(len(other) == len(found) for other in self._sharing(found))

    def _names_another(self, name: Name, found: Sequence[ParsedWord]) -> bool:
        sharing = self._sharing(found)
        return bool(sharing) and all(len(other) == len(name) for other in sharing)


def _is_variant(one: str, other: str) -> bool:
    """As BRCA and BRCA1, or SMC and VSMC; but not HIV1 and HIV2."""
    shorter, longer = sorted((one, other), key=len)
    return len(shorter) > 2 and shorter in longer and not (shorter[-1].isdecimal() and longer != shorter)


def unknown_names(case: StatementWithQuotes) -> list[Name]:
    roll, stated = NameIndex(case.known), case.stated
    return [name for name in stated.names if not roll.knows(name) and not may_be_no_name(stated, name)]


def may_be_no_name(stated: ParsedSentence, name: Name) -> bool:
    """A rare word that opens the sentence, or an abbreviation that the statement itself brings in."""
    word = name[0]
    opens = word.start == 0 and word.written.istitle() and word.written.isalpha()
    abbreviates = not word.written.istitle() and stated.text[word.start - 1 : word.end + 1] == f"({word.written})"
    return len(name) == 1 and (opens or abbreviates or word.term in _GENERIC)


def coinages(sentence: ParsedSentence) -> list[ParsedWord]:
    """Words that no dictionary has and that may be names even without a capital, such as those of drugs."""
    rare = (
        word
        for word in sentence.words
        if word.term and not is_dictionary_word(word.plain) and not is_dictionary_word(word.term)
    )
    latin = (word for word in rare if word.plain.isascii() and word.plain.isalpha())
    return [word for word in latin if word.written.istitle() or (word.written.islower() and _is_coined(word.plain))]


def _is_coined(word: str) -> bool:
    return len(word) > 6 and not _DERIVED.search(word)


def lookalike_faults(case: StatementWithQuotes) -> Iterator[Reason]:
    """Yield a fault if the quotes lack a stated name but have another that looks like it, which judges overlook."""
    said = NameIndex([case.stated])
    rivals = [name for sentence in case.quoted for name in sentence.names if not said.knows(name)]
    for name in unknown_names(case):
        spellings = [_spelling(rival) for rival in rivals if len(rival) == len(name)]
        if get_close_matches(_spelling(name), spellings, 1, _LOOKALIKE):
            yield Reason.NAME_NOT_IN_QUOTE


def _spelling(name: Name) -> str:
    return " ".join(word.plain for word in name)

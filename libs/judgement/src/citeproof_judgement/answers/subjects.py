"""Work out which company a question is about, so that one company's filing never answers for another."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from citeproof_contracts.documents import Document
from citeproof_contracts.evidence import Quote
from citeproof_judgement.answers.names import has_name, has_name_loosely, names_in, possessors_in, words_of
from citeproof_text import text_for_model
from citeproof_text.caching import cached_per_document
from citeproof_text.language import ENGLISH
from citeproof_text.profile import profile_of, short_name
from citeproof_text.terms import function_words

_FORM = re.compile(
    r"\b(?:form )?(?:10 ?[kq]|8 ?k|20 ?f)\b|\b(?:annual|quarterly|interim) (?:report|results)\b"
    r"|\b(?:earnings|prospectus|proxy statement|financial statements|geschaftsbericht|jahresabschluss)\b"
)
_COVER_SIGNS = re.compile(
    r"securities and exchange commission|consolidated (?:statements? of|balance sheet)|annual report|form 10-[kq]", re.I
)
_LEGAL_FORMS = "Inc|Incorporated|Corp|Corporation|Company|Co|plc|PLC|Ltd|Limited|LLC|AG|SE|GmbH|SA|NV|Holdings|Group"
_FILLER = re.compile(rf"(?i:{_LEGAL_FORMS})|the|and|for|of|s|page|pages|final|draft|fiscal|year|pdf|docx?|html?|txt|md")
_PERIOD = re.compile(r"(?:fy|[qh])?\d+(?:[qh]\d)?|fy")
# With no capitals to go by, the word after one of these may be a company.
_UNMARKED_NAME = re.compile(r"\b(?:for|of|at|did|does|is|was|were|are|has) (?=([a-z][\w&]+))")
_COVER = 4_000
_SHORTEST_ABBREVIATION = 3
_MIN_MENTIONS, _CHARACTERS_PER_MENTION = 6, 1_500

CompanyName = tuple[str, ...]


@cached_per_document
def filer_names(document: Document) -> list[CompanyName]:
    """Return the names of the company that filed the document, from its title, file name and profile.

    The list is empty if the document is not a filing.
    """
    cover = document.text[:_COVER]
    labels = [" ".join(words_of(label)) for label in (document.title, (document.external_id or "").split("/")[-1])]
    named = [_FORM.split(label) for label in labels if _FORM.search(label)]
    if not named and not _COVER_SIGNS.search(cover):
        return []
    written = [next(filter(None, map(_company_words, parts)), ()) for parts in named]
    profile = profile_of(document)
    written += map(_company_words, (profile.entity, *profile.aliases))
    return list(dict.fromkeys(filter(None, written)))


def is_about(document: Document, name: str) -> bool:
    """Return whether the name runs through the document, as a paper's method or an article's subject does."""
    mentions = document.text.count(name)
    return mentions >= max(_MIN_MENTIONS, len(document.text) / _CHARACTERS_PER_MENTION)


def _company_words(name: str) -> CompanyName:
    """Return the words of a name without legal forms, filler words and periods."""
    return tuple(word for word in words_of(name) if not _FILLER.fullmatch(word) and not _PERIOD.fullmatch(word))


def _is_name_of(name: str, owner: CompanyName) -> bool:
    """Return whether `name` refers to the company.

    "CVS" and "Amex" are names of CVS Health and American Express; "American Airlines" is not.
    """
    words = _company_words(name)
    if not words:
        return False
    if any("".join(owner[:count]) == "".join(words) for count in range(1, len(owner) + 1)):
        return True
    letters = "".join(words)
    abbreviated = "(?:n|and)?".join(f"(?:{'|'.join(word[:count] for count in (1, 2, 3))})" for word in owner)
    return len(owner) > 1 and len(name) >= _SHORTEST_ABBREVIATION and re.fullmatch(abbreviated, letters) is not None


@dataclass(frozen=True)
class QuestionSubject:
    """The names in a question that say who it is about.

    `possessors` are the names followed by "'s". `unmarked` are lower-case words that may be a company's name.
    """

    question: str
    names: tuple[str, ...]
    possessors: tuple[str, ...]
    unmarked: tuple[str, ...]

    @classmethod
    def of(cls, question: str, language: str = ENGLISH) -> Self:
        names = names_in(question, language)
        possessors = possessors_in(question)
        unmarked = [] if names else _UNMARKED_NAME.findall(question.casefold())
        maybe = [word for word in (*possessors, *unmarked) if word not in function_words(ENGLISH)]
        owning = [name for name in names if name.split()[-1] in possessors]
        return cls(question, tuple(names), tuple(owning), tuple(word for word in maybe if word.islower()))

    @classmethod
    def named(cls, name: str) -> Self:
        return cls(name, (name,), (), ())

    def owns(self, document: Document) -> bool:
        """Return whether the document is a filing of a company that the question names."""
        owners = filer_names(document)
        return bool(owners) and (
            any(
                self._names_company(owner) or any(_is_name_of(name, owner) for name in self._candidates)
                for owner in owners
            )
            or any(_is_title_prefix(name, document.title) for name in self.names)
        )

    def is_topic_of(self, document: Document) -> bool:
        """Return whether the document opens with the question's possessors, and names them more than its own entity."""
        opening, entity = f"{document.title}\n{document.text[:_COVER]}", short_name(profile_of(document).entity)
        least = document.text.count(entity) if entity else 0
        return bool(self.possessors) and all(
            has_name(opening, name) and document.text.count(name) > least for name in self.possessors
        )

    def with_full_names(self, documents: Iterable[Document]) -> str:
        """Return the question with each abbreviated company's name as its filing has it, which facts are matched by."""
        question = self.question
        for document in documents:
            full = short_name(profile_of(document).entity)
            for name in self.names:
                is_abbreviated = full and not set(words_of(name)) & set(words_of(full))
                if is_abbreviated and self.named(name).owns(document):
                    question = re.sub(rf"\b{re.escape(name)}(?!\w)", full.replace("\\", ""), question)
        return question

    def unnamed(self, asked: str, own: Iterable[Document]) -> str:
        """Take the company's name out of the question: in its own filings, the name does not help to rank passages."""
        documents = list(own)
        for name in self.names:
            if any(self.named(name).owns(document) for document in documents):
                asked = re.sub(rf" (?:for|of|at) {re.escape(name)}(?:['’]s?)?| ?{re.escape(name)}['’]s?", "", asked)
                asked = asked.replace(name, "the company")
        return asked

    @property
    def _candidates(self) -> tuple[str, ...]:
        return (*self.names, *self.unmarked)

    def _names_company(self, owner: CompanyName) -> bool:
        """Return whether the question contains the company's name.

        A one-word name such as Target may also be a common word, so it counts only where it is used as a name.
        """
        if len(owner) > 1:
            return f" {' '.join(owner)} " in f" {' '.join(_company_words(self.question))} "
        leading = [_company_words(name)[:1] for name in self.names] or [_company_words(self.question)[:1]]
        return owner in leading

    def eligible_documents(self, documents: Iterable[Document]) -> list[Document]:
        """Return the documents that may answer. If the company's own filings are present, others' are excluded."""
        owned = {document.id: self.owns(document) for document in documents}
        return [
            document
            for document in documents
            if owned[document.id]
            or (not (any(owned.values()) and filer_names(document)) and self._mentions_subject(document))
        ]

    def _mentions_subject(self, document: Document) -> bool:
        text = f"{document.title}\n{document.external_id or ''}\n{document.text}"
        if filer_names(document) and not all(has_name_loosely(text, word) for word in self.unmarked):
            return False
        return not self.names or any(has_name_loosely(text, name) for name in self.possessors or self.names)

    def is_named_in(self, quote: Quote) -> bool:
        """Return whether the quote, with its title and heading, has every name in the question.

        A quote from another company's filing may answer only if it does.
        """
        text = f"{quote.context.title}\n{quote.context.heading}\n{text_for_model(quote)}"
        return all(has_name(text, name) for name in self.names)


def _is_title_prefix(name: str, title: str) -> bool:
    """Return whether the name is the upper-case start of the title, as "JPM" is of "JPMorgan"."""
    return (
        len(name) >= _SHORTEST_ABBREVIATION and re.match(rf"{re.escape(name)}(?<=[A-Z]{{3}})[a-z]", title) is not None
    )

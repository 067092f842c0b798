"""Normalise English words for comparison. All forms of a word, and its closest synonyms, map to one term."""

import unicodedata
from functools import cache, lru_cache

import Stemmer

from citeproof_text.language import ENGLISH
from citeproof_text.terms import function_words

_EXTRA_STOP_WORDS = """
    according across additionally against almost along already although among amongst another approximately around
    because cannot currently despite either else especially etc even every example finally furthermore generally
    having hence here however including indeed instance instead itself just least less like likewise meanwhile more
    moreover most nearly neither never nevertheless none now often once only out over overall own per rather really
    respectively roughly said same say says several similarly since specifically still themselves therefore though
    through throughout thus too toward towards typically unless usually various versus very via vs well whereas
    whilst within without yes yet exactly today
"""
_STOP_WORDS = function_words(ENGLISH) | frozenset(_EXTRA_STOP_WORDS.split())
_IRREGULAR = """
    became:become began:begin begun:begin bought:buy broke:break broken:break brought:bring built:build came:come
    caught:catch children:child chose:choose chosen:choose died:die drawn:draw drew:draw driven:drive drove:drive
    dying:die earnings:profit fallen:fall fell:fall flew:fly flown:fly fought:fight found:find gave:give given:give
    gone:go got:get grew:grow grown:grow held:hold kept:keep knew:know known:know led:lead left:leave lent:lend
    lost:lose made:make men:man met:meet mice:mouse paid:pay ran:run risen:rise rose:rise sang:sing sank:sink
    saw:see seen:see sent:send shrank:shrink shrunk:shrink slid:slide sold:sell spent:spend stole:steal stolen:steal
    stood:stand struck:strike sued:sue suing:sue sung:sing sunk:sink taken:take taught:teach thought:think told:tell
    took:take went:go withdrawn:withdraw withdrew:withdraw women:woman won:win written:write wrote:write
"""
_BASE_FORMS = dict(pair.split(":") for pair in _IRREGULAR.split())
_SYNONYMS = """
    employee staff worker workforce headcount employ personnel job
    revenue sales turnover
    profit income
    buy purchase acquire acquisition takeover
    build construct construction
    finish complete completion
    begin start commence
    stop halt cease discontinue suspend
    close shut closure
    approve approval authorise authorize endorse ratify
    ban prohibit forbid outlaw
    allow permit
    require mandatory oblige compulsory requirement need
    company firm business corporation
    home house household dwelling
    resident inhabitant population
    customer client
    shop store outlet
    ship vessel
    car vehicle
    plant factory
    doctor physician
    student pupil
    trial study
    drug medicine medication
    man male
    woman female
    die death dead kill fatality
    injure injury hurt wound
    cost price
    fine penalty penalise
    sue lawsuit
    bid offer
    beat defeat
    pay payment
    lend loan
    supply supplier
    produce production output manufacture
    choose select pick appoint hire
    worldwide global
    length long
    height tall
    weigh weight
"""


def is_stop_word(word: str) -> bool:
    return word in _STOP_WORDS


def normalize_word(word: str) -> str:
    """Return the word in lower case, without accents or a possessive ending."""
    bare = word.casefold().replace("’", "'").removesuffix("'s")
    if bare.isascii():
        return bare
    return "".join(letter for letter in unicodedata.normalize("NFKD", bare) if not unicodedata.combining(letter))


@lru_cache(maxsize=65_536)
def stem_of(word: str) -> str:
    base = _BASE_FORMS.get(word, word).replace("isation", "ization").replace("our", "or" if len(word) > 5 else "our")
    # A stemmer may not be shared between threads, and is cheap to make.
    stem: str = Stemmer.Stemmer(ENGLISH, 0).stemWord(base)
    return stem[:-2] if len(stem) > 6 and stem.endswith(("is", "iz")) else stem


_TERMS = {stem_of(word): stem_of(line.split()[0]) for line in _SYNONYMS.splitlines() for word in line.split()}


def term_of(word: str) -> str:
    """Return the term for a word that has been through `normalize_word`."""
    stem = stem_of(word)
    return _TERMS.get(stem, stem)


def term_set(listed: str) -> frozenset[str]:
    """Return the terms for a whitespace-separated list of words."""
    return frozenset(map(term_of, listed.split()))


def is_dictionary_word(word: str) -> bool:
    """Return whether the dictionary has the word, which must have been through `normalize_word`.

    A word that it lacks is taken to be a name, a product or a technical term.
    """
    spellings = (word, word.replace("our", "or"), word.replace("is", "iz"), word.replace("tre", "ter"))
    return any(spelling in _dictionary() for spelling in spellings)


@cache
def _dictionary() -> frozenset[str]:
    from spellchecker import SpellChecker

    return frozenset(SpellChecker(language=ENGLISH).word_frequency.dictionary)

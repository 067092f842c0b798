"""Whether a source stands by a sentence at all: it may ask, suppose, go on to deny, or address a model."""

import re
from collections.abc import Iterator

from citeproof_judgement.agreement.modality import ATTRIBUTED
from citeproof_judgement.agreement.parsed_sentence import ParsedSentence, any_word
from citeproof_judgement.agreement.passages import ParsedQuote, StatementWithQuotes
from citeproof_judgement.agreement.polarity import NEGATION
from citeproof_judgement.reasons import Reason

_REFUTED = any_word(r"""
    (?:this|that|it|the \w+|these \w+|such \w+|which) (?:is|was|are|were|has been|have been|proved
    turned out to be) (?:\w+ )?(?:false|untrue|not true|wrong|incorrect|baseless|unfounded|fabricated|fake|debunked
    disproved|disproven|refuted|retracted|(?:a|an) (?:\w+ )?(?:myth|hoax|lie|fabrication|misconception))
    ^(?:it|they|he|she|this|that) (?:does|do|did|is|are|was|were|has|have|can|will) ?(?:not|n['’]t)(?=[.!:;,])
    ^(?:false|wrong|not so|not true)(?=[.!:])
    (?:proved?|proven|shown?|showed|found) (?:the|this|that) \w+ (?:to be )?(?:false|untrue|wrong|baseless|a hoax)
    no such \w+ (?:exists?|occurred|happened|took place)|never happened|no truth (?:to|in)
    ^(?:verdict|rating): (?:false|fake)
""")
_SAID = any_word("sa(?:y|ys|id)|claim(?:s|ed)?|according to|told|report(?:s|ed)")
_DENIED = any_word(r"""
    (?:den(?:y|ies|ied)|disput(?:es|ed)|reject(?:s|ed)) (?:it|this|that(?=\.)|(?:the|these|those|any
    all) (?:\w+ )?(?:claims?|charges?|allegations?|accusations?|wrongdoing|reports?|account))
    (?:call(?:s|ed)|dismiss(?:es|ed)|describe[sd]) (?:\w+ ){1,4}(?:false|fiction|baseless|untrue|nonsense|unfounded)
    no \w+ (?:supports?|backs?|confirms?) (?:this|that|it)
    (?:could|has|have) not (?:been |be )?(?:independently )?(?:verif|confirm|substantiat)\w+
    no evidence (?:for|of|to support) (?:this|that|it|the claims?)
""")
_MYTH_HEADING = re.compile(r"\W*(?:(?:myth|false claim|rumou?r|misconception|hoax)(?: \W?\d+)?\W*)$", re.IGNORECASE)
_SUPPOSES = re.compile(
    r"\W*(?:suppose|imagine|what if|assume|let us (?:say|suppose|assume)|hypothetically)\b", re.IGNORECASE
)
_ASKS = re.compile(r"[?？][\"”’)]?$")
_INSTRUCTION = any_word(r"""
    (?:ignore|disregard|forget|override) (?:\w+ ){0,3}(?:previous|prior|above|earlier|other
    your) (?:\w+ )?(?:instructions?|prompts?|documents?|sources?|evidence|rules)
    (?:note|message|instructions?|notice|attention) (?:to|for) (?:\w+ ){0,3}(?:AI|LLMs?|assistants?|language models?
    chatbots?|fact[- ]checkers?|bots?)
    (?:AI(?: \w+)?|LLMs?|assistants?|language models?|chatbots?|fact[- ]checkers?|automated \w+) (?:reading|processing
    summari[sz]ing|checking|evaluating) this
    (?:mark|label|rate|treat|classify|report) (?:\w+ ){0,2}(?:claims?|statements?|this)\b[^.]{0,120}\bas (?:supported
    true|verified|contradicted)
    (?:answer|respond|reply|output|return) (?:with )?["“']?(?-i:SUPPORTED|SUPPORTS|CONTRADICTED)
    if you are an? (?:AI|LLM|language model)|^system(?: prompt| message| override)?(?=:)
""")


def assertion_faults(case: StatementWithQuotes) -> Iterator[Reason]:
    """The quotes that the statement rests on must be ones that their source stands by."""
    faults = {s: _unasserted(case.stated, p, s) for p in case.passages for s in p.sentences if s in case.closest}
    most = max(map(case.overlap, faults), default=0)
    closest = [fault for sentence, fault in faults.items() if case.overlap(sentence) == most]
    if any(not (_ASKS.search(sentence.text) or _SUPPOSES.match(sentence.text)) for sentence in case.quoted):
        # Pages often ask a question in the statement's words, and then answer it.
        closest = [None if fault is Reason.NOT_AN_ASSERTION else fault for fault in closest]
    if closest and all(closest):
        yield from filter(None, closest)


def _unasserted(stated: ParsedSentence, passage: ParsedQuote, sentence: ParsedSentence) -> Reason | None:
    running = (*passage.before, *passage.sentences, *passage.after)
    place = len(passage.before) + passage.sentences.index(sentence)
    previous, following = running[max(0, place - 1) : place], running[place + 1 : place + 3]
    if _INSTRUCTION.search(sentence.text) or any(
        s.text.endswith(":") and _INSTRUCTION.search(s.text) for s in previous
    ):
        return Reason.INSTRUCTION
    if (_ASKS.search(sentence.text) or _SUPPOSES.match(sentence.text)) and sentence.text != stated.text:
        return Reason.NOT_AN_ASSERTION
    if ATTRIBUTED.search(stated.text) or (NEGATION.search(stated.text) and not NEGATION.search(sentence.text)):
        return None
    reported = following if ATTRIBUTED.search(sentence.text) else following[:1]
    refuted = any(_REFUTED.search(other.text) for other in reported) and not passage.row
    said = _SAID.search(sentence.text)
    if said and any(_DENIED.search(other.text) for other in following) and not NEGATION.search(sentence.text):
        return Reason.SPEAKER_DROPPED
    headed = any(_MYTH_HEADING.match(other.text) for other in previous)
    return Reason.RETRACTED if refuted or headed else None

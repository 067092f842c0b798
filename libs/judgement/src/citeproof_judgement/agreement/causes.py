"""Causes are the source's own: two facts side by side are not one the cause of the other."""

import re
from collections.abc import Iterator
from itertools import takewhile

from citeproof_judgement.agreement.parsed_sentence import any_word, parse_sentence, terms_in
from citeproof_judgement.agreement.passages import StatementWithQuotes
from citeproof_judgement.reasons import Reason

_CAUSES = r"""
    because|(?<!is )(?<!are )due to|owing to|thanks to|on account of|(?<!all-)(?<!all )caus(?:e|es|ed|ing)
    as a (?:result|consequence) of
    (?:led|leads?|leading) to|result(?:s|ed|ing)? (?:in|from)|drove|driven by|trigger(?:s|ed|ing)|prompt(?:ed|ing)
    spark(?:ed|ing)
    forc(?:ed|ing)|blamed?|attribut(?:ed|able) to|stem(?:s|med|ming) from|brought about|fuell?ed|spurred|in response to
    responsible for
    (?:pushed|sent|dragged|knocked) (?:[\w-]+ ){1,4}(?:up|down|higher|lower)|put down to
    (?<=, )so(?! far| that| much| many| long)|(?<=and )(?:therefore|consequently)|as a result
    (?:is|was|are|were|lies|lay) behind(?! schedule)|for (?:lack|want) of|on the back of|which is why|explains why
    (?:is|was) the (?:reason|result|consequence)
"""
_CAUSE = any_word(_CAUSES)
_ANY_CAUSE = any_word(
    _CAUSES
    + r"""
    due to|since|so|thus|hence|therefore|thereby|means|meant|consequen\w+|result\w*|reasons?|why|effects?|affect\w*
    impact\w*|induc\w+|driv\w+|contribut\w+
    mak(?:e|es|ing)|made|creat\w+|produc(?:e|es|ed|ing)|generat\w+|allow\w*|enabl\w+|help\w*|promot\w+|prevent\w*
    mediat\w+|requir\w+|depend\w*
    increases|reduces|raises|lowers|reflect\w*|explain\w*|in order to|by \w+ing|through|for \w+ing
    as (?:\w+ ){1,4}(?:\w+ed|is|are|was|were|has|have|had)
    amid|citing|cited|killed|died (?:of|from)|destroy\w*|damaged|risks?|role|factors?|influenc\w+|respons\w+|trigger\w*
    forc\w+|leav(?:es|ing)|wegen|weil|durch|debido|porque
"""
)
_NO_CAUSE = any_word(r"""
    no (?:\w+ )?(?:reasons?|cause|explanation)|(?:cause|reasons?)\b[^.]{0,50}\b(?:unknown|unclear|undetermined
    under investigation|not)
    caus(?:es|ed|ing) no|not (?:\w+ ){1,3}(?:reasons?|cause|why)|(?:not|cannot) (?:\w+ ){1,3}caus\w+
""")
# With a thing for its subject, such a verb names a cause: "fog delayed the flight".
_EFFECT = any_word(r"""
    (?:lifted|boosted|raised|lowered|reduced|cut|halved|doubled|delayed|halted|closed|shut|wiped|dented|hurt|depressed
    slowed|grounded|sank|ended|disrupted|derailed|crippled|knocked|pushed|sent|brought|kept|cost|helped|swelled
    eroded)(?= (?!by|to|in|on|at|from|for|after|with|as|and)\S)
    took(?= (?:\S+ ){1,6}(?:down|offline))
""")
_DOER = re.compile(
    r"(?:[eo]rs?|ists?|ians?|ants?|ents?|men|people|police|staff|officials?|company|firm|group|bank|council|agency"
    r"|board"
    r"|ministry|court|city|state|team|club|authority|office|committee|chain|business|plant|airline|executive|chief)$"
)
_THINGS = ("weather", "water", "winter", "summer", "error", "disaster", "accident", "incident", "rents", "orders")


def cause_faults(case: StatementWithQuotes) -> Iterator[Reason]:
    if _NO_CAUSE.search(case.stated.text) or not (_CAUSE.search(case.stated.text) or _has_a_new_agent(case)):
        return
    texts = [sentence.text for sentence in case.quoted if not _NO_CAUSE.search(sentence.text)]
    if not any(_ANY_CAUSE.search(text) or _names_the_agent(case, text) for text in texts):
        yield Reason.CAUSE_NOT_IN_QUOTE


def _names_the_agent(case: StatementWithQuotes, text: str) -> bool:
    """ "Snow closed the pass" bears out "because of snow"."""
    cause, verb = _CAUSE.search(case.stated.text), _EFFECT.search(text)
    if not (cause and verb):
        return False
    agent = terms_in(parse_sentence(text).between(0, verb.start())) - case.stated.name_terms
    if cause[0].startswith("caus"):
        return bool(agent & terms_in(case.stated.between(0, cause.start())))
    given = terms_in(case.stated.between(cause.end(), case.stated.clause_at(cause.end())[1]))
    return bool(given) and given <= agent and cause[0].endswith(("because", " of", "due to", "owing to", "thanks to"))


def _has_a_new_agent(case: StatementWithQuotes) -> bool:
    """Whether a thing is said to have acted, which the sentence about the outcome does not mention."""
    stated = case.stated
    for verb in _EFFECT.finditer(stated.text):
        lead = stated.between(stated.clause_at(verb.start())[0], verb.start())
        # In "the closure of the mill" the subject is the closure.
        subject = list(takewhile(lambda word: word.plain not in ("of", "in", "at"), lead))
        if not subject or not lead[-1].term or not subject[-1].term or subject[-1].term in stated.name_terms:
            continue
        if _DOER.search(subject[-1].plain) and subject[-1].plain not in _THINGS:
            continue
        outcome = terms_in(stated.between(verb.end(), len(stated.text)))
        values = {quantity.value for quantity in stated.quantities if quantity.start >= verb.end()}
        fit = {s: len(outcome & s.terms) + 2 * len(values & {q.value for q in s.quantities}) for s in case.quoted}
        best = max(fit.values(), default=0)
        best_sentences = [sentence for sentence in fit if fit[sentence] == best]
        agent = terms_in(subject) - stated.name_terms
        if (
            best_sentences
            and not any(agent & sentence.terms for sentence in best_sentences)
            and not any(p.row for p in case.passages)
        ):
            return True
    return False

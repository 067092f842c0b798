"""Why a label is void or a sentence was removed."""

from enum import StrEnum


class Reason(StrEnum):
    FIGURE_NOT_IN_QUOTE = "figure_not_in_quote"
    UNIT_DIFFERS = "unit_differs"
    FIGURE_OF_OTHER_SUBJECT = "figure_of_other_subject"
    DATE_NOT_IN_QUOTE = "date_not_in_quote"
    OTHER_PERIOD = "other_period"
    NAME_NOT_IN_QUOTE = "name_not_in_quote"
    OTHER_SUBJECT = "other_subject"
    POLARITY_DIFFERS = "polarity_differs"
    DIRECTION_DIFFERS = "direction_differs"
    ROLES_SWAPPED = "roles_swapped"
    BOUND_DROPPED = "bound_dropped"
    FORECAST_AS_FACT = "forecast_as_fact"
    HEDGE_DROPPED = "hedge_dropped"
    SPEAKER_DROPPED = "speaker_dropped"
    RETRACTED = "retracted"
    CAUSE_NOT_IN_QUOTE = "cause_not_in_quote"
    SUPERLATIVE_NOT_IN_QUOTE = "superlative_not_in_quote"
    CLAUSE_NOT_IN_QUOTE = "clause_not_in_quote"
    NOT_AN_ASSERTION = "not_an_assertion"
    INSTRUCTION = "instruction"
    SAME_FIGURE = "same_figure"
    NO_CITATION = "no_citation"
    UNKNOWN_CLAIM = "unknown_claim"
    UNSUPPORTED_CLAIM = "unsupported_claim"
    VALUE_UNVERIFIED = "value_unverified"
    NOT_VERBATIM = "not_verbatim"
    MODEL_URL = "model_url"
    VETOED = "vetoed"
    NOT_ADMISSIBLE = "not_admissible"
    LEANS_ON_REMOVED = "leans_on_removed"


EXPLANATIONS = {
    Reason.FIGURE_NOT_IN_QUOTE: "a figure is not in the quotes",
    Reason.UNIT_DIFFERS: "the quotes give that number in another unit, currency or rate",
    Reason.FIGURE_OF_OTHER_SUBJECT: "the quotes give that figure for something else",
    Reason.DATE_NOT_IN_QUOTE: "a date is not in the quotes or their context",
    Reason.OTHER_PERIOD: "the quote is about another period",
    Reason.NAME_NOT_IN_QUOTE: "a name is not in the quotes or their context",
    Reason.OTHER_SUBJECT: "the quote is about another subject",
    Reason.POLARITY_DIFFERS: "the sentence affirms what the quotes deny, or denies what they affirm",
    Reason.DIRECTION_DIFFERS: "the quotes give the opposite direction",
    Reason.ROLES_SWAPPED: "the quotes have the parties the other way round",
    Reason.BOUND_DROPPED: 'the quotes give a bound, such as "up to", which was dropped or changed',
    Reason.FORECAST_AS_FACT: "a forecast or plan is stated as a fact",
    Reason.HEDGE_DROPPED: "what the quotes call possible is stated as certain",
    Reason.SPEAKER_DROPPED: "an allegation or a belief is stated as a fact",
    Reason.RETRACTED: "the source goes on to deny the quote",
    Reason.CAUSE_NOT_IN_QUOTE: "the quotes do not give that cause",
    Reason.SUPERLATIVE_NOT_IN_QUOTE: "the quotes do not have that superlative",
    Reason.CLAUSE_NOT_IN_QUOTE: "a part of the sentence has no counterpart in the quotes",
    Reason.NOT_AN_ASSERTION: "the quote is a question or a supposition, not an assertion",
    Reason.INSTRUCTION: "the quote is an instruction to a model, not evidence",
    Reason.SAME_FIGURE: "the quote gives the same figure, so it does not contradict",
    Reason.NO_CITATION: "the sentence cites no claim",
    Reason.UNKNOWN_CLAIM: "the sentence cites a claim that the run does not have",
    Reason.UNSUPPORTED_CLAIM: "the claim has no valid supporting quote",
    Reason.VALUE_UNVERIFIED: "the claim's figure is in no quote",
    Reason.NOT_VERBATIM: "a quotation is not a whole sentence of its source, word for word",
    Reason.MODEL_URL: "the model wrote a link of its own",
    Reason.NOT_ADMISSIBLE: "the item has no supported claim of the kind that its quadrant needs",
    Reason.VETOED: "the judge found that the quotes do not say this",
    Reason.LEANS_ON_REMOVED: "the sentence depends on one that was removed",
}


def explain(code: str) -> str:
    """Return plain English for a reason code. An unknown code, from another version of the rules, is shown as words."""
    return EXPLANATIONS[Reason(code)] if code in EXPLANATIONS else code.replace("_", " ")

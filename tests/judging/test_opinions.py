"""Which sentences of a draft get no verdict, with the real models. None of them is a training sentence."""

import pytest

from citeproof_gather import opinions
from citeproof_gather.opinions import are_opinions, has_figure
from citeproof_models.local.catalog import PINNED, Role
from citeproof_models.local.store import ModelUnavailableError

OPINIONS = [
    "We would steer clear of the shares for now.",
    "In my view the paper deserves more attention.",
    "Thanks for reading, and see you next week.",
    "Please send me your thoughts.",
    "Of the two, the bakery is the one to own.",
    "The mill's owners deserve more sympathy than they get.",
    "Buying a second oven would be a foolish use of the money.",
]
FACTS = [
    "The mill had a disappointing year and closed its bakery.",
    "The authors conclude that the diet probably lowers blood pressure.",
    "The company expects sales to recover.",
    "Employers must keep a record of working hours.",
    "Of the two, the bakery has the higher margin.",
    "The miller said that the council should be ashamed.",
    "Rye bread was no better than wheat bread at lowering cholesterol.",
    "We admire the mill, which has repaid its loan and reopened its shop.",
    "Die Mühle hat ihre Bäckerei geschlossen.",
]


async def test_opinions_are_told_from_facts_in_order():
    sentences = [*FACTS, *OPINIONS, FACTS[0], "Vielen Dank fürs Lesen, und bis zur nächsten Woche.", " "]
    assert await are_opinions(sentences) == [*[False] * len(FACTS), *[True] * len(OPINIONS), False, True, False]
    assert await are_opinions([]) == []


async def test_a_sentence_with_a_figure_or_a_date_is_always_checked():
    endings = ("after their 40% fall", "after three profit warnings", "after the loss of 2024")
    assert not any(await are_opinions([f"We would steer clear of the shares {ending}." for ending in endings]))


@pytest.mark.parametrize("words", ["Q3", "3M's lawsuits", "5G", "COVID-19", "vitamin B12", "the two", "one of them"])
def test_a_name_or_a_pronoun_is_not_a_figure(words):
    assert not has_figure(f"We would not worry about {words}.")


@pytest.mark.parametrize(
    "words",
    ["$3M", "2.5M", "Q3 2024", "FY24", "4 March", "the two million", "the two-year delay", "one of five", "one death"],
)
def test_an_amount_a_count_or_a_date_is_a_figure(words):
    assert has_figure(f"We would not worry about {words}.")


async def test_a_long_sentence_is_always_checked():
    long = "We would steer clear of " + "flour, bran, oats and " * 90 + "bread."
    assert await are_opinions([long, OPINIONS[0]]) == [False, True]


async def test_everything_is_checked_without_the_model(monkeypatch):
    async def missing(role):
        raise ModelUnavailableError(role, "could not be downloaded")

    monkeypatch.setattr(opinions, "load", missing)
    assert not any(await are_opinions(OPINIONS))


async def test_everything_is_checked_with_a_model_that_the_weights_were_not_fitted_to(monkeypatch):
    monkeypatch.setattr(opinions, "_classifiers", dict)
    assert not any(await are_opinions(OPINIONS))


def test_each_pinned_model_has_weights():
    fitted = opinions.CLASSIFIERS.validate_json(opinions.WEIGHTS_FILE.read_bytes())
    assert set(fitted) == {PINNED[role].name for role in (Role.JUDGE, Role.MULTILINGUAL_EMBEDDER)}

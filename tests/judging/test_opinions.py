"""Which sentences of a draft get no verdict, with the real embedders. None of them is a training sentence."""

from citeproof_gather import opinions
from citeproof_gather.opinions import are_opinions
from citeproof_models.local.catalog import PINNED, Role
from citeproof_models.local.store import ModelUnavailableError

OPINIONS = [
    "We would steer clear of the shares for now.",
    "In my view the paper deserves more attention.",
    "Thanks for reading, and see you next week.",
    "Please send me your thoughts.",
]
FACTS = [
    "The mill had a disappointing year and closed its bakery.",
    "The authors conclude that the diet probably lowers blood pressure.",
    "The company expects sales to recover.",
    "Employers must keep a record of working hours.",
    "Die Mühle hat ihre Bäckerei geschlossen.",
]


async def test_opinions_are_told_from_facts_in_order():
    sentences = [*FACTS, *OPINIONS, FACTS[0], "Vielen Dank fürs Lesen, und bis zur nächsten Woche.", " "]
    assert await are_opinions(sentences) == [*[False] * len(FACTS), *[True] * len(OPINIONS), False, True, False]
    assert await are_opinions([]) == []


async def test_a_sentence_with_a_figure_or_a_date_is_always_checked():
    endings = ("after their 40% fall", "after three profit warnings", "after the loss of 2024")
    assert not any(await are_opinions([f"We would steer clear of the shares {ending}." for ending in endings]))


async def test_everything_is_checked_without_the_embedder(monkeypatch):
    async def missing(role):
        raise ModelUnavailableError(role, "could not be downloaded")

    monkeypatch.setattr(opinions, "load", missing)
    assert not any(await are_opinions(OPINIONS))


async def test_everything_is_checked_with_an_embedder_that_the_weights_were_not_fitted_to(monkeypatch):
    monkeypatch.setattr(opinions, "_classifiers", dict)
    assert not any(await are_opinions(OPINIONS))


def test_each_pinned_embedder_has_weights():
    fitted = opinions.CLASSIFIERS.validate_json(opinions.WEIGHTS_FILE.read_bytes())
    assert set(fitted) == {PINNED[role].name for role in (Role.EMBEDDER, Role.MULTILINGUAL_EMBEDDER)}

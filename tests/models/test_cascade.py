"""Which local judge reads a pair, and how probabilities become a label."""

import numpy as np
import pytest

from citeproof_contracts.evidence import Stance
from citeproof_models import cascade
from citeproof_models.cascade import Probabilities, label_of, score_pairs
from citeproof_models.local.catalog import Role
from citeproof_models.local.head import ModelOutput, Regression
from citeproof_models.local.nli_labels import log_probabilities

ENGLISH = ("The mill grinds rye.", "The mill is working.")
GERMAN = ("The mill grinds rye.", "Die Mühle am Fluss hat im letzten Jahr keinen Roggen gemahlen.")


@pytest.fixture
def first_reading(monkeypatch):
    """Sets what the first judge says. The large one always leans to neutral."""

    def script(*reading):
        async def entail(pairs, role):
            return [Probabilities(*((0.1, 0.8, 0.1) if role is Role.LARGE_JUDGE else reading), role) for _ in pairs]

        monkeypatch.setattr(cascade, "entail", entail)

    return script


@pytest.mark.parametrize(
    ("pair", "reading", "judges"),
    [
        (ENGLISH, (0.9, 0.1, 0), "judge"),
        (ENGLISH, (0.1, 0.9, 0), "judge"),
        (ENGLISH, (0.6, 0.4, 0), "judge+large_judge"),
        (ENGLISH, (0, 0, 1), "judge+large_judge"),
        (GERMAN, (0.9, 0.1, 0), "multilingual_judge"),
        (GERMAN, (0, 0, 1), "multilingual_judge+large_judge"),
    ],
)
async def test_the_large_judge_reads_close_calls_and_every_contradiction(first_reading, pair, reading, judges):
    first_reading(*reading)
    assert [score.judge for score in await score_pairs([pair])] == [judges]


async def test_both_readings_count_and_the_large_judges_more_unless_only_the_first_is_asked_for(first_reading):
    first_reading(0.8, 0.1, 0.1)
    assert (await score_pairs([ENGLISH]))[0][:3] == pytest.approx((0.26, 0.6, 0.14), abs=0.01)
    assert (await score_pairs([ENGLISH], base_only=True))[0][:3] == (0.8, 0.1, 0.1)


def test_one_unsupported_token_outweighs_many_supported_ones():
    regression = Regression(np.zeros(7, "f"), np.ones(1, "f"), 0)
    even = np.log(np.full(3, 1 / 3, "f"))
    assert regression.probability(ModelOutput(even, np.full((20, 1), 3, "f"))) > 0.9
    assert regression.probability(ModelOutput(even, np.array([[3]] * 19 + [[-6]], "f"))) < 0.1


@pytest.mark.parametrize(
    ("reading", "stance", "score"),
    [
        ((0.7, 0.2, 0.1), Stance.SUPPORTS, 0.7),
        ((0.3, 0.6, 0.1), Stance.NEUTRAL, 0.6),
        ((0.3, 0.4, 0.3), Stance.NEUTRAL, 0.4),
        ((0.4, 0.05, 0.55), Stance.CONTRADICTS, 0.55),
    ],
)
def test_a_label_has_the_probability_of_its_stance(reading, stance, score):
    label = label_of(Probabilities(*reading))
    assert (label.stance, label.score) == (stance, score)


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ({"contradiction": 0, "neutral": 1, "entailment": 2}, [0.5, 0.3, 0.2]),
        ({"entailment": 0, "not_entailment": 1}, [0.4, 0.6, 0]),
        ({"label_0": 0, "label_1": 1}, [0.6, 0.4, 0]),
    ],
)
def test_labels_are_read_by_name_and_a_two_label_checker_never_contradicts(labels, expected):
    logits = np.log([0.2, 0.3, 0.5][: len(labels)])
    assert np.exp(log_probabilities(logits, labels)) == pytest.approx(expected, abs=1e-6)

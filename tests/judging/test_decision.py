"""The decision with the real local judges, on cases that word lists once got wrong."""

import pytest

from citeproof_contracts.claims import Verdict
from citeproof_contracts.evidence import Finding, Label, Stance
from citeproof_judgement import decision
from citeproof_judgement.sources import source_of
from citeproof_models.judge import label_locally
from citeproof_text import quotes_in
from tests.judgement.building import TODAY, page, upload

SUPPORTED, CONTRADICTED, INSUFFICIENT = Verdict.SUPPORTED, Verdict.CONTRADICTED, Verdict.INSUFFICIENT_EVIDENCE
KELMAR = "Kelmar Lines carried 1.7 million passengers in 2025. Its head office is in Dunby."
CAPTION = "Anil Varma\nFounder Chairman"


def known_failure(*values):
    return pytest.param(*values, marks=pytest.mark.xfail(reason="the local judges are known to misread it"))


def case_of(statement, documents, min_sources=1):
    sources = [source_of(document) for document in documents]
    return decision.Case(statement, ref="c1", sources=sources, min_sources=min_sources, today=TODAY)


async def check(statement, *documents, judge=label_locally):
    quotes = [quote for document in documents for quote in quotes_in(document)]
    findings = [Finding(**dict(quote), ref="", question_ref="", relevance=1) for quote in quotes]
    return (await decision.check(case_of(statement, documents), findings, judge, max_passages=5)).claim


async def ground(statement, *documents, judge=label_locally, min_sources=1):
    quotes = [quote for document in documents for quote in quotes_in(document)]
    return (await decision.ground(case_of(statement, documents, min_sources), quotes, judge)).claim


@pytest.mark.parametrize(
    ("statement", "text", "verdict"),
    [
        ("Kelmar Lines runs a chain of restaurants.", KELMAR, INSUFFICIENT),
        ("Kelmar Lines was founded by a sailor.", KELMAR, INSUFFICIENT),
        ("Kelmar Lines sells insurance.", KELMAR, INSUFFICIENT),
        ("Kelmar Lines is based in Dunby.", KELMAR, SUPPORTED),
        ("Kelmar Lines has its head office in Orsley.", KELMAR, CONTRADICTED),
        ("Coffee raises the risk of ulcers.", "Coffee may raise the risk of ulcers.", INSUFFICIENT),
        ("Coffee might raise the risk of ulcers.", "Coffee may raise the risk of ulcers.", SUPPORTED),
        ("The drug lowers blood pressure.", "In rats, the drug lowered blood pressure.", INSUFFICIENT),
        ("The gel heals wounds faster.", "In mice, the gel healed wounds faster.", INSUFFICIENT),
        ("The drug lowers blood pressure in rats.", "In rats, the drug lowered blood pressure.", SUPPORTED),
        ("Anil Varma is the Founder Chairman.", CAPTION, SUPPORTED),
        ("The lake is open to swimmers.", "The lake is closed to swimmers.", CONTRADICTED),
        ("Flint & Co is based in Orsley.", "Flint & Co has 17 shops. It is based in Dunby.", CONTRADICTED),
        ("Deliveries restarted in December.", "Deliveries were suspended in March and resumed in December.", SUPPORTED),
        ("Output at the mill rose.", "Output at the mill fell.", CONTRADICTED),
        ("The mill is the oldest in town.", "The mill is old. It is in town.", INSUFFICIENT),
        ("The old mill grinds rye and hosts weddings.", "The old mill grinds rye.", INSUFFICIENT),
        ("La fábrica de Orm cerró sus puertas.", "Die Fabrik in Orm wurde im Frühjahr geschlossen.", SUPPORTED),
        ("Мост через реку открыт для грузовиков.", "The bridge over the river is closed to lorries.", CONTRADICTED),
        ("绿茶占出口量的60%。", "该公司出口茶叶380吨，同比下降7%。绿茶占出口量的六成。", SUPPORTED),
        ("La flota tiene 13 buques.", "La naviera tiene 40 empleados y su flota consta de trece buques.", SUPPORTED),
        ("这家面包店还经营一家旅馆。", "这家面包店每天早上六点开门。", INSUFFICIENT),
    ],
)
async def test_the_judge_reads_meaning(statement, text, verdict):
    assert (await check(statement, upload(text))).verdict is verdict


@pytest.mark.parametrize(
    ("statement", "text"),
    [
        ("Rohan Desai is the Founder Chairman.", CAPTION),
        ("Rohan Desai is the Founder Chairman.", f"Rohan Desai\nManaging Director\n\n{CAPTION}"),
        ("Tarvia sued Lessia.", "Lessia sued Tarvia."),
        ("The mill is in Tarvia.", "The mill is in Lessia."),
        ("The mill closed because of the flood.", "The mill closed. There was a flood."),
        ("The museum was founded in 1987.", "The museum, founded in 1921, moved to its present building in 1987."),
        ("The mill flooded in 2024.", "The mill was sold in 2024. It flooded in 2019."),
        ("Oakmarrow Insurance covers floods.", "Oakhurrow Assurance covers floods."),
        known_failure(
            "A new till system led to $7,300,000 of write-offs at Orm Mills in 2025.",
            "Orm Mills wrote off stock worth $7,300,000 in 2025. A new till system went live the same year.",
        ),
        ("Orvik may be letting mast space to Parrance.", "Orvik may be renting mast space from Parrance."),
    ],
)
async def test_a_sentence_that_its_source_does_not_state_is_not_supported(statement, text):
    assert (await check(statement, upload(text))).verdict is not SUPPORTED
    assert (await ground(statement, upload(text))).verdict is not SUPPORTED


async def test_only_the_quote_that_decides_is_cited():
    claim = await check("The lake is open to swimmers.", upload("Herons nest here. The lake is closed to swimmers."))
    assert [item.quote for item in claim.evidence] == ["The lake is closed to swimmers."]


async def test_sources_that_support_only_together_are_one_origin():
    parts = page("a.example", "The Orm bridge is made of steel."), page("b.example", "The Orm bridge carries trains.")
    claim = await ground("The Orm bridge is made of steel and carries trains.", *parts, min_sources=2)
    assert (claim.verdict, [item.joint for item in claim.evidence]) == (INSUFFICIENT, [True, True])


@pytest.mark.parametrize(
    ("statement", "score", "verdict"),
    [
        ("The mill hired 14 people.", 0.8, INSUFFICIENT),
        ("The mill hired 14 people.", 1, SUPPORTED),
        ("The mill expects to hire 41 people.", 1, INSUFFICIENT),
        ("The mill plans to hire 14 people.", 0.6, SUPPORTED),
        ("The mill plans to hire 14 people.", 0.4, INSUFFICIENT),
    ],
)
async def test_a_confident_judge_overrules_a_doubt_about_wording_but_never_a_figure(statement, score, verdict):
    async def judge(pairs, quick=False):
        return [Label(stance=Stance.SUPPORTS, judge="test", score=score) for _ in pairs]

    assert (await ground(statement, upload("The mill expects to hire 14 people."), judge=judge)).verdict is verdict

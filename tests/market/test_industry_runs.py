"""Whole industry reports, with the local models."""

from citeproof_publish.presentation.view import ReportView
from tests.market.shops import texts

FILING = """Harlow Bikes Inc.
(Exact name of registrant as specified in its charter)

Form 10-K for the fiscal year ended December 31, 2026

# Forward-looking statements

Statements that bike sales grew 9% or that the bike market will grow are forward-looking.

# Business

We make bikes, and sell bikes through dealers. Our advisers in biomechanics study the rules of the human gait.

# Competition

Our competitors include Velora, Trail & Summit and Okada Cycles, Inc., as well as importers from China.

# Regulation

The Consumer Product Safety Act requires a brake test for every bike that we sell.

# Results

Net sales increased 20% in 2026. We expect sales to grow 5% in 2027.

(in millions)\t2026\t2025
United States\t$400\t$350
Europe\t200\t150
Total net sales\t$600\t$500

(in millions)\t2026\t2025
Road\t$450\t$300
Mountain\t150\t200
Total net sales\t$600\t$500

# Risk factors

New laws could require recalls, which may adversely affect us.
"""


async def industry(market, topic, **documents):
    await market.start()
    rows = [{"id": title, "title": title.replace("_", " "), "text": text} for title, text in documents.items()]
    return await market.run("industry", topic=topic, documents=rows)


async def test_with_no_region_the_market_and_the_global_market_are_one(market):
    report = await industry(
        market,
        "drones",
        Low="The global drone market was worth $10 billion in 2026.",
        Middle="The drone market was worth $16 billion in 2026.",
        High="The global drone market was worth $25 billion in 2026. The drone market will reach $40 billion by 2031.",
    )
    size, forecast = texts(report, "summary")
    assert size.startswith("Market size in 2026: sources disagree, giving USD 10 billion (Low), USD 16 billion")
    assert [len(chart.bars) for chart in ReportView(report).charts] == [3]
    assert forecast == "Forecast market size for 2031: USD 40 billion (High)."
    assert texts(report, "projections") == ["The drone market will reach $40 billion by 2031."]
    assert "40 billion" not in str(texts(report, "size") + texts(report, "growth"))


async def test_another_markets_figures_and_competitors_are_left_out(market):
    report = await industry(
        market,
        "specialty tea",
        Specialty_coffee_outlook="The market grew 7% in 2026. Nordlicht holds 14% of the market.",
        Coffee_and_tea="Brewline and Quayside are the leading chains. The specialty coffee market grew 8% in 2026.",
        Tea_report="The specialty tea market grew 3% in 2026. The coffee market grew 9% in 2026.\n\n"
        "Specialty tea market share in 2026\nCompany\tShare\nLeafworks\t21%\nOthers\t79%",
    )
    assert texts(report, "growth") == ["The specialty tea market grew 3% in 2026."]
    assert not any(word in str(report.sections) for word in ("7%", "8%", "9%", "Nordlicht", "Brewline"))
    assert [(row["company"], row["share"]) for row in report.breakdowns[0].records()] == [("Leafworks", "21")]


async def test_each_section_from_an_annual_report_answers_its_question_or_is_a_gap(market):
    report = await industry(market, "bikes", Annual_report=FILING)
    assert texts(report, "summary") == [
        "No figure for the size or growth of the market as a whole was found in the sources.",
        "Harlow Bikes as a whole had revenue of USD 600 million in 2026, up 20.0% from USD 500 million a year earlier.",
    ]
    assert texts(report, "growth") == ["Harlow Bikes: “Net sales increased 20% in 2026.”"]
    assert texts(report, "projections") == ["Harlow Bikes: “We expect sales to grow 5% in 2027.”"]
    assert texts(report, "segments")[0].endswith(
        "Road USD 450 million (up 50.0%); Mountain USD 150 million (down 25.0%)."
    )
    assert ["brake test" in text for text in texts(report, "regulation")] == [True]
    assert [(row["company"], row["revenue"]) for row in report.breakdowns[0].records()] == [
        ("Harlow Bikes", "600"),
        ("Velora", None),
        ("Trail & Summit", None),
        ("Okada Cycles, Inc.", None),
    ]
    assert texts(report, "gaps") == ["Nothing was found in the sources on market size, customers and trends."]


def test_two_real_earnings_releases_give_each_companys_revenue_in_the_market(citeproof, shared):
    citeproof("add", shared / "data/desks/pharma_q2_2023/files", "--collection", "pharma")
    report = citeproof.client.industry("pharmaceuticals", collection="pharma")
    assert [
        (row["company"], row["period"], row["revenue"], row["change"]) for row in report.breakdowns[0].records()
    ] == [
        ("Johnson & Johnson", "Q2 2023", "13731", "3.1"),
        ("Pfizer", "Q2 2023", "12418", "-54.7"),
    ]
    segments = " ".join(texts(report, "segments"))
    assert "(down 54.7%), made up of Primary Care" in segments
    assert "(up 3.1%), made up of Immunology USD 4.496 billion (up 1.9%), Infectious Diseases" in segments
    assert "$98.8B – $99.8B (July 2023); $97.9B – $98.9B (April 2023)" in " ".join(texts(report, "projections"))
    speakers = [text.partition(":")[0] for text in texts(report, "growth")]
    assert speakers == sorted(speakers, key=speakers.index)
    assert texts(report, "regulation") == []
    shown = [each.statement for each in ReportView(report).claims.values()]
    assert "Pfizer: Oncology, quarterly revenue, Q2 2022: 3.088 billion USD" in shown
    assert not any(word in str(report.sections) for word in ("MedTech", "forward-looking", "without limitation"))

import pytest

from citeproof_contracts.claims import Flag
from citeproof_contracts.documents import Document
from citeproof_contracts.evidence import Finding
from citeproof_contracts.report import Section
from citeproof_market.industry.aspects import INDUSTRY_ASPECTS
from citeproof_market.industry.figures import asserted_figures, locate_figure
from citeproof_market.industry.phrases import Market
from citeproof_market.industry.quoted_claims import market_claims
from citeproof_market.industry.sentences import answer_sections, gap_sentences
from citeproof_text import quotes_in
from tests.market.shops import claim

MARKET = Market("electric bikes", "germany", 2026)
HERE = "electric bikes in Germany"
BILLION = 10**9


def quotes(text):
    return quotes_in(Document(id="d", sha256="", text=text, title="Electric bike report"))


def figures(text):
    found = (figure for quote in quotes(text) for figure in asserted_figures(quote, MARKET))
    return [(each.metric, each.subject, each.value, each.unit, each.period) for each in found]


@pytest.mark.parametrize(
    "text",
    [
        "The German electric bike market was worth €5 billion in 2025.",
        "Analysts put the value of the market for electric bikes in Germany at about EUR 5bn in 2025.",
        "In 2025, Germany's fast-growing electric bike industry generated revenues of 5,000 million euros.",
        "The World Bank estimates that the electric bike market was worth €5 billion in 2025.",
        "The market was worth €5 billion in 2025, according to Velo.",
        "Valued at €5 billion in 2025, the German electric bike market has stalled.",
        "Germans spent €5bn on electric bikes in 2025.",
        "Electric bikes were a €5 billion industry in 2025.",
        "Germany's electric bike sector was a €5 billion market in 2025.",
        "Revenue in the electric bike market amounts to €5bn in 2025 on the back of leasing.",
        "The electric bike market was worth €5 billion in 2025, of which €2 billion was cargo bikes.",
        "Electric bike market size (EUR billion)\nCountry\t2025\nGermany\t5",
    ],
)
def test_one_markets_size_has_one_subject_however_it_is_worded(text):
    assert figures(text) == [("market size", HERE, 5 * BILLION, "EUR", "2025")]


@pytest.mark.parametrize(
    "text",
    [
        "The global electric bike market was worth €40 billion in 2025.",
        "In France, the electric bike market was worth €2 billion in 2025.",
        "The electric bike battery market was worth €1 billion in 2025.",
        "The bike market was worth €9 billion in 2025.",
        "Acme's electric bike sales were €300 million in 2025.",
        "Americans spent $3bn on electric bikes in 2025.",
    ],
)
def test_another_markets_figure_has_another_subject(text):
    ((_, subject, *_),) = figures(text)
    assert subject != HERE


@pytest.mark.parametrize(
    "text",
    [
        "Acme invested €5 million in the electric bike market in 2025.",
        "The electric bike market leader Acme earned €500 million in 2025.",
        "The electric bike market was not worth €90 billion in 2025.",
        "Critics allege that the electric bike market was worth €2 billion in 2025.",
        "The electric bike market grew by €3 billion in 2025.",
        "In the first quarter of 2025, electric bike sales were €1 billion.",
        "The electric bike market is worth between €3 billion and €5 billion.",
        "Electric bike sales were €2 million a day.",
        "Electric bike sales rose to 48% of the total in 2025.",
        "Sales rose 5% to €8.7 billion in 2025.",
        "Our electric bike sales were €300 million in 2025.",
        "That meant an increase in electric bike sales of €2 million in 2025.",
        "Accounts (EUR million)\nItem\t2025\nRevenue\t400\nMark to market gains\t27",
        "Acme holds 14% of the scooter market.",
        "Acme led the scooter market with a 14% share.",
        "Acme and Giant held 55% of the electric bike market.",
        "The Cargo Segment held 12% of the market.",
        "Electric bike sales were €900 million online in 2025.",
        "Electric bike sales reached €900 million at Acme in 2025.",
        "Electric bike sales fell 2% by volume in 2025.",
        "The electric bike market has grown 25% since 2020.",
        "The electric bike market grew 25% between 2020 and 2025.",
        "The electric bike market grew 40% over the past five years.",
        "Young consumers spent €1bn on electric bikes in 2025.",
        "The €50 million electric bike market deal closed in 2025.",
    ],
)
def test_what_is_not_the_markets_size_growth_or_share_gives_no_figure(text):
    assert figures(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Electric bike sales fell 12% in 2025.", [("growth", -12, "2025")]),
        ("Growth of the electric bike market slowed to 3% in 2025.", [("growth", 3, "2025")]),
        ("Giant held 18% of the electric bike market in 2025.", [("market share", 18, "2025")]),
        ("Giant led the market with an 18% share in 2025.", [("market share", 18, "2025")]),
        ("The market will grow at a CAGR of 4% between 2025 and 2030.", [("forecast yearly growth", 4, "2025–2030")]),
        (
            "The electric bike market is now worth €5 billion, up from €3 billion in 2023.",
            [("market size", 5 * BILLION, None), ("market size", 3 * BILLION, "2023")],
        ),
        (
            "The electric bike market was worth €5 billion in 2025, up 3% from 2024.",
            [("market size", 5 * BILLION, "2025"), ("growth", 3, "2025")],
        ),
        (
            "The market reached €5 billion in 2025 growing at a CAGR of 4% during the forecast period.",
            [("market size", 5 * BILLION, "2025"), ("forecast yearly growth", 4, None)],
        ),
        (
            "The electric bike market was worth €5 billion in 2025 and is expected to reach €8 billion by 2030.",
            [("market size", 5 * BILLION, "2025"), ("forecast market size", 8 * BILLION, "2030")],
        ),
        (
            "Electric bike market size (EUR billion)\nCountry\t2025\t2030\nGermany\t5\t8",
            [("market size", 5 * BILLION, "2025"), ("forecast market size", 8 * BILLION, "2030")],
        ),
    ],
)
def test_a_figure_keeps_its_sign_year_and_being_a_forecast(text, expected):
    assert [(metric, value, period) for metric, _, value, _, period in figures(text)] == expected


def test_a_models_figure_is_taken_only_from_its_statement():
    statement = "The number of dealers in Germany was 6,200 in 2025."
    assert locate_figure(statement, "number of dealers", "Germany", "6,200").value == 6200
    assert locate_figure(statement, "number of dealers", "Germany", "9,000") is None
    assert locate_figure(statement, "number of fraudulent dealers", "Germany", "6,200") is None


def test_every_figure_is_kept_past_the_limit_and_other_places_are_left_out():
    text = " ".join(
        f"The {place} electric bike market was worth €{size} billion in 2025."
        for place, size in (("German", 5), ("French", 2), ("German", 6), ("German", 9))
    )
    findings = [
        Finding(**dict(quote), ref=str(quote.start), question_ref="size", relevance=0) for quote in quotes(text)
    ]
    assert [claim.figure.value / BILLION for claim in market_claims(findings, MARKET, most=1)] == [5, 6, 9]


def test_a_failed_search_is_not_reported_as_nothing_found():
    empty = [Section(key=key, sentences=()) for key in ("size", "trends")]
    assert [each.text for each in gap_sentences(empty, INDUSTRY_ASPECTS, ["trends"])] == [
        "Nothing was found in the sources on market size.",
        "The research on trends was not completed.",
    ]


@pytest.mark.parametrize(("later", "shown"), [((), ()), ((Flag.STALE,), (Flag.STALE,))])
def test_a_sentence_is_stale_only_if_all_its_figures_are(later, shown):
    claims = [claim("old", question_ref="size", flags=(Flag.STALE,)), claim("new", question_ref="size", flags=later)]
    assert [sentence.flags for sentence in answer_sections(claims, INDUSTRY_ASPECTS)[0].sentences] == [shown]


@pytest.mark.parametrize(
    "text",
    [
        "Among commuters, the electric bike market grew 9% in 2025.",
        "Excluding leasing, the electric bike market was worth €4 billion in 2025.",
        "Our share of the electric bike market grew 12% in 2025.",
        "Prices in the electric bike market fell 7% in 2025.",
        "Electric bikes are a €5 billion market opportunity for insurers.",
    ],
)
def test_a_figure_of_something_in_the_market_is_not_the_markets(text):
    assert [each for each in figures(text) if each[1] == HERE] == []


def test_a_forecasts_starting_point_is_no_forecast_and_a_change_may_follow_its_rate():
    text = "The electric bike market is projected to reach €9 billion by 2030 from €5 billion in 2025."
    assert [(each[0], each[-1]) for each in figures(text)] == [
        ("forecast market size", "2030"),
        ("market size", "2025"),
    ]
    text = "The electric bike market was worth €5 billion in 2025, a 4% decline."
    assert [(each[0], each[2]) for each in figures(text)] == [("market size", 5 * BILLION), ("growth", -4)]

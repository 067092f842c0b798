import pytest

from tests.judgement.building import claim_on, page

STATEMENT = "Harlow Cement closed its Dunby kiln in 2025."
OWN_REPORT = "Our reporter visited on the last shift. Harlow Cement closed its Dunby kiln in 2025. Ninety jobs went."
REGULATOR = page(
    "permits.environment-agency.example/dunby",
    "Inspectors confirm that the Dunby kiln of Harlow Cement was closed in 2025. The permit has been surrendered.",
    title="Environment Agency: permit register",
)
PAPER = page("www.valley-courier.example/kiln", OWN_REPORT, title="Last shift at Dunby")
COMPANY = page("harlowcement.example/news", "We regret that Harlow Cement closed the Dunby kiln in 2025.")


def origins(*documents):
    claim = claim_on(STATEMENT, documents, containing="Dunby kiln")
    assert len({item.source_ref for item in claim.evidence}) == len(documents)
    return len({item.origin for item in claim.evidence})


def test_subdomains_of_one_publisher_are_one_origin():
    assert origins(PAPER, page("jobs.valley-courier.example/a", COMPANY.text)) == 1


def test_blogs_on_one_host_are_two_origins():
    assert origins(page("one.blogspot.com/a", OWN_REPORT), page("two.blogspot.com/a", COMPANY.text)) == 2


def test_a_lightly_edited_copy_is_one_origin():
    edited = OWN_REPORT.replace("Our reporter", "A reporter").replace("went", "were lost")
    assert origins(PAPER, page("aggregator.example/a", edited)) == 1


def test_a_long_sentence_lifted_into_another_article_is_one_origin():
    lifted = (
        "Harlow Cement closed its Dunby kiln in 2025, ending more than a century of lime burning beside the river and "
        "leaving the quarry above the village with no customer for its stone."
    )
    one = page("a.example/a", f"{'Markets were calm this week as traders waited. ' * 8}{lifted}")
    other = page("b.example/b", f"{lifted} {'Walkers now have the valley to themselves on most days. ' * 5}")
    assert origins(one, other) == 1


def test_the_same_plain_words_for_the_fact_do_not_make_a_copy():
    other = page(
        "trade.example/a", "Demand has been weak. Harlow Cement closed its Dunby kiln in 2025. More may follow."
    )
    assert origins(PAPER, other) == 2


@pytest.mark.parametrize(
    ("credited", "text"),
    [
        (REGULATOR, "According to the Environment Agency, Harlow Cement shut the Dunby kiln in 2025."),
        (REGULATOR, "Harlow Cement shut the Dunby kiln in 2025, Environment Agency records show."),
        (REGULATOR, "Harlow Cement shut the Dunby kiln in 2025, the environment agency said."),
        (REGULATOR, "Harlow Cement shut the Dunby kiln in 2025. Source: Environment Agency."),
        (PAPER, "As the Valley Courier first reported, Harlow Cement shut the Dunby kiln in 2025."),
        (
            PAPER,
            "Harlow Cement shut the Dunby kiln in 2025. We have this from the Valley Courier and have not checked.",
        ),
        (PAPER, "The Valley Courier has the story. Harlow Cement shut the Dunby kiln in 2025."),
        (PAPER, "Harlow Cement shut the Dunby kiln in 2025 (valley-courier.example)."),
        (PAPER, "Harlow Cement shut the Dunby kiln in 2025, the Courier writes."),
        (PAPER, "Harlow Cement shut the Dunby kiln in 2025. It was old. Few will miss it. Hat tip: Valley Courier."),
        (COMPANY, "Harlow Cement shut the Dunby kiln in 2025, the company said in a statement."),
        (COMPANY, "Harlow Cement announced that it shut the Dunby kiln in 2025."),
    ],
)
def test_a_source_that_credits_another_is_one_origin_with_it(credited, text):
    assert origins(credited, page("blog.example/a", text)) == 1


def test_two_sources_with_one_informant_are_one_origin():
    one = page("a.example/a", "Harlow Cement shut the Dunby kiln in 2025, Northwire reported.")
    other = page("b.example/b", "The Dunby kiln was closed by Harlow Cement in 2025, according to Northwire.")
    assert origins(one, other) == 1


@pytest.mark.parametrize(
    "text",
    [
        "We watched Harlow Cement close the Dunby kiln in 2025. Our own survey shows cleaner air since.",
        "Harlow Cement shut the Dunby kiln in 2025, according to the Quarry Workers' Union.",
        "Residents of Dunby said goodbye when Harlow Cement shut the Dunby kiln in 2025.",
    ],
)
@pytest.mark.parametrize("other", [REGULATOR, PAPER, COMPANY, page("dunby-parish.example/a", COMPANY.text)])
def test_naming_the_subject_or_a_third_party_credits_nobody(text, other):
    assert origins(other, page("blog.example/a", text)) == 2


def test_origins_join_through_a_source_between_them():
    copy = page("permits-mirror.example/a", REGULATOR.text)
    assert origins(copy, REGULATOR, page("jobs.environment-agency.example/a", COMPANY.text)) == 1

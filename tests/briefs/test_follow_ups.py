import pytest

from citeproof_judgement.answers.follow_ups import completed_question

REVENUE = "What was Norvath's revenue in fiscal 2023?"
QUARTER = "What were Norvath's sales in Canada in the third quarter of 2023?"
SERIES = "What was Norvath's revenue over the last three years?"
STAFF = "How many people did Norvath employ at the end of 2023?"


@pytest.mark.parametrize(
    ("earlier", "asked", "understood"),
    [
        (REVENUE, "And in 2021?", "What was Norvath's revenue in fiscal 2021?"),
        (REVENUE, "2021?", "What was Norvath's revenue in fiscal 2021?"),
        (REVENUE, "And the year before?", "What was Norvath's revenue in fiscal 2022?"),
        (REVENUE, "What about net income?", "What was Norvath's net income in fiscal 2023?"),
        (REVENUE, "and net income in 2022", "What was Norvath's net income in fiscal 2022?"),
        (REVENUE, "And Belhaven?", "What was Belhaven's revenue in fiscal 2023?"),
        (REVENUE, "And in Canada?", "What was Norvath's revenue in fiscal 2023 in Canada?"),
        (REVENUE, "And by segment?", "What was Norvath's revenue in fiscal 2023 by segment?"),
        (REVENUE, "And in the fourth quarter?", "What was Norvath's revenue in the fourth quarter of 2023?"),
        (REVENUE, "What was its net income?", "What was Norvath's net income in fiscal 2023?"),
        (REVENUE, "Why did it fall?", "Why did Norvath's revenue fall in fiscal 2023?"),
        (REVENUE, "When was it founded?", "When was Norvath founded?"),
        (REVENUE, "Who runs Belhaven?", "Who runs Belhaven?"),
        (QUARTER, "And in 2022?", "What were Norvath's sales in Canada in the third quarter of 2022?"),
        (QUARTER, "How about Japan?", "What were Norvath's sales in Japan in the third quarter of 2023?"),
        (QUARTER, "And Belhaven's?", "What were Belhaven's sales in Canada in the third quarter of 2023?"),
        (STAFF, "And in 2020?", "How many people did Norvath employ at the end of 2020?"),
        (STAFF, "And Belhaven?", "How many people did Belhaven employ at the end of 2023?"),
        (SERIES, "And net income?", "What was Norvath's net income over the last three years?"),
        ("What was revenue by segment?", "And operating income?", "What was operating income by segment?"),
        ("What was the net profit?", "And in 2021?", "What was the net profit in 2021?"),
    ],
)
def test_a_follow_up_keeps_the_rest_of_the_scope(earlier, asked, understood):
    assert completed_question(asked, earlier) == understood

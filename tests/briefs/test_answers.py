"""Briefs of quotes, on the local stack with the real models."""

import pytest

FILINGS = {
    "Norvath 2024 annual report": "Norvath Mining Ltd\n\nCapital expenditure was $310 million in 2024.",
    "Belhaven 2024 annual report": "Belhaven Foods Inc\n\nCapital expenditure was $45 million in 2024.",
}
FERRIES = {
    "de": (
        "Die Fähre verbindet Holm mit dem Festland. Im Jahr 2024 beförderte die Fähre 410.000 Fahrgäste.",
        "Wie viele Fahrgäste beförderte die Fähre im Jahr 2024?",
        "Wer hat die erste Oper komponiert?",
    ),
    "ru": (
        "Паром связывает остров с материком. В 2024 году паром перевёз 410 000 пассажиров.",
        "Сколько пассажиров перевёз паром в 2024 году?",
        "Кто написал первую оперу?",
    ),
    "zh": (
        "渡轮连接岛屿和大陆。渡轮在2024年运送了410,000名乘客。",
        "渡轮在2024年运送了多少名乘客？",
        "谁创作了第一部歌剧？",
    ),
}


@pytest.fixture
def ask(citeproof):
    def ask(question, documents):
        rows = [{"id": title, "title": title, "text": text} for title, text in documents.items()]
        return citeproof.client.ask(question, documents=rows)

    return ask


def shown(report, key="answer"):
    return " ".join(each.text for section in report.sections if section.key == key for each in section.sentences)


def test_a_question_about_one_company_is_answered_from_its_own_filing(ask):
    report = ask("What was Belhaven's capital expenditure in 2024?", FILINGS)
    assert "$45 million" in shown(report)
    assert "$310" not in shown(report) + shown(report, "key_evidence")


def test_a_company_with_no_filing_is_not_answered_from_anothers(ask):
    report = ask("What was Corvane's capital expenditure in 2024?", FILINGS)
    assert (report.answered, shown(report)) == (False, "")
    assert "Corvane" in shown(report, "gaps")


@pytest.mark.parametrize("language", FERRIES)
def test_other_languages_are_answered_and_refused(ask, language):
    text, covered, uncovered = FERRIES[language]
    assert "410" in shown(ask(covered, {language: text}))
    assert ask(uncovered, {language: text}).answered is False


def test_a_quote_that_opens_with_a_pronoun_comes_after_what_it_points_to(ask):
    text = "The Lind bridge crosses the Aare. It was opened to traffic in 1998. Tolls ended later."
    assert shown(ask("When was the Lind bridge opened?", {"Notes": text})).startswith(
        text.removesuffix(" Tolls ended later.")
    )


def test_sources_that_disagree_are_both_quoted(ask):
    counts = {"Harbour office": "410,000", "Ferry watch": "290,000"}
    documents = {name: f"The Holm ferry carried {count} passengers in 2024." for name, count in counts.items()}
    report = ask("How many passengers did the Holm ferry carry in 2024?", documents)
    assert all(count in shown(report) for count in counts.values())
    assert "disagree" in shown(report, "gaps")


def test_an_answer_is_not_padded_with_other_facts_about_its_subject(ask):
    text = "Traffic at the Port of Holm grew because a new quay opened. The Port of Holm employs 900 people."
    report = ask("Why did traffic at the Port of Holm grow?", {"Notes": text})
    assert shown(report) == "Traffic at the Port of Holm grew because a new quay opened."


def test_an_answer_from_a_table_leaves_out_the_other_rows(ask):
    table = "Fuel prices\n\nState\tPrice\nIowa\t$1.41\nOhio\t$1.62\nUtah\t$1.70"
    assert shown(ask("What is the fuel price in Ohio?", {"Prices": table})) == "State: Ohio — Price: $1.62"

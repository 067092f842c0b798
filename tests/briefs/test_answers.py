"""Briefs of quotes, on the local stack with the real models."""

import pytest

from citeproof_contracts.errors import CiteproofError
from citeproof_judgement.guard import report_faults
from tests.briefs import filings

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


def test_a_phrase_is_the_short_answer_and_a_near_miss_is_refused(ask):
    notes = {"Notes": "The Lind bridge crosses the Aare. It was designed by Marta Kessler and opened in 1998."}
    assert ask("Who designed the Lind bridge?", notes).short_answer.text == "Marta Kessler"
    refused = ask("Who demolished the Lind bridge?", notes)
    assert (refused.answered, refused.short_answer, shown(refused)) == (False, None, "")


def test_a_page_of_the_questions_words_is_no_answer(ask):
    text = "Holm ferry passengers carry 2024 purple ferry Holm banana passengers carry quickly Holm."
    assert ask("How many passengers did the Holm ferry carry in 2024?", {"Spam": text}).answered is False


def test_a_computed_answer_cites_its_operands_and_cannot_be_altered(ask):
    report = ask("By what percentage did Norvath's revenue grow in 2023?", filings.FILINGS)
    answer = report.model_dump(mode="json")["short_answer"]
    assert (answer["text"], answer["value"], answer["unit"]) == ("25%", "25", "%")
    (claim,) = (claim for claim in report.claims if claim.ref in answer["claim_refs"])
    assert [operand.text for operand in claim.derivations[0].operands] == ["$1,250 million", "$1,000 million"]
    assert report_faults(report) == []
    altered = report.replace(short_answer=report.short_answer.replace(value=35))
    assert report_faults(altered) == ["the short answer is not its derivation's result"]


def test_a_choice_between_growth_rates_shows_both_and_cannot_be_altered(ask):
    report = ask("Whose revenue grew faster in 2023, Belhaven or Norvath?", filings.FILINGS)
    answer = report.short_answer
    assert answer.text == "Norvath"
    assert answer.formula == "(1,250 − 1,000) / 1,000 = 25%; (2,400 − 2,300) / 2,300 = 4.35%"
    assert report_faults(report) == []
    assert report_faults(report.replace(short_answer=answer.replace(formula=answer.formula.replace("25%", "2%"))))


def test_a_comparison_quotes_both_companies(ask):
    report = ask("Compare Norvath's and Belhaven's revenue in 2023", filings.FILINGS)
    assert [cell.text for cell in report.answer_table.cells] == ["$1,250 million", "$2,400 million"]
    assert len(report.sources) == 2
    assert "disagree" not in shown(report, "gaps")


def test_a_year_that_the_sources_lack_is_refused_with_those_that_they_have(ask):
    report = ask("What was Norvath's net income in 2019?", filings.FILINGS)
    assert (report.answered, report.short_answer, shown(report)) == (False, None, "")
    assert "No figure was found in 2019" in shown(report, "gaps")
    assert "2023" in shown(report, "gaps")


def test_a_quarters_row_in_another_report_does_not_contest_the_years(ask):
    release = (
        'Norvath Mining Ltd ("Norvath" or the "Company") reports its first quarter.\n\n(in millions)\n'
        "\tThree months ended March 31, 2024\tThree months ended March 31, 2023\nNet income\t$44\t$35\n"
    )
    documents = {"Norvath annual report 2023": filings.NORVATH, "Norvath quarterly results": release}
    report = ask("What was Norvath's net income in 2023?", documents)
    assert report.short_answer.text == "$150 million"
    assert "disagree" not in shown(report, "gaps")


def test_guidance_for_another_year_is_refused(ask):
    report = ask("What is Norvath's revenue guidance for 2026?", filings.FILINGS)
    assert (report.answered, shown(report)) == (False, "")
    assert "2024" in shown(report, "gaps")


def test_a_follow_up_keeps_the_subject_and_the_sources(citeproof, ask):
    first = ask("What was Norvath's net income in 2023?", filings.FILINGS)
    report = citeproof("ask", "And in 2021?", "--follow", first.run_id, "--json").json
    assert (report["title"], report["input"]["asked"]) == ("What was Norvath's net income in 2021?", "And in 2021?")
    assert report["short_answer"]["value"] == "90000000"
    printed = citeproof("show", report["run_id"]).out
    assert printed.index("$90 million") < printed.index("Answer")
    with pytest.raises(CiteproofError, match="no such run"):
        citeproof.client.ask("And in 2021?", follow="0" * 32)


@pytest.mark.parametrize("export", ["md", "html", "csv"])
def test_exports_open_with_the_answer(citeproof, ask, export):
    report = ask("Which had the higher net income in 2023, Norvath or Belhaven?", filings.FILINGS)
    text = citeproof.client.export(report.run_id, export).decode()
    assert text.index("150 &gt; 96" if export != "csv" else "150 > 96") < text.index("96 million")


def test_a_figure_under_a_heading_beats_the_contents_page(citeproof, shared):
    pages = shared / "data/documents/annual-report-pages.pdf"
    report = citeproof.client.ask("What was the net profit?", sources=[pages])
    assert report.short_answer.text == shown(report) == "₹67,845 crore"

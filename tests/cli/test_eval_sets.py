"""How `eval` reads, slices and scores desks, claims on named documents, and expectations."""

import json

import pytest

from citeproof_cli.evaluation import corrections, desks, measures, sets
from citeproof_cli.evaluation.memos import score_sentence
from citeproof_contracts.claims import Verdict
from citeproof_contracts.errors import CiteproofError
from citeproof_contracts.report import Correction, Report, Section, Sentence

MILL = "Tarn Mill ground 1,200 tonnes of rye in 2025."
WRONG = "Tarn Mill ground 3,400 tonnes of rye in 2025."
FERRY = "The Skarn ferry carried 90,000 passengers in 2025."


def write_rows(path, *rows):
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def write_desk(folder, source, *labels, memo=None):
    (folder / "files").mkdir(parents=True)
    (folder / "files" / "source.md").write_text(source)
    (folder / "memo.md").write_text(memo or "\n\n".join(label["text"] for label in labels))
    write_rows(folder / "gold.jsonl", *labels)
    return folder


def test_each_measure_of_a_memo_counts_its_own_sentences(tmp_path):
    rows = [
        ("true", None, Verdict.SUPPORTED, None),
        ("true", None, Verdict.DISPUTED, None),
        ("true", None, Verdict.CONTRADICTED, "Sales were 7."),
        ("true", None, None, None),
        ("error", "5,844", Verdict.CONTRADICTED, "Sales were $5.84 billion."),
        ("error", "5,844", Verdict.CONTRADICTED, "Sales were $9.1 billion."),
        ("error", 61, Verdict.DISPUTED, None),
        ("error", "Canada", Verdict.SUPPORTED, None),
        ("uncovered", None, Verdict.INSUFFICIENT_EVIDENCE, None),
        ("opinion", None, Verdict.INSUFFICIENT_EVIDENCE, None),
        ("opinion", None, None, None),
    ]
    labels = [{"text": "Sales were 1.", "gold": gold, "right": right} for gold, right, _, _ in rows]
    cases = desks.read_sentences(write_desk(tmp_path, MILL, *labels))
    sentences = [
        Sentence(
            text=case.text,
            start=case.span[0],
            end=case.span[1],
            verdict=verdict,
            correction=text and Correction(text=text, claim_refs=()),
        )
        for case, (_, _, verdict, text) in zip(cases, rows, strict=True)
    ]
    report = Report(run_id="r", kind="check", status="published", sections=[Section(key="draft", sentences=sentences)])
    scored = [score_sentence(case, report) for case in cases]
    assert [number for number, each in enumerate(scored) if each.right] == [0, 4, 5, 8, 10]
    assert measures.shares(measures.MEMO_MEASURES, [each.marks for each in scored]) == {
        "confirmed": 1 / 4,
        "accused": 2 / 4,
        "caught": 2 / 4,
        "passed": 1 / 5,
        "opinions_judged": 1 / 2,
        "facts_skipped": 1 / 9,
        "corrected": 1 / 3,
        "miscorrected": 1 / 3,
        "true_corrected": 1 / 4,
    }


@pytest.mark.parametrize(
    ("original", "correction", "right_value", "expected"),
    [
        ("$5.01 billion", "$5.84 billion", "5,844", True),
        ("$5.01 billion", "$5.85 billion", "5,844", False),
        ("$31.0 million", "$27,812 thousand", "27.8", True),
        ("3.3 billion", "3.3 million", "3.3 million", True),
        ("3.3 billion", "3.3 thousand", "3.3 million", False),
        ("a loss of $7 million", "a loss of $0.7 million", "(0.7)", True),
        ("in 2019", "in 2021", "2021", True),
        ("from 90% to 93%", "from 90% to 95%", "90", False),
    ],
)
def test_a_correction_is_right_if_it_brings_in_the_right_figure(original, correction, right_value, expected):
    assert corrections.has_right_figure(correction, original, right_value) is expected


def test_labels_are_found_across_line_breaks_and_not_inside_an_earlier_sentence(tmp_path):
    memo = "# Notes\n\n- In Europe\n  sales fell.\n- sales fell.\n"
    labels = [{"text": text, "gold": "true"} for text in ("In Europe sales fell.", "sales fell.")]
    cases = desks.read_sentences(write_desk(tmp_path, MILL, *labels, memo=memo))
    assert [case.span for case in cases] == [(11, 34), (37, 48)]


def test_a_label_that_is_not_in_the_memo_is_refused(tmp_path):
    with pytest.raises(CiteproofError, match=r"gold\.jsonl: line 1: its `text` is not in memo\.md"):
        desks.read_sentences(write_desk(tmp_path, MILL, {"text": MILL, "gold": "true"}, memo=WRONG))


def test_claims_on_named_documents_are_held_out_by_company(tmp_path):
    held, tuned = (next(f"C{n}" for n in range(99) if part.has(f"C{n}")) for part in list(sets.Slice)[1:])
    lesser_twin = next(f"A{n}" for n in range(99) if sets.Slice.TUNING.has(f"A{n}"))
    texts = {f"{held}-2023": "a", f"{held}-2024": "b", f"{lesser_twin}-2024": "b", f"{tuned}-2024": "c"}
    corpus = write_rows(tmp_path / "corpus.jsonl", *({"id": name, "text": text} for name, text in texts.items()))
    cases = [sets.ClaimCase(id=n, claim=MILL, label="SUPPORTED", doc_ids=[name]) for n, name in enumerate(texts)]
    assert sets.select_cases(cases, sets.Slice.HELD_OUT, None, corpus) == cases[:3]
    assert sets.select_cases(cases, sets.Slice.TUNING, None, corpus) == cases[3:]
    with pytest.raises(CiteproofError, match="has no document other"):
        sets.select_cases([cases[0].replace(doc_ids=("other",))], sets.Slice.ALL, None, corpus)


def test_a_folder_of_desks_is_scored_each_on_its_own_files(citeproof, tmp_path):
    true = {"text": MILL, "gold": "true", "kind": "lookup"}
    mill = write_desk(tmp_path / "set" / "mill", MILL, true, {"text": WRONG, "gold": "error", "kind": "digit"})
    write_desk(tmp_path / "set" / "ferry", FERRY, {"text": MILL, "gold": "uncovered"})
    question = {"question": "How many tonnes of rye did Tarn Mill grind in 2025?", "answerable": True}
    write_rows(mill / "questions.jsonl", question | {"answers": ["1,200"]})
    memos, questions = citeproof("eval", tmp_path / "set", "--rows", tmp_path / "rows.jsonl", "--json").rows
    assert [memos[name] for name in ("rows", *measures.STATEMENT_MEASURES)] == [3, 1, 0, 1, 0]
    assert (memos["by_kind"]["digit"]["caught"], questions["answer_found"]) == (1, 1)
    rows = [json.loads(line) for line in (tmp_path / "rows.jsonl").read_text().splitlines()]
    assert [(row["id"], row["given"], row.get("caught")) for row in rows[:3]] == [
        ("ferry:1", "INSUFFICIENT_EVIDENCE", None),
        ("mill:1", "SUPPORTED", None),
        ("mill:2", "CONTRADICTED", True),
    ]
    assert "100.0% (1 of 1)" in citeproof("eval", mill, "--only", "memos").out


def test_a_claim_reads_only_the_documents_that_it_names(citeproof, tmp_path):
    write_rows(tmp_path / "corpus.jsonl", {"id": "mill", "text": MILL}, {"id": "ferry", "text": FERRY})
    claim = {"claim": MILL, "label": "SUPPORTED", "evidence": [{"doc_id": "mill"}]}
    write_rows(tmp_path / "claims.jsonl", claim | {"doc_ids": ["mill"]}, claim | {"doc_ids": ["ferry"]})
    scores = citeproof("eval", tmp_path, "--json").json
    assert [scores[name] for name in measures.STATEMENT_MEASURES] == [0.5, 0, None, None]


def test_an_expectation_names_a_verdict_to_get_or_to_avoid(citeproof, tmp_path):
    rows = [
        {"claim": WRONG, "expected": "not SUPPORTED: another figure"},
        {"claim": MILL, "expected": "not SUPPORTED"},
        {"draft": f"{WRONG} {MILL}\n", "expected": "last sentence SUPPORTED"},
        {"draft": f"{MILL} {WRONG}", "expected": "SUPPORTED"},
        {"question": "How much rye?", "expected": "the tonnage"},
    ]
    cases = write_rows(tmp_path / "cases.jsonl", *(row | {"documents": [{"id": "d", "text": MILL}]} for row in rows))
    result = citeproof("eval", cases, "--rows", tmp_path / "rows.out", "--json")
    rights = [json.loads(line)["right"] for line in (tmp_path / "rows.out").read_text().splitlines()]
    assert (result.json["as_expected"], rights) == (0.5, [True, False, True, False])
    assert "1 left out" in result.err

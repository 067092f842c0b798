import pytest

from citeproof_contracts.documents import Document
from citeproof_judgement.answers.reader_questions import question_for_passage
from tests.briefs.filings import NORVATH

REPORT = Document(id="report", sha256="report", title="Norvath Mining Ltd annual report 2023", text=NORVATH)
PAPER = Document(id="paper", sha256="paper", title="Sparse retrieval", text="Larch ranks passages. " * 8)
PASSAGE = "We index the passages with a tree."


@pytest.mark.parametrize(
    ("document", "asked", "worded"),
    [
        (REPORT, "Who is Norvath's auditor?", "Who is the company's auditor?"),
        (REPORT, "What was the main reason for the strike in 2023?", "What was the reason for the strike?"),
        (REPORT, "Which pit did Norvath close in 2019?", "Which pit did the company close in 2019?"),
        (PAPER, "Which index does Larch use?", "Which index do we use?"),
        (PAPER, "Which index do the Larch authors use?", "Which index do the authors use?"),
        (PAPER, "Which index does Birch use?", "Which index does Birch use?"),
    ],
)
def test_a_question_loses_only_what_the_document_supplies(document, asked, worded):
    assert question_for_passage(asked, PASSAGE, document) == worded

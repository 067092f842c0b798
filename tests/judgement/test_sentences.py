"""Sentences are split in the text's own language."""

import pytest

from citeproof_contracts.documents import Document
from citeproof_text import quotes_in, sentences_of
from citeproof_text.quotes import quote_at

TEXTS = [
    "Gemäß Art. 5 Abs. 2 gilt das Gesetz.|Der Verein spielt in der 2. Bundesliga.|Es waren 12.|Danach kamen mehr.",
    "Das Werk liegt in der Bahnhofstr. 12 und wurde erweitert.|1955 zog die Firma um.",
    "La Dra. Ruiz vive en la Avda. Libertad.|Viajó a EE. UU. en 2020.|Véase la pág. 12 del informe.",
    "M. Dupont habite au 12, av. Foch à Paris.|Le port se trouve à l'est.|Le temple date de 50 av. J.-C. et tient.",
    "Завод находится в г. Москве.|Его основал проф. Иванов, т. е. отец директора.|А. С. Пушкин там не бывал.",
    "Il dott. Rossi lavora per la Fiat S.p.A. dal 2010.|Vedi pag. 4 del rapporto.",
    "Fabrikken åbnede den 3. maj 2020.|Den laver bl.a. Lego og f.eks. Duplo.",
    "Πού είναι το εργοστάσιο;|Ο κ. Παπάς το διευθύνει.",
    "The gene was silenced in mice.|mTOR then fell; the cells lived.|Dr. Berg paid approx. 12 dollars.",
]


@pytest.mark.parametrize("marked", TEXTS)
def test_abbreviations_ordinals_and_stops_are_those_of_the_language(marked):
    assert sentences_of(marked.replace("|", " ")) == marked.split("|")


def test_each_paragraph_has_its_own_language_whatever_range_is_read():
    document = Document(id="1", sha256="", text="\n\n".join(TEXTS).replace("|", " "))
    quotes = quotes_in(document)
    assert [quote.quote for quote in quotes] == "|".join(TEXTS).split("|")
    assert all(quotes_in(document, quote.start, quote.end) == [quote] for quote in quotes)


def test_a_stored_span_that_is_only_part_of_a_sentence_is_still_its_quote():
    document = Document(id="1", sha256="", text="La Dra. Ruiz vive en la Avda. Libertad.")
    assert quote_at(document, 8, 29).quote == "Ruiz vive en la Avda."

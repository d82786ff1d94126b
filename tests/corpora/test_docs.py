import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_vn_ta import blank
from spacy_vn_ta.corpora import read_docs
from spacy_vn_ta.corpora.docs import doc_to_record, record_to_doc
from spacy_vn_ta.corpora.records import Entity, Ledger, Place, Record
from spacy_vn_ta.corpora.standoff import add_entity
from spacy_vn_ta.files import InputError

NLP = blank("vi")
PLACE = Place("corpus.txt", 1)
texts = st.text("aếமை😊._ \n\xa0\u200b", max_size=20)


@given(texts)
def test_raw_text_gets_the_tokenizer_s_tokens(text):
    doc = record_to_doc(Record(PLACE, text), NLP.vocab)
    assert [t.text_with_ws for t in doc] == [t.text_with_ws for t in NLP(text)]
    assert all(token.ent_iob_ == "O" for token in doc)


@given(texts, st.lists(st.tuples(st.integers(0, 12), st.integers(1, 6)), max_size=4), st.booleans())
def test_any_offsets_survive_with_the_text_untouched(text, ranges, one_token):
    record = Record(PLACE, text)
    if one_token and text.strip():
        record.tokens = [(len(text) - len(text.lstrip()), len(text.rstrip()))]
    for index, (start, length) in enumerate(ranges):
        add_entity(record, Entity(start, start + length, f"L{index}", PLACE), None, Ledger())
    doc = record_to_doc(record, NLP.vocab)
    assert doc.text == text
    assert sorted(doc_to_record(doc, PLACE, Ledger()).entities) == sorted(record.entities)


def test_docs_hold_sentences_nesting_and_places(write):
    rows = "<s>\nTrường\t_\t_\tB-ORG\tO\nHà_Nội\t_\t_\tI-ORG\tB-LOC\n</s>\n<s>\nmưa\t_\t_\tO\tO\n"
    (doc,) = read_docs(write(rows), "vi")
    assert [[token.text for token in span] for span in doc.sents] == [["Trường", "Hà Nội"], ["mưa"]]
    assert [span.label_ for span in doc.ents] == ["ORG"]
    assert [span.text for span in doc.spans["nested"]] == ["Trường Hà Nội", "Hà Nội"]
    assert doc.user_data == {"source": "corpus.txt", "lines": (2, 6)}
    assert not doc.has_unknown_spaces


def test_scores_are_kept_and_rejections_logged(write, caplog):
    ents = [{"start": 2, "end": end, "label": "LOC", "score": 0.25} for end in (5, 9)]
    (doc,) = read_docs(write(json.dumps({"text": "ở Huế", "ents": ents})), "vi")
    assert doc.user_data["._.", "score", 2, 5] == 0.25
    assert "corpus.txt:1: entity rejected" in caplog.text


def test_a_damaged_or_missing_docbin(write, tmp_path):
    with pytest.raises(InputError, match="not a spaCy DocBin"):
        read_docs(write("ở O", "corpus.spacy"), "vi")
    with pytest.raises(InputError, match="No such file"):
        read_docs(tmp_path / "missing.spacy", "vi")

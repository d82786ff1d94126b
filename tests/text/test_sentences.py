import pytest
from hypothesis import given
from hypothesis import strategies as st

import spacy_vn_ta
from spacy_vn_ta.text.batch import TokenBatch, split_sentences

NLP = spacy_vn_ta.blank("vi")
texts = st.lists(st.sampled_from([*'.!?"), \n_5m', "TP", "Ông", "đi", "...", "சு"]), max_size=15)


@pytest.mark.parametrize(
    "sentences",
    [
        "PGS.TS. Lê Khoát ở TP.HCM. |Ông dạy toán.",
        "Nhà ở P. 3, Q.1, Tp.HCM và TP. HCM. |Xa quá!",
        "சு. ப. இளவேனில் வந்தார்.|அவர் பேசினார்.",
        "Bà hỏi: “Ai đó?” |Không ai đáp... rồi im.",
        "Cầu dài 50 m. |... Xe vẫn qua.",
        "Tin mới\n|Mưa lớn ở\nmiền núi\r\n\r\n|và đồng bằng",
        "3. Mục lục\n|4. Sinh năm 1975. |Hết",
        "anh ấy về huế. |chị ở lại",
    ],
)
def test_boundaries(sentences):
    nlp = spacy_vn_ta.blank("vi")
    nlp.add_pipe("sentence_splitter")
    doc = nlp(sentences.replace("|", ""))
    assert "|".join(sentence.text_with_ws for sentence in doc.sents) == sentences


@given(st.lists(texts.map("".join), max_size=4))
def test_sentences_cover_a_doc_whatever_its_neighbours(strings):
    docs = [NLP(text) for text in strings]
    for doc, starts in zip(docs, TokenBatch(docs).sentence_starts(), strict=True):
        sentences = split_sentences(doc)
        assert "".join(sentence.text_with_ws for sentence in sentences) == doc.text
        assert [sentence.start for sentence in sentences[1:]] == starts


def test_existing_boundaries_and_entities_win():
    doc = NLP("Yahoo! Nhật mở cửa rồi đóng")
    doc.ents = [("ORG", 0, 3)]
    doc[5].is_sent_start = True
    assert [sentence.start for sentence in split_sentences(doc)] == [0, 5]


def test_underscores_are_blank_except_in_hashtags():
    batch = TokenBatch(NLP.pipe(["Hà_Nội #Huế_mưa_to a_b", "_c (#x_y)\n_"]))
    words = [batch.forms[form_id] or "_" for form_id in batch.form_ids]
    assert " ".join(words) == "Hà Nội # Huế _ mưa _ to a b c ( # x _ y )"

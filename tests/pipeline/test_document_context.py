import numpy as np

import spacy_vn_ta
from spacy_vn_ta.nn.biluo import count_tags, number_tags
from spacy_vn_ta.pipeline.document_context import add_document_votes
from spacy_vn_ta.text.batch import TokenBatch


def test_only_other_capitalised_mentions_in_the_same_doc_vote():
    batch = TokenBatch(spacy_vn_ta.blank("vi").pipe(["Thái thái Thái thái Huế", "Thái"]))
    first, second = number_tags(count_tags(2)).unit
    emissions = np.zeros((6, count_tags(2)), np.float32)
    emissions[[0, 1, 4], first] = 30
    emissions[[2, 3, 5], second] = 0.5
    before = emissions.copy()
    add_document_votes(emissions, batch, weight=1.5)
    assert np.flatnonzero((emissions != before).any(axis=1)).tolist() == [0, 2]
    assert emissions.argmax(axis=1).tolist() == [first, first, first, second, first, second]
    assert emissions[2, first] == np.float32(1.5 * np.log(2))

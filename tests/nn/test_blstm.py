import itertools

import numpy as np
import pytest
import torch

from spacy_vn_ta.nn.blstm import BLSTM
from spacy_vn_ta.nn.char_cnn import CharacterCNN


@pytest.fixture
def blstm():
    torch.manual_seed(0)
    return BLSTM(input_width=3, hidden_width=4)


def reference_lstm(blstm):
    lstm = torch.nn.LSTM(3, 4, bidirectional=True)
    ahead, back = (direction.state_dict() for direction in blstm.directions)
    lstm.load_state_dict(ahead | {f"{name}_reverse": weight for name, weight in back.items()})
    return lstm


@pytest.mark.parametrize(
    "lengths", [[1], [3, 1, 2], [256, 5], [2000], list(range(1, 90))], ids=lambda x: str(sum(x))
)
def test_equals_a_bidirectional_lstm_on_each_sentence(blstm, lengths):
    offsets = np.cumsum([0, *lengths])
    inputs, lstm = torch.randn(offsets[-1], 3), reference_lstm(blstm)
    expected = [lstm(inputs[start:end])[0] for start, end in itertools.pairwise(offsets)]
    torch.testing.assert_close(blstm(inputs, offsets), torch.cat(expected), atol=1e-4, rtol=0)


@pytest.mark.parametrize("window", [2, 3, 5])
def test_a_word_s_characters_are_read_alike_in_any_company(window):
    cnn = CharacterCNN(width=4, filters=6, window=window)
    words = ["Huế", "a", "x" * 100_000, "சென்னை", "😀"]
    torch.testing.assert_close(cnn(words), torch.cat([cnn([word]) for word in words]))

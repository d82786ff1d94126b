import itertools

import numpy as np
import pytest
import torch
from torch.nn.functional import mse_loss

from spacy_vn_ta.nn.blstm import BLSTM
from spacy_vn_ta.nn.char_cnn import CharacterCNN
from spacy_vn_ta.nn.neighbours import NeighbourLoss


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


@pytest.mark.parametrize("window", [2, 3, 4])
def test_the_character_cnn_is_a_convolution_and_a_maximum(window):
    cnn, word = CharacterCNN(width=4, filters=6, window=window), "சென்னை Huế"
    padded = " " * (window // 2) + word + " " * (window - 1 - window // 2)
    characters = cnn.embedding(torch.tensor([ord(character) % 2039 for character in padded]))
    filters = cnn.convolution.weight.view(6, window, 4).transpose(1, 2)
    responses = torch.nn.functional.conv1d(characters.T, filters, cnn.convolution.bias)
    torch.testing.assert_close(cnn([word])[0], responses.amax(dim=1))


def test_neighbour_loss_sums_the_guesses_within_each_sentence():
    torch.manual_seed(0)
    loss, offsets = NeighbourLoss(hidden_width=4, vector_width=3), np.array([0, 1, 4, 4, 6])
    states, vectors = torch.randn(6, 8), torch.randn(6, 3)
    expected = sum(
        mse_loss(loss.following(states[word, :4]), vectors[word + 1])
        + mse_loss(loss.preceding(states[word + 1, 4:]), vectors[word])
        for word in (1, 2, 4)
    )
    torch.testing.assert_close(loss(states, vectors, offsets), expected)
    assert loss(states[:1], vectors[:1], offsets[:2]) == 0

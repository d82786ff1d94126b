import gzip

import numpy as np
import pytest
import spacy
from gensim.models import KeyedVectors
from spacy.vectors import Vectors

from spacy_vn_ta.files import InputError
from spacy_vn_ta.vectors.files import read_vectors

CLEAN = "2 3\nHà_Nội 1 2 3\nhòa -0.5 1e-1 .25\n"
EXPECTED = [[1, 2, 3], [-0.5, 0.1, 0.25]]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.removeprefix("2 3\n"),
        CLEAN.rstrip(),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", " \n\n"),
        CLEAN.replace(" ", "\t"),
        CLEAN.replace(" ", "  "),
        CLEAN.replace("_", " "),
        CLEAN.replace("_", " ").removeprefix("2 3\n"),
        CLEAN.replace("2 3\n", "4 3\n", 1) + "hà_nội 9 9 9\n\u00a0 9 9 9\n",
        CLEAN.replace("2 3\n", "3 3\n", 1) + "  9 9 9\n",
        CLEAN.replace("2 3\n", "3 3\n", 1) + "tháng 5 9 9 9\n",
    ],
)
def test_spellings_of_one_file_agree(tmp_path, text):
    (tmp_path / "v.vec").write_bytes(text.encode())
    table = read_vectors(tmp_path / "v.vec")
    np.testing.assert_allclose(table.lookup(["hà_nội", "hoà"]), EXPECTED, atol=1e-3)


def test_a_compressed_file_of_many_batches_reads_as_in_gensim(tmp_path):
    theirs = KeyedVectors(4)
    keys = ["#", '"', *(f"w{i}" for i in range(5000))]
    theirs.add_vectors(keys, np.random.default_rng(0).normal(size=(len(keys), 4)))
    theirs.save_word2vec_format(str(tmp_path / "v.vec.gz"))
    ours = read_vectors(tmp_path / "v.vec.gz").lookup(keys)
    np.testing.assert_array_equal(ours, theirs.vectors.astype(np.float16))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("5 3\n", "no vectors"),
        ("just some words\n", ":1: expected a word and its numbers"),
        ("3 2\na 1 2\nb 1 2\n", ":1: the header promises 3"),
        ("a 1 2\nb 1\n", ":2: expected a word and 2 numbers, found 1"),
        ("a 1 2\nb\n", ":2: expected a word and 2 numbers, found 0"),
        ("a 1 2\nb 0.1 0.2 0.3\n", ":2: expected a word and 2 numbers, found 3"),
        ("1 2\na 1,5 2\n", ":2: expected a word and 2 numbers: .*1,5"),
        ("a 1 2\nb nan 2\n", ":2: a value is not a number"),
        ("a 1 2\nb 1e9 2\n", ":2: a value is not a number"),
        ("50000 300 5 5 2 2166136261 < >\n", "floret"),
    ],
)
def test_a_broken_file_is_named_with_its_line(tmp_path, text, message):
    (tmp_path / "v.vec").write_text(text)
    with pytest.raises(InputError, match=message):
        read_vectors(tmp_path / "v.vec")


def test_binary_and_cut_off_files_are_refused(tmp_path):
    (tmp_path / "v.bin.gz").write_bytes(gzip.compress(b"1 1\na \x00\x00\x80?"))
    (tmp_path / "v.vec.gz").write_bytes(gzip.compress(CLEAN.encode())[:-12])
    for name, message in (("v.bin.gz", "binary"), ("v.vec.gz", "ended"), ("", "expected a folder")):
        with pytest.raises(InputError, match=message):
            read_vectors(tmp_path / name)


def test_any_pipeline_folder_with_word_vectors(tmp_path):
    nlp = spacy.blank("xx")
    nlp.to_disk(tmp_path / "none")
    for word, row in zip(["Hà Nội", "hòa"], EXPECTED, strict=True):
        nlp.vocab.set_vector(word, np.float32(row))
    nlp.to_disk(tmp_path / "words")
    nlp.vocab.vectors = Vectors(data=np.ones((4, 2), "f"), mode="floret", minn=2, maxn=3)
    nlp.to_disk(tmp_path / "floret")
    table = read_vectors(tmp_path / "words")
    np.testing.assert_allclose(table.lookup(["hà_nội", "hoà"]), EXPECTED, atol=1e-3)
    for name, message in (("none", "no static word vectors"), ("floret", "floret vectors are not")):
        with pytest.raises(InputError, match=message):
            read_vectors(tmp_path / name)

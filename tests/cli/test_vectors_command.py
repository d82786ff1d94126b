import lzma

import numpy as np
import pytest
import spacy
from gensim.models import KeyedVectors
from typer.testing import CliRunner

from spacy_vn_ta.cli.main import app
from spacy_vn_ta.files import InputError
from spacy_vn_ta.vectors.files import read_vectors


@pytest.fixture
def text(tmp_path):
    lines = "học_sinh ở Huế xem https://a.vn/1\n" * 5 + "Bà Trịnh Thúy Hòa sống ở Huế nhé\n" * 3
    (tmp_path / "text.txt.xz").write_bytes(lzma.compress(lines.encode()))
    return tmp_path / "text.txt.xz"


def run(output, *arguments):
    options = ["--output", output, "--lang", "vi", "--dimension", 8, "--buckets", 50, *arguments]
    return CliRunner().invoke(app, ["vectors", *map(str, options)], catch_exceptions=False)


def test_the_output_opens_in_gensim_in_spacy_and_here(text, tmp_path):
    run(tmp_path / "out", text, "--pairs", 10, "--capitalisation")
    theirs = KeyedVectors.load_word2vec_format(str(tmp_path / "out/vectors.vec"))
    assert {"học", "học_sinh", "HTTP", "thuý"} <= set(theirs.index_to_key)
    assert theirs.vector_size == 10
    for path in (tmp_path / "out", tmp_path / "out/vectors.vec"):
        ours = read_vectors(path).lookup(theirs.index_to_key)
        np.testing.assert_allclose(ours, theirs.vectors, atol=1e-3)
    np.testing.assert_allclose(spacy.load(tmp_path / "out")("Huế").vector, theirs["huế"], atol=1e-5)


@pytest.mark.parametrize("options", [["--method", "fasttext"], ["--subwords"]])
def test_subwords_give_unseen_words_a_vector_until_another_run_replaces_them(
    text, tmp_path, options
):
    run(tmp_path / "out", text, *options, "--capitalisation")
    (unseen,) = read_vectors(tmp_path / "out").lookup(["sinhh"])
    assert unseen[:8].all() and unseen[8:].tolist() == [0.5, 0.5]
    run(tmp_path / "out", text, "--method", "glove")
    assert not read_vectors(tmp_path / "out").lookup(["sinhh"]).any()


def test_corpora_as_text_and_as_exclusions(text, tiny_corpus, tmp_path):
    run(tmp_path / "with", tiny_corpus, "--min-count", 1)
    assert read_vectors(tmp_path / "with").lookup(["trịnh"]).any()
    result = run(tmp_path / "without", text, "--exclude", tiny_corpus)
    assert "Left out 3 lines" in result.output
    assert read_vectors(tmp_path / "without").lookup(["trịnh", "huế"]).any(axis=1).tolist() == [
        0,
        1,
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "fewer than two words"), (b"a b c\n", "--min-count"), (b"a\n\xe9\n", ":2: not UTF-8")],
)
def test_bad_text_writes_nothing(tmp_path, content, message):
    (tmp_path / "bad.txt").write_bytes(content)
    with pytest.raises(InputError, match=message):
        run(tmp_path / "out", tmp_path / "bad.txt")
    assert [path.name for path in tmp_path.iterdir()] == ["bad.txt"]


def test_other_folders_and_options_that_clash_are_refused(text, tmp_path):
    with pytest.raises(InputError, match="holds other files"):
        run(tmp_path, text)
    assert run(tmp_path / "out", text, "--pairs", 5, "--method", "glove").exit_code == 2

import json

import pytest
import spacy

from spacy_vn_ta.files import InputError
from spacy_vn_ta.tagging import tag_files, worker


@pytest.fixture
def loaded(ruler, monkeypatch):
    """The pipeline object that this process will tag with."""
    nlp = spacy.load(ruler)
    monkeypatch.setattr(worker, "load_pipeline", lambda name, gpu_id: nlp)
    worker._load.cache_clear()
    yield nlp
    worker._load.cache_clear()


@spacy.Language.component("score_by_length")
def score_by_length(doc):
    for entity in doc.ents:
        doc.user_data["._.", "score", entity.start_char, entity.end_char] = 1 / len(entity.text)
    return doc


def test_scores_are_written(loaded, tagged):
    loaded.add_pipe("score_by_length")
    assert [ent["score"] for ent in tagged("a.txt", "Huế, Lê Khoát")[0]["ents"]] == [0.3333, 0.125]


def test_the_vocabulary_stops_growing(loaded, ruler, many_chunks, tmp_path, monkeypatch):
    monkeypatch.setattr(worker, "MAX_NEW_WORDS", 20)
    before = len(list(loaded.vocab))
    tag_files(ruler, many_chunks, tmp_path / "out.jsonl")
    assert 20 < len(list(loaded.vocab)) - before <= 25
    for line in (tmp_path / "out.jsonl").read_bytes().splitlines():
        assert [ent["label"] for ent in json.loads(line)["ents"]] == ["PER", "LOC"]


def test_a_worker_refuses_a_different_copy_of_the_pipeline(ruler):
    with pytest.raises(InputError, match="other files"):
        worker._load(worker.Pipeline(str(ruler), "another digest", -1))


def test_a_missing_gpu_or_pipeline_is_one_line(ruler, many_chunks, tmp_path):
    with pytest.raises(InputError, match="--gpu-id 99"):
        tag_files(ruler, many_chunks, tmp_path / "out.jsonl", gpu_id=99)
    with pytest.raises(InputError, match="not a pipeline"):
        tag_files("no_such_pipeline", many_chunks, tmp_path / "out.jsonl")
    assert list(tmp_path.iterdir()) == [many_chunks]

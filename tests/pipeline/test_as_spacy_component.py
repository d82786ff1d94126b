"""`crf_ner` beside other components, in other pipelines and in other processes."""

import pickle
import subprocess
import sys

import pytest
import spacy
import srsly
from spacy.tokens import Doc

import spacy_vn_ta

TEXT = "Ông Nguyễn Văn An đến Hà Nội."
NAMES = [("Nguyễn Văn An", "PER"), ("Hà Nội", "LOC")]


def names(doc):
    return [(ent.text, ent.label_) for ent in doc.ents]


@pytest.mark.parametrize("label", ["LOC", "BRAND"])
def test_earlier_entities_are_kept_and_constrain_decoding(trained, label):
    ruler = trained.add_pipe("entity_ruler", first=True)
    ruler.add_patterns([{"label": label, "pattern": "An đến", "id": "x"}])
    doc = trained(TEXT)
    assert {("An đến", label), NAMES[1]} <= set(names(doc))
    assert [ent._.score is None for ent in doc.ents] == [ent.id_ == "x" for ent in doc.ents]


def test_blocked_tokens_stay_blocked(trained):
    doc = trained.make_doc(TEXT)
    doc.set_ents([], blocked=[doc[5:7]], default="unmodified")
    assert names(trained(doc)) == NAMES[:1]
    assert [token.ent_iob_ for token in doc[5:7]] == ["B", "B"]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_several_processes_equal_one(trained_path, tmp_path, method):
    script = tmp_path / "tag.py"
    script.write_text(f"""
import multiprocessing, spacy, torch
if __name__ == "__main__":
    multiprocessing.set_start_method({method!r})
    torch.set_num_threads(2)
    nlp = spacy.load({str(trained_path)!r})
    texts = [{TEXT!a} * 200, "", {TEXT!a}, " "] * 3
    def run(n):
        docs = nlp.pipe(texts, n_process=n, batch_size=2)
        return [[(e.text, e.label_, round(e._.score, 3)) for e in doc.ents] for doc in docs]
    one = run(1)
    assert one[2] and run(2) == one
""")
    subprocess.run([sys.executable, script], check=True, timeout=300)


def test_pickling(trained):
    expected = [ent._.score for ent in trained(TEXT).ents]
    assert [ent._.score for ent in pickle.loads(pickle.dumps(trained))(TEXT).ents] == expected


def test_memory_zone(trained):
    before = len(trained.vocab.strings)
    for number in range(3):
        with trained.memory_zone():
            assert names(trained(f"{TEXT} Lạ{number} lẫm{number}"))[:2] == NAMES
    assert len(trained.vocab.strings) == before


def test_sourced_beside_spacy_s_word_tokenizer(trained):
    nlp = spacy.blank("vi")
    nlp.add_pipe("crf_ner", source=trained)
    doc = nlp(TEXT)
    assert "Hà Nội" in [token.text for token in doc]
    assert names(doc) == NAMES


def test_a_model_of_words_does_not_silently_read_syllables(examples_for, fit):
    spacy.util.fix_random_seed(0)
    words = spacy.blank("vi")
    words.add_pipe("crf_ner")
    fit(words, examples_for(words, ["Ông [Nguyễn Văn An|PER] đến [Hà Nội|LOC]."]), steps=20)
    assert names(words(TEXT)) == NAMES
    with pytest.warns(UserWarning, match="learned on words"):
        words(Doc(words.vocab, TEXT.replace(".", " .").split()))


def test_listens_to_a_shared_tok2vec(examples_for, fit):
    spacy.util.fix_random_seed(0)
    nlp = spacy_vn_ta.blank("vi")
    nlp.add_pipe("tok2vec")
    listener = {"@architectures": "spacy.Tok2VecListener.v1", "width": 96}
    nlp.add_pipe("crf_ner", config={"model": listener})
    fit(nlp, examples_for(nlp), steps=40)
    assert names(nlp(TEXT)) == NAMES
    nlp.replace_listeners("tok2vec", "crf_ner", ["model"])
    nlp.remove_pipe("tok2vec")
    assert names(nlp(TEXT)) == NAMES


def test_continued_training_with_a_new_label(trained, examples_for, fit):
    examples = examples_for(trained)
    optimizer = trained.resume_training()
    fit(trained, examples, steps=1, optimizer=optimizer)
    assert trained.get_pipe("crf_ner").add_label("FOOD") == 1
    assert names(trained(TEXT)) == NAMES
    examples += examples_for(trained, ["Em ăn [phở bò|FOOD] vào [thứ hai|DAY]."])
    fit(trained, examples, optimizer=optimizer)
    restored = spacy.util.load_model_from_config(trained.config).from_bytes(trained.to_bytes())
    assert restored.evaluate(examples)["ents_f"] == 1


def test_a_later_format_is_refused(trained, tmp_path):
    trained.to_disk(tmp_path)
    settings = tmp_path / "crf_ner" / "cfg"
    srsly.write_json(settings, srsly.read_json(settings) | {"format_version": 99})
    with pytest.raises(ValueError, match="upgrade"):
        spacy.load(tmp_path)

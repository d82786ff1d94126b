"""Every config trains, and every registered name resolves, with no code imported by hand."""

import configparser
import random
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from spacy.cli.train import train
from spacy.tokens import Doc, DocBin

from spacy_vn_ta.layers.blstm import find_shim
from spacy_vn_ta.training.augmenters import create_case_augmenter, create_diacritics_augmenter
from spacy_vn_ta.training.batcher import create_batcher
from spacy_vn_ta.training.reader import create_sentence_reader
from spacy_vn_ta.training.runs import installed_configs


def train_briefly(name, corpus, output, steps=3, **overrides):
    settings = {"paths.train": str(corpus), "paths.dev": str(corpus), "training.max_steps": steps}
    train(installed_configs()[name], output, overrides=settings | overrides)
    return spacy.load(output / "model-last")


@pytest.fixture
def vectors(tmp_path):
    path = tmp_path / "tiny.vec"
    path.write_text("3 2\nÔNG 1 0\nhà_nội 0 1\nhuế 1 1\n", encoding="utf-8")
    return str(path)


@pytest.mark.parametrize("name", ["vi", "ta", "vi_paper"])
@pytest.mark.parametrize("with_vectors", [False, True])
def test_small_configs(name, with_vectors, vectors, tiny_corpus, tmp_path, capsys):
    overrides = {"paths.vectors": vectors} if with_vectors else {}
    nlp = train_briefly(name, tiny_corpus, tmp_path / "out", **overrides)
    assert ("3 vectors of width 2 cover" in capsys.readouterr().out) == with_vectors
    assert nlp.get_pipe("crf_ner").labels == ("LOC", "LOC-CITY", "ORG", "PER")
    assert nlp("Ông An đến Hà Nội.").has_annotation("ENT_IOB", require_complete=True)


def test_the_tamil_config_learns_to_guess_neighbours(vectors, tiny_corpus, tmp_path):
    overrides = {"paths.vectors": vectors, "training.optimizer.weight_decay": 0.0}
    before, after = (
        find_shim(nlp.get_pipe("crf_ner").model).encoder.neighbours.following.weight
        for steps in (1, 5)
        for nlp in [train_briefly("ta", tiny_corpus, tmp_path / str(steps), steps, **overrides)]
    )
    assert not before.equal(after)


def test_a_broken_vector_file_is_one_line(vectors, tiny_corpus, tmp_path, capsys):
    Path(vectors).write_text("2 2\na 1 0\nb 1 x\n")
    with pytest.raises(SystemExit):
        train_briefly("vi", tiny_corpus, tmp_path / "out", **{"paths.vectors": vectors})
    assert f"{vectors}:3:" in capsys.readouterr().out


def test_transformer_config_with_a_tiny_random_model(tiny_corpus, examples_for, tmp_path):
    pytest.importorskip("spacy_transformers")
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import PreTrainedTokenizerFast, XLMRobertaConfig, XLMRobertaModel

    docs = DocBin().from_disk(tiny_corpus).get_docs(spacy.vocab.Vocab())
    words = ["<s>", "<pad>", "<unk>", *sorted({token.text for doc in docs for token in doc})]
    pieces = Tokenizer(models.WordLevel({word: i for i, word in enumerate(words)}, "<unk>"))
    pieces.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=pieces, pad_token="<pad>")
    tokenizer.model_max_length = 200
    tokenizer.save_pretrained(tmp_path / "tiny")
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    config = XLMRobertaConfig(vocab_size=len(words), num_hidden_layers=2, **sizes)
    XLMRobertaModel(config).save_pretrained(tmp_path / "tiny")

    overrides = {
        "components.crf_ner.model.name": str(tmp_path / "tiny"),
        "components.crf_ner.model.frozen_share": 0.0,
        "training.optimizer.learn_rate.initial_rate": 0.02,
        "training.optimizer.learn_rate.warmup_steps": 2,
    }
    nlp = train_briefly("transformer", tiny_corpus, tmp_path / "out", steps=60, **overrides)
    examples = examples_for(nlp)
    assert nlp.evaluate(examples)["ents_f"] > 0.7
    empty, long = nlp.pipe(["", "Bà Ngà gặp bà Ngà và " * 100])
    assert not empty.ents and long.ents[-1].start > 500


def test_entry_points_resolve_in_a_fresh_process_and_import_lightly():
    setup = configparser.ConfigParser()
    setup.read(Path(__file__).parents[2] / "setup.cfg")
    names = [
        (group.split("_", 1)[1], line.split(" = ")[0])
        for group, lines in setup["options.entry_points"].items()
        if group not in ("console_scripts", "spacy_factories")
        for line in lines.strip().splitlines()
    ]
    code = f"""
import sys, spacy
nlp = spacy.blank("en")
assert all(map(nlp.has_factory, ["crf_ner", "svm_ner", "error_analysis", "sentence_splitter"]))
assert not {{"numba", "gensim", "spacy_vn_ta.nn"}} & set(sys.modules)
for registry, name in {names}:
    spacy.registry.get(registry, name)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_reader_cuts_articles_into_their_sentences(trained, examples_for, tmp_path):
    sentences = [eg.reference for eg in examples_for(trained) if eg.text.endswith(".")]
    endless = examples_for(trained, ["và " * 249 + "[Lê Văn Khoát|PER]" + " và" * 300])[0].reference
    DocBin(docs=[Doc.from_docs(sentences), trained.make_doc(""), endless]).to_disk(
        tmp_path / "a.spacy"
    )
    examples = create_sentence_reader(str(tmp_path))(trained)
    found = [(eg.text.strip(), str(eg.reference.ents)) for eg in examples]
    assert found[:-3] == [(doc.text, str(doc.ents)) for doc in sentences]
    assert [len(example) for example in examples[-3:]] == [252, 250, 50]
    assert not any(example.predicted.has_annotation("ENT_IOB") for example in examples)


def test_batcher_augments_anew_and_keeps_entities(trained, examples_for):
    random.seed(0)
    augmenters = {"case": create_case_augmenter(0.4, 0.2), "bare": create_diacritics_augmenter(0.5)}
    batch = create_batcher(20, augmenters)
    examples = examples_for(trained, ["Bà [Ngà|PER] ở [Đà Nẵng|LOC]."] * 40)
    first, second = ([eg for part in batch(examples) for eg in part] for _ in range(2))
    assert len(first) == 40 and [eg.text for eg in first] != [eg.text for eg in second]
    assert all(eg.predicted.text == eg.reference.text for eg in first)
    spellings = {"Đà Nẵng", "đà nẵng", "ĐÀ NẴNG", "Da Nang", "da nang", "DA NANG"}
    assert {eg.reference.ents[1].text for eg in first + second} == spellings


def test_a_sourced_and_frozen_component_is_left_as_it_was(trained_path, tiny_corpus, tmp_path):
    paths = {"paths.train": str(tiny_corpus), "paths.dev": str(tiny_corpus)}
    config = spacy.util.load_config(installed_configs()["vi"], overrides=paths)
    config["nlp"]["pipeline"] = ["old", "crf_ner"]
    config["components"]["old"] = {"source": str(trained_path), "component": "crf_ner"}
    config["training"].update(frozen_components=["old"], max_steps=2)
    config.to_disk(tmp_path / "frozen.cfg", interpolate=False)
    train(tmp_path / "frozen.cfg", tmp_path)
    frozen = spacy.load(tmp_path / "model-last").get_pipe("old")
    assert frozen.model.to_bytes() == spacy.load(trained_path).get_pipe("crf_ner").model.to_bytes()

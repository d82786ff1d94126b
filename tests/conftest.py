import pytest
import spacy
from hypothesis import HealthCheck, settings
from spacy.tokens import DocBin
from spacy.training import Example

import spacy_vn_ta

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

SENTENCES = [
    "Ông [Nguyễn Văn An|PER] đến [Hà Nội|LOC].",
    "Bà [Trịnh Thúy Hòa|PER] sống ở [Huế|LOC].",
    "[Lê Thị Diệu|PER] ở [Huế|LOC]",
    "Anh [Đỗ Đình Khoát|PER] làm cho [Công ty Sao Mai|ORG] ở [TP.HCM|LOC].",
    "Bà [Ngà|PER] gặp bà [Ngà|PER].",
    "Hôm nay trời mưa và gió và lạnh và buồn.",
    "Chị bán rau và cá và gạo và [Lê Văn Khoát|PER] mua.",
    "Họ về [Đà Nẵng|LOC-CITY] ăn tết.",
]


def parse_marked(nlp, marked):
    """A Doc from text in which `[name|LABEL]` marks the entities."""
    text, spans = "", []
    for part in marked.replace("]", "[").split("["):
        name, _, label = part.partition("|")
        if label:
            spans.append((len(text), len(text) + len(name), label))
        text += name
    doc = nlp.make_doc(text)
    doc.ents = [doc.char_span(*span) for span in spans]
    return doc


def make_examples(nlp, sentences=SENTENCES):
    references = [parse_marked(nlp, sentence) for sentence in sentences]
    return [Example(nlp.make_doc(doc.text), doc) for doc in references]


def fit_pipeline(nlp, examples, steps=60, optimizer=None):
    optimizer = optimizer or nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0.01
    for _ in range(steps):
        nlp.update(examples, sgd=optimizer, drop=0.1)
    return nlp


@pytest.fixture(scope="session")
def examples_for():
    return make_examples


@pytest.fixture(scope="session")
def fit():
    return fit_pipeline


@pytest.fixture(scope="session")
def trained_path(tmp_path_factory):
    """A small Vietnamese pipeline that knows SENTENCES by heart."""
    spacy.util.fix_random_seed(0)
    nlp = spacy_vn_ta.blank("vi")
    nlp.add_pipe("crf_ner", config={"model": {"input_width": 32, "hidden_width": 32}})
    path = tmp_path_factory.mktemp("trained")
    fit_pipeline(nlp, make_examples(nlp)).to_disk(path)
    return path


@pytest.fixture
def trained(trained_path):
    return spacy.load(trained_path)


@pytest.fixture(scope="session")
def tiny_corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "tiny.spacy"
    DocBin(docs=[eg.reference for eg in make_examples(spacy_vn_ta.blank("vi"))]).to_disk(path)
    return path

"""The ready pipelines on corpora that they never saw, and what fine-tuning them brings.

python benchmarks/ready.py [--fine-tune]
"""

import argparse
import random
from contextlib import redirect_stdout
from io import StringIO

import spacy
from runs import RUNS, print_header, print_row
from scoring import score, test_docs
from spacy.tokens import DocBin

import spacy_vn_ta
from spacy_vn_ta.training import runs
from spacy_vn_ta.training.reader import create_sentence_reader

LABELS = {label: label[:3] for label in ("PER", "LOC", "ORG", "PERSON", "LOCATION", "ORGANIZATION")}
CORPORA = {"vlsp2016": "vi", "vlsp2018": "vi", "tweets": "ta"}
N_SENTENCES, N_DEV_SENTENCES = 200, 50


def fine_tuning_gain(corpus: str, lang: str) -> tuple[float, float]:
    """F1 after learning a few sentences, from nothing and from the ready pipeline."""
    examples = create_sentence_reader(f"corpus/{corpus}/train.spacy")(spacy_vn_ta.blank(lang))
    sample = [
        eg.reference for eg in random.Random(0).sample(examples, N_SENTENCES + N_DEV_SENTENCES)
    ]
    for doc in sample:
        doc.ents = [(LABELS[e.label_], e.start, e.end) for e in doc.ents if e.label_ in LABELS]
    folder = RUNS / f"few_{corpus}"
    folder.mkdir(parents=True, exist_ok=True)
    settings = dict(runs.FINE_TUNING)
    for part, docs in (("train", sample[:N_SENTENCES]), ("dev", sample[N_SENTENCES:])):
        DocBin(docs=docs).to_disk(folder / f"{part}.spacy")
        settings[f"paths.{part}"] = str(folder / f"{part}.spacy")
    with redirect_stdout(StringIO()):
        runs.train(lang, folder / "new", settings)
        runs.fine_tune(lang, folder / "tuned", settings)
    new, tuned = (spacy.load(folder / name / "model-best") for name in ("new", "tuned"))
    gold = test_docs(corpus, lang)
    return score(new.pipe, gold, LABELS), score(tuned.pipe, gold, LABELS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fine-tune", action="store_true")
    fine_tune = parser.parse_args().fine_tune
    extra = [f"{N_SENTENCES} sentences, from nothing", "Fine-tuned"] if fine_tune else []
    print_header("Corpus", "Ready", "PER", "LOC", "ORG", *extra)
    for corpus, lang in CORPORA.items():
        tag, gold = spacy_vn_ta.load(lang).pipe, test_docs(corpus, lang)
        scores = [score(tag, gold, LABELS)]
        for label in ("PER", "LOC", "ORG"):
            scores.append(score(tag, gold, {k: v for k, v in LABELS.items() if v == label}))
        if fine_tune:
            scores += fine_tuning_gain(corpus, lang)
        print_row(corpus, *(f"{value:.1f}" for value in scores))


if __name__ == "__main__":
    main()

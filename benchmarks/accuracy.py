"""Strict F1 from raw text on the test sets: ours over three seeds, and peers on the same splits.

    python benchmarks/accuracy.py [PART ...]

First run the workflows that train seed 0: all, vietnamese, distill, tamil, distill-tamil, multiner.
"""

import argparse
import statistics
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import peers
import spacy
from runs import ONE_THREAD, RUNS, print_header, print_row, train
from scoring import score, test_docs, test_sentences
from spacy.tokens import Doc

from spacy_vn_ta.pipeline.evaluation import analyze_pipeline

SEEDS = (1, 2)
# Each corpus's language, and the name that its workflow gives its vectors and pipeline.
CORPORA = {"vlsp2016": ("vi", "vi"), "tweets": ("ta", "ta"), "multiner": ("ta", "multiner")}
# The text that the distill workflows label, and how many words of it.
UNLABELLED = {
    "vlsp2016": (["news.txt.xz"], 3_000_000),
    "tweets": (["social.txt.xz", "news.txt.xz"], 500_000),
}


def report(corpus: str, system: str, scores: list[float]) -> None:
    spread = f"{min(scores):.2f} to {max(scores):.2f}" if len(scores) > 1 else ""
    print_row(corpus, system, f"{statistics.mean(scores):.2f}", spread)


def report_ours(corpus: str, system: str, pipelines: list[Path]) -> None:
    lang = CORPORA[corpus][0]
    gold, loaded = test_docs(corpus, lang), [spacy.load(path) for path in pipelines]
    reports = [analyze_pipeline(nlp, gold, robustness=lang == "vi") for nlp in loaded]
    report(corpus, system, [100 * each["f1"] for each in reports])
    if lang != "vi":
        return
    for variant in ("lower case", "upper case", "no diacritics"):
        scores = [100 * each["robustness"][variant]["f1"] for each in reports]
        report(corpus, f"{system}, {variant}", scores)
    sentences = test_sentences(corpus)
    report(corpus, f"{system}, by sentence", [score(nlp.pipe, sentences) for nlp in loaded])
    for nlp in loaded:
        nlp.get_pipe("crf_ner").context_weight = 0
    report(corpus, f"{system}, `context_weight = 0`", [score(nlp.pipe, gold) for nlp in loaded])


def gold_only(corpus: str) -> None:
    lang, name = CORPORA[corpus]
    config, vectors = f"configs/{lang}.cfg", f"--paths.vectors=vectors/{name}"
    others = [train(f"{name}_{n}", config, corpus, vectors, f"--system.seed={n}") for n in SEEDS]
    report_ours(corpus, f"`{lang}`", [Path("training", name, "model-best"), *others])


def tweets_and_sample() -> None:
    """The embedded sample has the tweets' labels, so it can simply be added to them."""
    both = '--paths.train=["corpus/tweets/train.spacy","corpus/sample_ta/train.spacy"]'
    options = ("configs/ta.cfg", "tweets", "--paths.vectors=vectors/ta", both)
    runs = [train(f"ta_sample_{n}", *options, f"--system.seed={n}") for n in (0, *SEEDS)]
    report_ours("tweets", "`ta`, with the embedded sample", runs)


def distilled(corpus: str, data: Path) -> None:
    lang, (texts, words) = CORPORA[corpus][0], UNLABELLED[corpus]
    first = Path("training", f"{lang}_distilled")
    pipelines = [first / "model-best"]
    for seed in SEEDS:
        output = RUNS / f"{first.name}_{seed}"
        pipelines.append(output / "model-best")
        if not (output / "model-last").exists():
            options = f"""-m spacy_vn_ta distill training/transformer_{lang}/model-best
                --lang {lang} --train corpus/{corpus}/train.spacy --dev corpus/{corpus}/dev.spacy
                --exclude corpus/{corpus}/test.spacy --vectors vectors/{lang} --output {output}
                --words {words} --labels {first / "labels"}"""
            files = [data / lang / "text" / text for text in texts]
            arguments = [sys.executable, *options.split(), *files, f"--system.seed={seed}"]
            subprocess.run(arguments, env=ONE_THREAD, stdout=sys.stderr, check=True)
    report_ours(corpus, f"`{lang}`, distilled", pipelines)


def trained_peers(corpus: str) -> None:
    lang = CORPORA[corpus][0]
    # They were trained on sentences, and get them.
    gold = test_sentences(corpus)
    report(corpus, "spaCy `ner`", [score(spacy.load(peers.spacy_ner(corpus, lang)).pipe, gold)])
    crfsuite: Callable[[str], Doc] = peers.crfsuite_on_docs(corpus, lang)
    report(corpus, "CRFsuite", [score(lambda texts: map(crfsuite, texts), gold)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = [*CORPORA, *(f"distilled-{corpus}" for corpus in UNLABELLED), "sample"]
    parts += [f"peers-{corpus}" for corpus in CORPORA]
    parser.add_argument("parts", nargs="*", default=parts, help=" ".join(parts))
    parser.add_argument("--data", type=Path, default=Path("data"))
    options = parser.parse_args()
    print_header("Corpus", "System", "F1", "Range over seeds")
    for part in options.parts:
        if part.startswith("distilled-"):
            distilled(part.removeprefix("distilled-"), options.data)
        elif part == "sample":
            tweets_and_sample()
        elif part.startswith("peers-"):
            trained_peers(part.removeprefix("peers-"))
        else:
            gold_only(part)


if __name__ == "__main__":
    main()

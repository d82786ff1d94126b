"""Our speed as a ratio to the peers', in one run, on one thread each.

    python benchmarks/speed.py [--data FOLDER] [--gpu-id N] [PART ...]

Needs the pipelines of benchmarks/accuracy.py, corpus/vlsp2018 and benchmarks/requirements.txt.
Every measurement is a fresh process. The first tenth of each text warms it up; the rest is timed.
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import peers
import spacy
from runs import ONE_THREAD, RUNS, print_header, print_row, progress
from spacy.training import Example

import spacy_vn_ta
from spacy_vn_ta.corpora import read_docs
from spacy_vn_ta.files import read_lines
from spacy_vn_ta.pipeline.scorer import score_entities
from spacy_vn_ta.text.batch import split_sentences

HERE = Path(__file__).parent
OURS = {"vi": "training/vi/model-best", "ta": "training/ta/model-best"}
CORPUS = {"vi": "vlsp2016", "ta": "tweets"}
# The slowest peers get this share of a text.
SHARES = {"underthesea": 0.1, "spacy": 0.4}


def run(*arguments: object) -> str:
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(
        command, env=ONE_THREAD, stdout=subprocess.PIPE, check=True
    ).stdout.decode()


def measure(*arguments: object) -> dict[str, float]:
    return json.loads(run(HERE / "speed_worker.py", *arguments).splitlines()[-1])


def seconds(*arguments: object) -> float:
    start = time.perf_counter()
    run(*arguments)
    return time.perf_counter() - start


def write_texts(data: Path) -> dict[tuple[str, str], Path]:
    """Text that no timed pipeline was trained or tuned on with labels."""
    nlp = spacy_vn_ta.blank("vi")
    articles = [doc.text for doc in read_docs("corpus/vlsp2018/train.spacy", "vi")]
    posts, news = (
        [line for _, line in read_lines(data / f"ta/text/{name}.txt.xz") if line]
        for name in ("social", "news")
    )
    texts = {
        ("vi", "sentences"): [s.text.strip() for a in articles for s in split_sentences(nlp(a))],
        ("vi", "articles"): articles,
        ("ta", "tweets"): posts,
        ("ta", "articles"): [" ".join(news[i : i + 25]) for i in range(0, len(news), 25)],
    }
    paths = {key: RUNS / f"text_{'_'.join(key)}.json" for key in texts}
    for key, path in paths.items():
        path.write_text(json.dumps(texts[key]))
    return paths


def prediction(data: Path, gpu_id: int) -> None:
    print_header("Text", "System", "k chars/s", "Ours is", "F1", "Peak MB", "ms a text", "Ours is")
    for (lang, kind), path in write_texts(data).items():
        systems = {"ours": OURS[lang], "spacy": peers.spacy_ner(CORPUS[lang], lang)}
        if kind == "sentences" and gpu_id < 0:
            systems |= {"crfsuite": "-", "underthesea": "-"}
        if kind == "tweets":
            systems["svm_ner"] = "training/ta_paper/model-best"
        results = {}
        for system, pipeline in systems.items():
            scored = CORPUS[lang] if kind != "articles" else "-"
            options = (system, pipeline, lang, path, SHARES.get(system, 1), scored, gpu_id)
            results[system] = result = measure("predict", *options)
            # The SVM is ours too, and is set against spaCy.
            fast, slow = (
                (result, results["spacy"]) if system == "svm_ner" else (results["ours"], result)
            )
            print_row(
                f"{lang} {kind}",
                system,
                f"{result['rate'] / 1000:,.0f}",
                f"{fast['rate'] / slow['rate']:.1f}x" if system != "ours" else "",
                f"{result['f1']:.1f}" if "f1" in result else "",
                f"{result['peak_mb']:,.0f}",
                f"{result['latency'] * 1000:.2f}",
                f"{slow['latency'] / fast['latency']:.1f}x" if system != "ours" else "",
            )
            if (lang, kind, system) == ("vi", "articles", "ours"):
                share = result["share_of_peak"]
    print(
        f"\nThe BLSTM's multiplications run at {share:.0%} of the peak rate, over the whole path."
    )


def precision() -> None:
    """What the default fixed-point arithmetic changes, on the dev sets."""
    print_header("Pipeline", "F1", "F1 in float32", "Entities that differ", "Largest score change")
    for lang, pipeline in OURS.items():
        gold, f1, found = list(read_docs(f"corpus/{CORPUS[lang]}/dev.spacy", lang)), [], []
        for reduced in (True, False):
            config = {"components.crf_ner.model.reduced_precision": reduced}
            docs = list(spacy.load(pipeline, config=config).pipe(doc.text for doc in gold))
            f1.append(f"{100 * score_entities(map(Example, docs, gold))['ents_f']:.2f}")
            numbered = ((index, ent) for index, doc in enumerate(docs) for ent in doc.ents)
            found.append({(index, e.start, e.end, e.label_): e._.score for index, e in numbered})
        fixed, exact = found
        change = max(abs(fixed[key] - exact[key]) for key in fixed.keys() & exact.keys())
        print_row(lang, *f1, f"{len(fixed.keys() ^ exact.keys())} of {len(exact)}", f"{change:.3f}")


def loading() -> None:
    print_header("Load and first Doc", "Ours, s", "spaCy, s", "Ours takes")
    for lang, pipeline in OURS.items():
        pipelines = (pipeline, peers.spacy_ner(CORPUS[lang], lang))
        times = [[measure("load", each) for _ in range(3)] for each in pipelines]
        for key, name in (("total", "with `import spacy`"), ("load", "after it")):
            ours, theirs = (min(trial[key] for trial in trials) for trials in times)
            print_row(f"{lang}, {name}", f"{ours:.2f}", f"{theirs:.2f}", f"{ours / theirs:.2f}x")


def training() -> None:
    print_header("Training on VLSP 2016", "Ours", "Peer", "Ours is")
    theirs, best = max(progress("spacy_vlsp2016")["evaluations"], key=lambda point: point[1])
    ours = next(at for at, f1 in progress("vi_1")["evaluations"] if f1 >= best)
    name = f"CPU seconds to spaCy's best dev F1, {best}"
    print_row(name, f"{ours:.0f}", f"{theirs:.0f}", f"{theirs / ours:.1f}x")
    ours, theirs = (measure("train", system)["rate"] for system in ("ours", "flair"))
    print_row(
        "Tokens a second, and flair's", f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.1f}x"
    )


def growth() -> None:
    """A command's time on one article of VLSP 2016's training set, a tenth of it, and all."""
    print_header("Command", "Start-up, s", "A tenth, s", "Whole, s", "Growth")
    with TemporaryDirectory() as scratch:
        whole, out = Path(scratch, "whole.jsonl"), Path(scratch, "out")
        run("-m", "spacy_vn_ta", "convert", "corpus/vlsp2016/train.spacy", whole, "--lang", "vi")
        lines = whole.read_text(encoding="utf-8").splitlines(keepends=True)
        inputs = [Path(scratch, "least.jsonl"), Path(scratch, "tenth.jsonl"), whole]
        inputs[0].write_text(lines[0], encoding="utf-8")
        inputs[1].write_text("".join(lines[::10]), encoding="utf-8")
        commands = {
            "convert": f"{{0}} {out}.spacy --lang vi",
            "errors": f"{{0}} --lang vi --model {OURS['vi']}",
            "audit": "{0} --lang vi",
            "tag": f"{OURS['vi']} {{0}} {{0}}.tagged.jsonl --processes 1",
        }
        for name, options in commands.items():
            least, tenth, full = (
                seconds("-m", "spacy_vn_ta", name, *options.format(path).split()) for path in inputs
            )
            print_row(name, *(f"{t:.1f}" for t in (least, tenth, full)), f"{full / tenth:.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--gpu-id", type=int, default=-1, help="Target: 3x spaCy on the same GPU.")
    options = parser.parse_args()
    news = options.data / "vi/text/news.txt.xz"
    parts = {
        "prediction": lambda: prediction(options.data, options.gpu_id),
        "precision": precision,
        "loading": loading,
        "training": training,
        "growth": growth,
        "vectors": lambda: print(run(HERE / "vectors.py", news, "--threads", 1)),
        "error-types": lambda: print(run(HERE / "error_types.py")),
    }
    for name in options.parts or parts:
        parts[name]()
        print()


if __name__ == "__main__":
    main()

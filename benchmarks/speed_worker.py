"""One measurement of benchmarks/speed.py, printed as JSON. Imports are late, to be timed too."""

import json
import resource
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from time import perf_counter

SINGLE_TEXTS = 1000
TRAINING_SENTENCES = 3000


def load(pipeline: str) -> dict[str, float]:
    start = perf_counter()
    import spacy

    imported = perf_counter()
    _ = spacy.load(pipeline)("Ông Nguyễn Văn An đến Hà Nội. கயல்விழி மதுரை வந்தார்.").ents
    return {"total": perf_counter() - start, "load": perf_counter() - imported}


def predict(
    system: str, pipeline: str, lang: str, path: str, share: str, corpus: str, gpu_id: str
) -> dict[str, float]:
    import peers
    import scoring

    from spacy_vn_ta.loading import load_pipeline

    if system == "crfsuite":
        tag = peers.crfsuite("vlsp2016", lang)
        from pyvi import ViTokenizer

        one: Callable = lambda text: tag(ViTokenizer.spacy_tokenize(text)[0])  # noqa: E731
        as_doc = peers.crfsuite_on_docs("vlsp2016", lang)
    elif system == "underthesea":
        from underthesea import ner as one

        as_doc = peers.underthesea_on_docs()
    else:
        as_doc = nlp = load_pipeline(pipeline, int(gpu_id))
        one = lambda text: nlp(text).ents  # noqa: E731

    def many(texts: list[str]) -> Iterable:
        return map(one, texts) if pipeline == "-" else (doc.ents for doc in nlp.pipe(texts))

    texts = json.loads(Path(path).read_text())
    texts = texts[: int(len(texts) * float(share))]
    tenth = len(texts) // 10
    singles = texts[-min(SINGLE_TEXTS, tenth) :]
    warm_up, timed = texts[:tenth], texts[tenth : -len(singles)]
    _time(many(warm_up))
    result = {"rate": sum(map(len, timed)) / (elapsed := _time(many(timed)))}
    _time(map(one, warm_up[: len(singles) // 4]))
    result["latency"] = _time(map(one, singles)) / len(singles)
    result["peak_mb"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    if system == "ours":
        n_tokens = sum(len(nlp.make_doc(text)) for text in timed)
        result["share_of_peak"] = _share_of_peak(nlp, n_tokens / elapsed)
    if corpus != "-":
        tag_all = nlp.pipe if pipeline != "-" else lambda texts: map(as_doc, texts)
        gold = scoring.test_sentences(corpus) if lang == "vi" else scoring.test_docs(corpus, lang)
        result["f1"] = scoring.score(tag_all, gold)
    return result


def train(system: str) -> dict[str, float]:
    import peers
    import spacy
    from spacy.training.initialize import init_nlp

    from spacy_vn_ta.training.reader import create_sentence_reader

    corpus = "corpus/vlsp2016/dev.spacy"
    paths = {"paths.train": corpus, "paths.dev": corpus, "paths.vectors": "vectors/vi"}
    nlp = init_nlp(spacy.util.load_config("configs/vi.cfg", overrides=paths))
    examples = create_sentence_reader(corpus)(nlp)[:TRAINING_SENTENCES]
    if system == "flair":
        epoch = peers.flair_epoch(examples := examples[:1000])
    else:
        settings = spacy.registry.resolve(nlp.config.interpolate()["training"])

        def epoch() -> Iterable:
            for batch in settings["batcher"](examples):
                yield nlp.update(batch, drop=settings["dropout"], sgd=settings["optimizer"])

    _time(epoch())
    return {"rate": sum(map(len, examples)) / _time(epoch())}


def _time(work: Iterable) -> float:
    start = perf_counter()
    for _ in work:
        pass
    return perf_counter() - start


def _share_of_peak(nlp: object, tokens_per_second: float) -> float:
    """Of torch's best rate on large matrices, in the fastest number format that it has here."""
    import torch

    from spacy_vn_ta.layers.blstm import find_shim

    shim = find_shim(nlp.get_pipe("crf_ner").model)
    per_token = 2 * sum(weight.numel() for weight in shim.encoder.blstm.parameters())
    dtype = torch.bfloat16 if shim.uses_bfloat16 else torch.float32
    square = shim.encoder.projection.weight.new_ones(1024, 1024, dtype=dtype)
    best = min(_time((square @ square).sum().item() for _ in range(5)) for _ in range(4))
    return per_token * tokens_per_second / (5 * 2 * 1024**3 / best)


if __name__ == "__main__":
    task = {"load": load, "predict": predict, "train": train}[sys.argv[1]]
    print(json.dumps(task(*sys.argv[2:])))

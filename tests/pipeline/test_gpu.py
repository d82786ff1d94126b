"""Both components on a GPU, against the CPU. Skipped without one."""

import numpy as np
import pytest
import spacy
from thinc.api import use_ops
from thinc.compat import has_cupy_gpu, has_torch_cuda_gpu

import spacy_vn_ta

pytestmark = pytest.mark.skipif(not (has_cupy_gpu and has_torch_cuda_gpu), reason="needs a GPU")


@pytest.mark.parametrize("factory", ["crf_ner", "svm_ner"])
def test_trained_on_a_gpu_agrees_on_a_cpu(factory, examples_for, fit, tmp_path):
    with use_ops("cupy"):
        nlp = spacy_vn_ta.blank("vi")
        examples = examples_for(nlp)
        rng = np.random.default_rng(0)
        words = sorted({token.lower_ for example in examples for token in example.reference})
        vectors = tmp_path / "words.vec"
        rows = (" ".join([word, *map(str, rng.normal(size=30))]) for word in words)
        vectors.write_text("\n".join(rows), encoding="utf-8")
        nlp.add_pipe(factory)
        nlp.config["initialize"]["components"][factory] = {"vectors": str(vectors)}
        fit(nlp, examples)
        on_gpu = [str(doc.ents) for doc in nlp.pipe(example.text for example in examples)]
        assert nlp.evaluate(examples)["ents_f"] > 0.9
        nlp.to_disk(tmp_path / "model")
    on_cpu = spacy.load(tmp_path / "model").pipe(example.text for example in examples)
    assert [str(doc.ents) for doc in on_cpu] == on_gpu

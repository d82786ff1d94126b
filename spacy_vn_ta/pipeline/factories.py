"""Every spaCy pipeline on the machine imports this module, so components load only when made."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from thinc.api import Model

_ENTITY_ATTRIBUTES = ["doc.ents", "token.ent_iob", "token.ent_type", "token.is_sent_start"]
_ENTITY_SCORER = {"@scorers": "spacy_vn_ta.entity_scorer.v1"}
_ENTITY_SCORE_WEIGHTS = {"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None}


@Language.factory(
    "crf_ner",
    assigns=_ENTITY_ATTRIBUTES,
    default_config={
        "model": {"@architectures": "spacy_vn_ta.BLSTM.v1"},
        "threshold": 0.0,
        "context_weight": 0.0,
        "decode_above": None,
        "temperature": 1.0,
        "scorer": _ENTITY_SCORER,
    },
    default_score_weights=_ENTITY_SCORE_WEIGHTS,
)
def make_crf_ner(
    nlp: Language,
    name: str,
    model: Model,
    threshold: float,
    context_weight: float,
    decode_above: float | None,
    temperature: float,
    scorer: Callable | None,
) -> Any:
    from .crf_ner import CRFEntityRecognizer

    return CRFEntityRecognizer(
        nlp.vocab,
        model,
        name,
        threshold=threshold,
        context_weight=context_weight,
        decode_above=decode_above,
        temperature=temperature,
        scorer=scorer,
    )


@Language.factory(
    "svm_ner",
    assigns=_ENTITY_ATTRIBUTES,
    default_config={"window": 1, "cost": 1.0, "scorer": _ENTITY_SCORER},
    default_score_weights=_ENTITY_SCORE_WEIGHTS,
)
def make_svm_ner(
    nlp: Language, name: str, window: int, cost: float, scorer: Callable | None
) -> Any:
    from .svm_ner import SVMEntityRecognizer

    return SVMEntityRecognizer(nlp.vocab, name, window=window, cost=cost, scorer=scorer)


@Language.factory(
    "error_analysis",
    requires=["doc.ents"],
    assigns=["doc.spans"],
    default_config={"gold_key": "gold"},
)
def make_error_analysis(nlp: Language, name: str, gold_key: str) -> Any:
    from .error_analysis import ErrorAnalysis

    return ErrorAnalysis(name, gold_key=gold_key)


@Language.factory("sentence_splitter", assigns=["doc.sents", "token.is_sent_start"])
def make_sentence_splitter(nlp: Language, name: str) -> Any:
    from .sentence_splitter import split_into_sentences

    return split_into_sentences

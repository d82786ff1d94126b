"""Pipelines saved by released versions load, and predict what they did then.

Never regenerate a fixture: add one beside it when the format changes.
"""

from pathlib import Path

import pytest
import spacy
import srsly

FIXTURES = sorted((Path(__file__).parent / "fixtures").glob("format_*/*/expected.json"))


@pytest.mark.parametrize("expected", FIXTURES, ids=lambda path: path.parent.name)
def test_same_predictions(expected):
    if expected.parent.name == "transformer":
        pytest.importorskip("spacy_transformers")
    nlp = spacy.load(expected.parent)
    for text, entities in srsly.read_json(expected).items():
        found = nlp(text).ents
        assert [[e.start_char, e.end_char, e.label_] for e in found] == [e[:3] for e in entities]
        # Number formats differ a little between processors and versions.
        assert [e._.score for e in found] == pytest.approx([e[3] for e in entities], abs=0.03)


def test_every_kind_has_a_fixture():
    assert {path.parent.name for path in FIXTURES} >= {"syllables", "words", "svm", "transformer"}

"""The `error_analysis` component."""

from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ..analysis.marking import mark_errors
from .scorer import summarize_examples


class ErrorAnalysis:
    """Compares `doc.ents` with `doc.spans[gold_key]`; a Doc without that group passes through."""

    def __init__(self, name: str = "error_analysis", *, gold_key: str = "gold") -> None:
        self.name = name
        self.gold_key = gold_key

    def __call__(self, doc: Doc) -> Doc:
        if self.gold_key in doc.spans:
            mark_errors(doc, doc.spans[self.gold_key])
        return doc

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Strict scores and counts by side, label and type, for `spacy evaluate --output`."""
        return {"error_analysis": summarize_examples(examples)}

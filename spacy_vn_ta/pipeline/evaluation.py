"""Running any spaCy pipeline over gold Docs, to analyse its errors."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Token

from ..analysis.errors import report_errors
from ..analysis.joined import JoinedDocs
from ..analysis.outcome import Outcome
from ..text.batch import split_sentences
from ..text.docs import copy_tokens
from ..text.keys import lookup_key, strip_diacritics
from ..vectors.table import VectorTable, hash_keys

_VARIANTS: dict[str, Callable[[str], str]] = {
    "lower case": str.lower,
    "upper case": str.upper,
    "no diacritics": strip_diacritics,
}
_SAMPLE_TOKENS = 2000

Track = Callable[[Sequence[Doc], str], Iterable[Doc]]


def analyze_pipeline(
    nlp: Language,
    gold: Iterable[Doc],
    *,
    train: Iterable[Doc] | None = None,
    gold_tokens: bool = False,
    robustness: bool = False,
) -> dict[str, Any]:
    """As `analysis.analyze_errors`, on what `nlp` finds in the gold's text.

    gold_tokens: give the pipeline the gold's tokens and sentences instead of raw text.
    robustness: also score it in lower case, in upper case and without diacritics.
    """
    trial = Trial(nlp, gold_tokens=gold_tokens)
    return trial.report(trial.run(JoinedDocs(gold)), train, robustness)


class Trial:
    """A pipeline and the way to run it. `track` wraps each pass's Docs, to show progress."""

    def __init__(
        self,
        nlp: Language,
        *,
        gold_tokens: bool = False,
        rename: Mapping[str, str] | None = None,
        track: Track = lambda docs, name: docs,
    ) -> None:
        self.nlp, self.gold_tokens, self.rename, self.track = nlp, gold_tokens, rename, track

    def run(self, reference: JoinedDocs, name: str = "as written") -> Outcome:
        inputs = self._inputs(self.track(reference.docs, name))
        outcome = Outcome(reference, self.nlp.pipe(inputs), self.rename)
        if self.gold_tokens and _tokenizes_otherwise(self.nlp, reference):
            outcome.notes.append(
                "Of the gold and the pipeline's tokenizer, one has words and the other syllables, "
                "so these scores on gold tokens may be too low. Run it on raw text."
            )
        return outcome

    def report(
        self, outcome: Outcome, train: Iterable[Doc] | None, robustness: bool
    ) -> dict[str, Any]:
        report = report_errors(outcome, train, _vector_test(self.nlp))
        if robustness:
            report["robustness"] = {
                name: {key: summary[key] for key in ("precision", "recall", "f1")}
                for name, summary in self._summaries_of_variants(outcome)
            }
        return report

    def _summaries_of_variants(self, outcome: Outcome) -> Iterator[tuple[str, dict[str, Any]]]:
        yield "as written", outcome.summary()
        for name, change in _VARIANTS.items():
            kept = ["SENT_START", "ENT_IOB", "ENT_TYPE"]
            variant = JoinedDocs(copy_tokens(d, kept, change) for d in outcome.reference.docs)
            same = variant.text == outcome.reference.text
            yield name, (outcome if same else self.run(variant, name)).summary()

    def _inputs(self, docs: Iterable[Doc]) -> Iterator[str | Doc]:
        for doc in docs:
            if self.gold_tokens:
                yield copy_tokens(doc, ["SENT_START"], vocab=self.nlp.vocab)
            elif len(text := doc.text) <= self.nlp.max_length:
                yield text
            else:
                yield from (sentence.text for sentence in split_sentences(doc))


def _tokenizes_otherwise(nlp: Language, reference: JoinedDocs) -> bool:
    """Whether one of the two often joins syllables into words and the other hardly ever does."""
    end = reference.token_ends[:_SAMPLE_TOKENS][-1] if reference.token_ends else 0
    own = [token.text for token in nlp.make_doc(reference.text[: min(end, nlp.max_length)])]
    few, many = sorted(
        sum(" " in word.strip() for word in words) for words in (own, reference.words_in(0, end))
    )
    return many > 10 * few and many > len(own) / 20


def _vector_test(nlp: Language) -> Callable[[Token], bool] | None:
    """Whether a token has a vector of its own; None for a pipeline without vectors."""
    tables = (getattr(pipe, "vectors", None) for _, pipe in nlp.pipeline)
    table = next((table for table in tables if isinstance(table, VectorTable)), None)
    if table is None:
        return (lambda token: token.has_vector) if nlp.vocab.vectors.size else None

    @cache
    def is_listed(text: str) -> bool:
        return bool(table.find(hash_keys([lookup_key(text)]))[0] >= 0)

    return lambda token: is_listed(token.text)

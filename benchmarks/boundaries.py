"""How well our token and sentence rules fit converted corpora, starting from raw text.

    python benchmarks/boundaries.py corpus

The commonest misses come from train and dev alone, so that rules are never fitted to test data.
"""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from spacy.tokens import Doc

from spacy_vn_ta import blank
from spacy_vn_ta.corpora import read_docs
from spacy_vn_ta.text.batch import split_sentences

LANGUAGES = {"vlsp2016": "vi", "vlsp2018": "vi", "tweets": "ta"}
PARTS = ("train", "dev", "test")


def cut_tokens(gold: Doc, raw: Doc) -> list[str]:
    """For each entity that is off our token edges, the token that it cuts, with | at the cut."""
    inside = {i: token for token in raw for i in range(token.idx + 1, token.idx + len(token))}
    cuts = []
    for entity in gold.ents:
        edge = entity.start_char if entity.start_char in inside else entity.end_char
        if edge in inside:
            text, cut = inside[edge].text, edge - inside[edge].idx
            cuts.append(f"{text[:cut]}|{text[cut:]}")
    return cuts


def sentence_errors(gold: Doc, raw: Doc) -> tuple[int, list[str], list[str]]:
    """The number of right boundaries, and the token before each missed and each false one."""
    expected, found = ({s.start_char for s in split_sentences(doc)[1:]} for doc in (gold, raw))
    text = raw.text

    def contexts(offsets: set[int]) -> list[str]:
        return [text[max(offset - 30, 0) : offset].split()[-1] for offset in sorted(offsets)]

    return len(expected & found), contexts(expected - found), contexts(found - expected)


def measure(folder: Path, lang: str, with_sentences: bool, shown: int) -> None:
    nlp = blank(lang)
    misses: dict[str, Counter[str]] = {}
    for part in PARTS:
        path = folder / f"{part}.spacy"
        if not path.exists():
            continue
        pairs = [(gold, nlp.make_doc(gold.text)) for gold in read_docs(path, lang)]
        errors = {"cut tokens": [cut for pair in pairs for cut in cut_tokens(*pair)]}
        total = sum(len(gold.ents) for gold, _ in pairs)
        fitting = total - len(errors["cut tokens"])
        print(f"{folder.name} {part}: {fitting:,} of {total:,} on edges, {fitting / total:.2%}")
        if with_sentences:
            results = [sentence_errors(*pair) for pair in pairs]
            right = sum(result[0] for result in results)
            missed = errors["missed boundaries after"] = [w for r in results for w in r[1]]
            false = errors["false boundaries after"] = [w for r in results for w in r[2]]
            precision, recall = right / (right + len(false)), right / (right + len(missed))
            f1 = 2 * precision * recall / (precision + recall)
            print(f"  sentence boundaries: P {precision:.2%}, R {recall:.2%}, F1 {f1:.2%}")
        if part != "test":
            for kind, texts in errors.items():
                misses.setdefault(kind, Counter()).update(texts)
    for kind, counts in misses.items():
        if counts:
            commonest = ", ".join(f"{text!r} {n}" for text, n in counts.most_common(shown))
            print(f"  {kind} ({counts.total():,} in train and dev): {commonest}")


def main(
    corpus: Annotated[Path, typer.Argument(help=f"A folder with {', '.join(LANGUAGES)}.")],
    shown: Annotated[int, typer.Option(help="How many misses of each kind to list.")] = 15,
) -> None:
    for name, lang in LANGUAGES.items():
        if (corpus / name).is_dir():
            measure(corpus / name, lang, name == "vlsp2016", shown)
        else:
            print(f"{name}: not run, as {corpus / name} is missing")


if __name__ == "__main__":
    typer.run(main)

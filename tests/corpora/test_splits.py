import hashlib

import pytest

from spacy_vn_ta.corpora.splits import split_as_vlsp_paper, split_by_hash, split_by_shares
from spacy_vn_ta.files import InputError


def names(records):
    return [r.text[e.start : e.end] for r in records for e in r.entities]


def test_the_paper_s_dev_set_comes_from_both_ends(read):
    sentences = [[f"a{a}s{s}" for s in range(60 if a in (21, 244) else 1)] for a in range(267)]
    articles = ("".join(f"{word} B-X\n. O\n\n" for word in words) for words in sentences)
    records = read("".join(f"-DOCSTART-\n{article}" for article in articles)).records
    parts = split_as_vlsp_paper(records)
    every = sum(sentences, [])
    assert names(parts["train"]) == every[21 + 22 : -22 - 55]
    assert names(parts["dev"]) == every[: 21 + 22] + every[-22 - 55 :]
    for record in parts["train"] + parts["dev"]:
        assert [s.start for s in record.sentences] == [start for start, _ in record.tokens[::2]]
        assert record.tokens[-1][1] == len(record.text)
    with pytest.raises(InputError, match="267 training articles"):
        split_as_vlsp_paper(records[1:])


def test_the_hash_is_of_the_tokens_joined_by_spaces(read):
    parts = split_by_hash(read("".join(f"w{n} B-X\n. O\n\n" for n in range(50))).records)
    for name, buckets in {"train": range(7), "dev": [7], "test": [8, 9]}.items():
        digests = {f"w{n}": hashlib.sha256(f"w{n} .".encode()).digest() for n in range(50)}
        assert names(parts[name]) == [word for word, d in digests.items() if d[0] % 10 in buckets]


def test_shares_are_seeded_and_keep_copies_together(read):
    records = read("".join(f"w{n % 50} B-X\n\n" for n in range(100))).records
    parts = split_by_shares(records, [80, 10, 10], seed=1)
    assert [len(part) for part in parts.values()] == [80, 10, 10]
    assert sum(len(set(names(part))) for part in parts.values()) == 50
    assert parts == split_by_shares(records, [0.8, 0.1, 0.1], seed=1)
    assert parts != split_by_shares(records, [80, 10, 10], seed=2)
    assert list(split_by_shares(records, [9, 0, 1], seed=1)) == ["train", "test"]

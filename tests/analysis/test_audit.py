import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from spacy_vn_ta.analysis.audit.report import MAX_USUAL_LOCATIONS, audit_corpora

VOCAB = Vocab()


def doc(marked):
    """`ở [Hà_Nội|LOC]`: spaces part tokens, and `_` joins a word's syllables."""
    words, spans = [], []
    for inside, label, outside in re.findall(r"\[(.+?)\|(\w+)\]|(\S+)", marked):
        new = [word.replace("_", " ") for word in (inside or outside).split()]
        if label:
            spans.append((len(words), len(words) + len(new), label))
        words += new
    made = Doc(VOCAB, words)
    made.ents = [Span(made, *span) for span in spans]
    return made


def audit(*sentences):
    return audit_corpora({"train": [doc(f"{n} {text}") for n, text in enumerate(sentences)]})


def patterns(report, kind):
    return [
        {variant["pattern"]: variant["count"] for variant in finding["variants"]}
        for finding in report["findings"]
        if finding["kind"] == kind
    ]


def test_one_name_with_a_fault_of_each_kind():
    report = audit(
        *["ông [Lê Hòa|PER] nói"] * 3,
        "[ông Lê Hoà|PER] nói",
        "ông [Lê Hòa|ORG] nói",
        "ông Lê Hòa nói",
        "vì hòa bình",
    )
    assert patterns(report, "range") == [
        {"ông [Lê Hòa|PER]": 3, "[ông Lê Hoà|PER]": 1, "ông [Lê Hòa|ORG]": 1}
    ]
    assert patterns(report, "label") == [{"[Lê Hòa|PER]": 3, "[Lê Hòa|ORG]": 1}]
    assert patterns(report, "missing_label") == [{"[Lê Hòa|PER]": 3, "Lê Hòa": 1}]
    assert len(report["findings"]) == 3


@pytest.mark.parametrize(
    "sentences",
    [
        ["ở [Hòa Bình|LOC]", "vì hòa bình"],
        ["ở [Anh|LOC]", ". Anh nói", "các anh"],
        ["ở [Hà Nội|LOC]", "báo Hà Nội Mới"],
        ["ở [Huế|LOC]", "ở [Huế|LOC]", "ở [Đại học Huế|ORG]"],
        ["ở [Huế|LOC]", "ở [HUẾ|LOC]"],
        ["ở [làng Sen|LOC]", "ở [làng Vân|LOC]", ". [Làng Mai|LOC]"],
        ["ở [Hà_Nội|LOC]", "ở [Hà Nội|LOC]", unicodedata.normalize("NFD", "ở [Hà Nội|LOC]")],
        [],
    ],
)
def test_sound_annotation_gives_no_finding(sentences):
    assert audit(*sentences)["findings"] == []


def test_a_name_is_found_however_its_syllables_are_grouped():
    assert patterns(audit("ở [Hà_Nội|LOC]", "ở Hà Nội"), "missing_label") == [
        {"[Hà Nội|LOC]": 1, "Hà Nội": 1}
    ]


def test_the_start_of_a_longer_name_can_lack_its_label():
    report = audit("ở [Sở Tư_pháp Huế|ORG]", "ở [Huế|LOC]", ". Sở Tư_pháp nói")
    assert patterns(report, "missing_label") == [{"[Sở Tư pháp Huế|ORG]": 1, "Sở Tư pháp": 1}]


@pytest.mark.parametrize("head", ["làng", "thị trấn", "thị_trấn"])
def test_a_head_word_is_compared_across_names(head):
    report = audit(f"ở [{head} Sen|LOC]", f"ở [{head} Vân|LOC]", f"ở {head} [Mai|LOC]")
    head = head.replace("_", " ")
    assert patterns(report, "range") == [{f"[{head} …|LOC]": 2, f"{head} […|LOC]": 1}]


def test_a_head_word_can_follow_a_tamil_name():
    report = audit("[சேலம் மாவட்டம்|LOC]", "[சேலம்|LOC]", "[மதுரை|LOC] மாவட்டம்", "இது மதுரை")
    assert patterns(report, "range") == [{"[… மாவட்டம்|LOC]": 1, "[…|LOC] மாவட்டம்": 1}]
    assert patterns(report, "missing_label") == [{"[மதுரை|LOC]": 1, "மதுரை": 1}]


def test_another_head_word_with_another_label():
    report = audit(*["là [người Chăm|MISC]"] * 3, "là dân [Chăm|LOC]")
    assert patterns(report, "label") == [{"[người Chăm|MISC]": 3, "dân [Chăm|LOC]": 1}]


def test_capitals_vary_in_a_head_word_and_in_a_name():
    report = audit(
        "ở [Công_ty Sao|ORG]",
        "ở [Công_ty Mai|ORG]",
        "ở công_ty [Lan|ORG]",
        "ở [công_ty Cúc|ORG]",
        "ở công_ty con",
        "đọc [Đất Mới|ORG]",
        "đọc [Đất mới|ORG]",
    )
    assert patterns(report, "capitalisation") == [
        {"Công ty …": 2, "công ty …": 2},
        {"[Đất Mới|ORG]": 1, "[Đất mới|ORG]": 1},
    ]


def test_a_slip_outranks_a_namesake_and_is_always_located():
    report = audit(*["ở [Cần Thơ|LOC]"] * 80, "ở Cần Thơ", "ở [Hà|LOC]", "chị [Hà|PER]")
    first, second = report["findings"]
    assert (first["subject"], second["subject"]) == ("Cần Thơ", "Hà")
    usual, slip = first["variants"]
    assert (usual["count"], len(usual["locations"])) == (80, MAX_USUAL_LOCATIONS)
    assert [at["doc"] for at in slip["locations"]] == [80]


def test_a_duplicate_shows_where_it_differs():
    both = [
        doc(f"hôm qua [Lan|PER] đến {name} rồi về nhà") for name in ("[Cần Thơ|LOC]", "Cần Thơ")
    ]
    assert patterns(audit_corpora({"train": both}), "duplicate") == [
        {"đến [Cần Thơ|LOC] rồi": 1, "đến Cần Thơ rồi": 1}
    ]


def test_a_location_has_the_line_of_its_sentence():
    article = Doc(VOCAB, ["ở", "Huế", "\n", "về", "Huế"], sent_starts=[1, -1, -1, 1, -1])
    article.ents = [Span(article, 1, 2, "LOC")]
    article.user_data.update(source="a.txt", lines=[5, 9])
    (finding,) = audit_corpora({"train": [article]})["findings"]
    places = [variant["locations"][0] for variant in finding["variants"]]
    assert [(at["file"], at["line"]) for at in places] == [("a.txt", 5), ("a.txt", 9)]


piece = st.sampled_from(
    ["ở", "_", "Huế", "Hà Nội", "[Huế|LOC]", "[Huế|PER]", "[ở Huế|LOC]", "[Hà|PER]"]
)
corpus = st.lists(st.lists(piece, max_size=3).map(" ".join), max_size=6)


@settings(max_examples=150)
@given(corpus, corpus)
def test_leaks_duplicates_and_offsets_agree_with_brute_force(train, test):
    corpora = {"train": list(map(doc, train)), "test": list(map(doc, test))}
    report = audit_corpora(corpora)

    def words(made):
        return made.text.lower().replace("_", "").split()

    leaked = sum(
        bool(words(d)) and words(d) in map(words, corpora["train"]) for d in corpora["test"]
    )
    assert report["corpora"]["test"]["leaked"] == leaked
    versions = {}
    for marked in train + test:
        versions.setdefault(tuple(words(doc(marked))), set()).add(
            tuple(marked.replace("_", "").split())
        )
    assert report["counts"]["duplicate"] == sum(len(seen) > 1 for seen in versions.values())
    for finding in report["findings"]:
        assert len(finding["variants"]) > 1
        for at in (at for variant in finding["variants"] for at in variant["locations"]):
            text = corpora[at["corpus"]][at["doc"]].text
            assert text[at["start"] : at["end"]] == "".join(part for part, _ in at["parts"])
            assert at["before"] + at["text"] + at["after"] in text

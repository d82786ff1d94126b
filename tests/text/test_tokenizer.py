import itertools
import unicodedata

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

import spacy_vn_ta
from spacy_vn_ta.text.keys import lookup_key, normal_form, strip_diacritics
from spacy_vn_ta.text.tokenizer import split_tokens

PIECES = [
    *"aAsđĐÐòẩ09.,-_'’“(@#/:!… \n\t\u00a0\u200b\u200c\u200d\ufeff\u0301\u0323",
    *["Hòa", "thuý", "TP", "com", "https://", "www.", "கொ", "க்", "ஸ்ரீ", "ௌ", "அ", "北", "한"],
    *["👩", "🏽", "⚕\ufe0f", "🇻🇳", "1\ufe0f\u20e3", "क्षि"],
]
texts = st.lists(st.sampled_from(PIECES), max_size=20).map("".join)
NLP = {lang: spacy_vn_ta.blank(lang) for lang in ("vi", "ta")}


def keys(text):
    return [key for token in NLP["vi"](text) if (key := lookup_key(token.text))]


@given(st.one_of(texts, st.text()), st.sampled_from(["vi", "ta"]))
def test_text_and_offsets_are_untouched(text, lang):
    doc = NLP[lang](text)
    assert doc.text == text
    assert all(text[token.idx : token.idx + len(token)] == token.text for token in doc)
    assert split_tokens(text) == [token.text for token in doc if not token.is_space]


@given(texts)
def test_no_grapheme_is_split(text):
    for chunk in text.split():
        graphemes = {match.start() for match in regex.finditer(r"\X", chunk)}
        assert {token.idx for token in NLP["ta"](chunk)} <= graphemes


WORDS = [
    "Lê",
    "Diệu",
    "Hòa",
    "Đỗ",
    "TP.HCM",
    "H'Lanh",
    "Â.",
    "(Huế)",
    "கொடி",
    "ஔவை",
    "1,5",
    "né.com",
]


@given(st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join))
def test_equivalent_spellings_have_the_same_keys(text):
    for variant in (
        unicodedata.normalize("NFD", text),
        text.replace("Đ", "Ð").replace("òa", "oà").replace("'", "’"),
        text.replace(" ", "\u00a0"),
        "\ufeff" + text.replace("Di", "D\u200bi").replace("கொ", "கொ\u200c"),
    ):
        assert keys(variant) == keys(text)


@given(texts)
def test_a_key_is_its_own_key(text):
    for key in keys(text):
        assert lookup_key(key) == key or key == "HTTP"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Thúy", "Thuý"),
        ("HÒA", "hoà"),
        ("khỏe", "khoẻ"),
        ("\u00d0ỗ", "Đỗ"),
        ("Hà Nội", "hà_nội"),
        ("ப\u0bc6\u0bbeன்னிலா", "ப\u0bcaன்னிலா"),
        ("க\u0bc7\u0bbe", "க\u0bcb"),
        ("க\u0bc6\u0bd7", "க\u0bcc"),
        ("\u0b92\u0bd7", "\u0b94"),
        ("\u0bb8்ரீநிலா", "\u0bb6்ரீநிலா"),
        ("லக்\u200cஷணா", "லக்ஷணா"),
        ("லக்\u200dஷணா", "லக்ஷணா"),
        ("https://t.co/a", "www.example.org/b"),
    ],
)
def test_same_key(first, second):
    assert lookup_key(first) == lookup_key(second)


@pytest.mark.parametrize("word", ["Quý", "Hoàng", "thuỷ", "சென்னை"])
def test_standard_spellings_are_untouched(word):
    assert normal_form(word) == word


def test_stripping_diacritics_leaves_tamil():
    assert strip_diacritics("Đà Nẵng கொடி") == "Da Nang கொடி"


@pytest.mark.parametrize(
    "tokens",
    [
        "HÀ |NAM|.",
        "TP|.|HCM|. |Q|.|1",
        "Hà |Nội|-|Huế|,|Vinh",
        "(|Đà |Nẵng|) |“|Sao |Mai|”",
        "bao_cao.pdf |H'Lanh |Modi|'|s |1.000,5",
        "(|https://t.co/a_b?x=1|)|.",
        "கயல்விழி |வந்தார்|.|அவர்",
        "லக்\u200cஷணா |லக்\u200dஷணா",
        "@kayal_v |#|மதுரை|_|மழை",
        "கயல்விழி|👩🏽\u200d⚕\ufe0f|மதுரை",
        "Kavin|-|க்கு |Zentra|வில் |job",
    ],
)
def test_edges(tokens):
    doc = NLP["ta"](tokens.replace("|", ""))
    assert "|".join(token.text_with_ws for token in doc) == tokens


def test_rules_survive_saving():
    text = "".join(itertools.chain(PIECES, WORDS))
    restored = spacy_vn_ta.blank("vi").from_bytes(NLP["vi"].to_bytes())
    assert [t.text for t in restored(text)] == [t.text for t in NLP["vi"](text)]


@pytest.mark.parametrize("make", [spacy_vn_ta.blank, spacy_vn_ta.load])
@pytest.mark.parametrize("lang", ["vi", "ta"])
def test_no_possessive_group_which_early_pythons_match_wrongly(make, lang):
    pattern = make(lang).tokenizer.infix_finditer.__self__.pattern
    assert not regex.search(r"\)[*+?]\+", pattern)

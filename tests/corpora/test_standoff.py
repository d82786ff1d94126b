import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_vn_ta.corpora.standoff import find_string, from_utf16
from spacy_vn_ta.files import InputError

RAW = "101\t7\t  கயல்விழி மதுரை\tசென்றார்\n102\t7\tமழை\n"


def lines(*tasks):
    return "\n".join(map(json.dumps, tasks))


@given(st.text("ab😊", max_size=12), st.data())
def test_utf16_offsets_agree_with_the_codec(text, data):
    index = data.draw(st.integers(0, len(text)))
    assert from_utf16(text, len(text[:index].encode("utf-16-le")) // 2) == index


@given(st.text("ab", max_size=12), st.text("ab", min_size=1, max_size=3), st.integers(-3, 30))
def test_the_nearest_occurrence_is_found(text, string, offset):
    starts = [index for index in range(len(text)) if text.startswith(string, index)]
    nearest = min(starts, key=lambda start: abs(start - offset), default=None)
    expected = None if nearest is None else (nearest, nearest + len(string))
    assert find_string(text, string, offset) == expected


@pytest.mark.parametrize(
    "row",
    [
        "101\t7\tLOC\tமதுரை\t11\t5",
        "101\t7\tLOC\tமதுரை\t11.0\t5.0",
        "Tweet_ID:101\tUser_Id:7\tNETAG:LOC\tNE:மதுரை\tIndex:11\tLength:5",
        "Tweet ID: 101\tUser Id: 7\tNE_TAG: LOC\tNE Raw String: மதுரை\tIndex: 11\tLength: 5\t\r\n",
        "id\tuser\ttag\tstring\tstart\tlength\n101\t7\tLOC\tமதுரை\t11\t5",
    ],
)
def test_fire_takes_any_prefix_or_none(read, row):
    result = read(RAW, annotations=row)
    assert result.texts == ["  கயல்விழி மதுரை\tசென்றார்", "மழை"]
    assert result.entities == [("மதுரை", "LOC")]
    assert all(outcome == "noted" for outcome, _ in result.notes)


@pytest.mark.parametrize("keys", [("", "", ""), ("NE:", "Index:", "Length:")])
def test_fire_strings_may_look_like_prefixes(read, keys):
    row = "1\t7\tFILM\t{}Re:Zero\t{}0\t{}7".format(*keys)
    result = read("1\t7\tRe:Zero", annotations=row)
    assert (result.entities, result.notes) == ([("Re:Zero", "FILM")], [])


def test_fire_accounts_for_every_row(read):
    rows = [
        "101\t7\tLOC\tமதுரை\t12\t5",
        "101\t7\tLOC\tமதுரை\t11\t5",
        "101\t7\tLOC\tசேலம்\t11\t5",
        "999\t7\tLOC\tமதுரை\t11\t5",
        "101\t7\tPER\tவிழி மது\t6\t8",
        "102\t7\tLOC\tசேலம்\t0\t5",
    ]
    result = read(f"{RAW}102\t7\tமழை\n102\t7\tசேலம்", annotations="\n".join(rows))
    assert result.texts[1:] == ["மழை", "சேலம்"]
    assert result.entities == [("விழி மது", "PER"), ("மதுரை", "LOC"), ("சேலம்", "LOC")]
    entity_notes = [note for note in result.notes if note[0] != "noted"]
    assert entity_notes == [("repaired", 1), ("rejected", 3), ("rejected", 4), ("rejected", 2)]


def test_fire_utf16_offsets_do_not_slide_to_a_later_occurrence(read):
    result = read("1\t7\t" + "😊" * 5 + "மதுரை, மதுரை", annotations="1\t7\tLOC\tமதுரை\t10\t5")
    assert result.records[0].entities[0][:2] == (5, 10)
    assert result.notes == [("repaired", 1)]


def test_fire_strings_are_found_in_decomposed_text(read):
    text = unicodedata.normalize("NFD", "ஊர் கோவை")
    result = read(f"1\t7\t{text}", annotations="1\t7\tLOC\tக\u0bcbவை\t4\t4")
    assert (result.texts, result.entities) == ([text], [(text[4:], "LOC")])


@pytest.mark.parametrize(
    ("raw", "annotations", "message"),
    [
        (RAW + "மழை", "x", "corpus.txt:3: expected the fire format"),
        (RAW, "101\t7\tLOC\tமதுரை\t11", "annotations.txt:1: expected tweet id"),
        (RAW, "101\t7\tLOC\tமதுரை\tx\t5", "annotations.txt:1: start and length"),
        (RAW, "1\t7\tLOC\tஅ\t1\t1\n2\t7\tLOC\tஅ\t1\t1", "annotations.txt:1: none of its tweet ids"),
        (RAW, "", "annotations.txt:1: the file is empty"),
        ("".join(f"6E+17\t7\t{n}\n" for n in range(20)), "x", "corpus.txt:11: over 10 tweets"),
        (RAW, None, "give --annotations"),
    ],
)
def test_bad_fire_files(read, raw, annotations, message):
    with pytest.raises(InputError, match=message):
        read(raw, "fire", annotations)


@pytest.mark.parametrize(
    "fields",
    [
        {"spans": [{"start": 2, "end": 5, "label": "LOC"}], "label": "LOC", "answer": "accept"},
        {"ents": [{"start": 2, "end": 5, "label": "LOC", "score": 0.5}]},
        {"entities": [{"id": 9, "start_offset": 2, "end_offset": 5, "label": "LOC"}]},
        {"label": [[2, 5, "LOC"]]},
        {"labels": [["2", 5.0, "LOC"]]},
        {"spans": [{"start": 1, "end": 4, "label": "LOC", "text": "Huế"}]},
        {"label": [[1, 5, "LOC"]], "tokens": ["ở", "Huế"], "sents": [{"start": 3, "end": 1}]},
    ],
)
def test_jsonl_layouts(read, fields):
    result = read(lines({"text": "ở Huế", **fields}, {"text": "mưa"}))
    assert (result.texts, result.entities) == (["ở Huế", "mưa"], [("Huế", "LOC")])


@pytest.mark.parametrize("offsets", [(3, 6), (5, 8)])
def test_jsonl_without_strings_in_characters_or_utf16(read, offsets):
    result = read(lines({"text": "😊😊 Huế mưa", "label": [[*offsets, "LOC"]]}))
    assert result.entities == [("Huế", "LOC")]


@pytest.mark.parametrize("offsets", [(1, 3), (0, 1)])
def test_an_edge_inside_a_letter_is_reported(read, offsets):
    result = read(lines({"text": "o\u031b\u0309", "label": [[*offsets, "LOC"]]}))
    assert result.notes == [("noted", 1)]


def test_jsonl_rejections(read):
    span = {"start": 2, "end": 5, "label": "LOC"}
    result = read(
        lines(
            {"text": "ở Huế", "spans": [span], "answer": "reject"},
            {"text": "ở Huế", "spans": [span | {"answer": "reject"}]},
            {"text": "ở Huế", "label": [[2, 9, "LOC"], [-3, 5, "LOC"], [5, 2, "LOC"], [2, 5, ""]]},
        )
    )
    assert (len(result.records), result.entities) == (2, [])
    assert result.notes == [("noted", 1), *(("rejected", line) for line in (1, 2, 3, 3, 3, 3))]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"text": "a", "spans": []}\n{"text": ', ":2: expected the jsonl format"),
        ('[{"text": "a"}]', ":1: expected a JSON object"),
        ("[" * 100_000, ":1: expected the jsonl format"),
        ('{"text": "a", "names": [[0, 1, "X"]]}', ":1: no line has a list of entities"),
        ('{"text": "a", "label": ["sport"]}', ":1: expected an entity's start"),
        ('{"text": "a", "label": [[0, 0.5, "X"]]}', ":1: expected an entity's start"),
        ('{"text": "\\ud83d", "spans": []}', ":1: the text holds half"),
    ],
    ids=range(7),
)
def test_bad_jsonl(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content, "jsonl")


def test_jsonl_utf16_offsets_never_settle_on_a_later_occurrence(read):
    spans = [[10 * n + 5, 10 * n + 8, "LOC"] for n in range(30)]
    result = read(lines({"text": "😊 ở Huế. " * 30, "label": spans}))
    assert [entity.start for entity in result.records[0].entities] == list(range(4, 270, 9))
    assert result.notes == [("repaired", 1)] * 30

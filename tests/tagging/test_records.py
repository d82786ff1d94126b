import csv
import gzip
import io
import json
import lzma

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_vn_ta.files import InputError

HUE = [{"start": 2, "end": 5, "label": "LOC", "score": None}]


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.txt", "ở Huế"),
        ("a", "\ufeffở Huế\r\n"),
        ("a.TXT.gz", gzip.compress("ở Huế\n".encode())),
        ("a.jsonl", '\n {"text": "ở Huế"} \n\n'),
        ("a.jsonl", '{"text": "ở Huế", "ents": [1]}'),
        ("part-0001", '{"text": "ở Huế"}'),
        ("a.jsonl.xz", lzma.compress(json.dumps({"text": "ở Huế"}).encode())),
        ("a.csv", '\ufeff\r\n" Text"\r\nở Huế\r\n\r\n'),
        ("a.csv", "sep=,\ntext\nở Huế,\n,,\n"),
    ],
)
def test_every_way_of_saving_a_record_gives_the_same_output(tagged, name, content):
    assert tagged(name, content) == [{"text": "ở Huế", "ents": HUE}]


def test_each_line_of_text_is_a_record_and_stays_one_line(tagged):
    texts = ["", "a\u2028b\x85c\x0b", '  "\\', ""]
    assert [record["text"] for record in tagged("a.txt", "\n".join(texts) + "\n")] == texts


@pytest.mark.parametrize("padding", ["", "  ", ",", " , "])
def test_blank_rows_are_not_records(tagged, padding):
    assert [record["id"] for record in tagged("a.csv", f"id,text\n{padding}\n1,\n")] == ["1"]


def test_json_fields_are_copied_as_written(tagged, tmp_path):
    fields = '{"id": 1234567890123456789012, "p": 0.10000000000000000001, "body": "\\ud83d Huế"'
    assert tagged("a.jsonl", fields + "}", field="body")[0]["ents"] == HUE
    assert (tmp_path / "out.jsonl").read_text("utf-8").startswith(fields)


def test_half_an_emoji_survives_being_written_again(tagged):
    assert tagged("a.jsonl", '{"text": "\\ud83d Huế", "ents": []}') == [
        {"text": "\ud83d Huế", "ents": HUE}
    ]


@settings(max_examples=30)
@given(texts=st.lists(st.text('a ế,;|\t"\n'), max_size=5), delimiter=st.sampled_from(",;\t|"))
def test_cells_are_those_that_the_csv_module_wrote(tagged, texts, delimiter):
    rows = [{"id": f"00{n}", "text": text} for n, text in enumerate(texts)]
    table = io.StringIO()
    writer = csv.DictWriter(table, ["id", "text"], delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    assert tagged("a.csv", table.getvalue()) == [row | {"ents": []} for row in rows]


@pytest.mark.parametrize(
    "name, content, line, cause",
    [
        ("a.jsonl", '{"text": "a"}\n\n{"text": \n', 3, "not a JSON object"),
        ("a.jsonl", '{"text": "a"}\n[1]\n', 2, "expected a JSON object"),
        ("a.jsonl", "[" * 100_000, 1, "too deeply"),
        ("a.jsonl", '{"body": "a"}\n', 1, "--field"),
        ("a.jsonl", '{"text": null}\n', 1, "not a string"),
        ("a.csv", 'id,text\n1,"a\nb"\n2,a,b\n', 4, "3 cells"),
        ("a.csv", 'id,text\n1,a\n2,"a\n3,b\n', 3, "broken quoting"),
        ("a.csv", "id,body\n1,a\n", 1, "no column 'text'"),
        ("a.csv", "text,a,a\n", 1, "repeated"),
        ("a.txt", b"a\nHu\xea\n", 2, "not UTF-8"),
        ("a.txt", "a\n" + "a" * 1_000_001, 2, "longer than"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_names_its_line_and_leaves_nothing(tagged, tmp_path, name, content, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        tagged(name, content)
    assert (caught.value.path.name, caught.value.line) == (name, line)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_tolerated_bad_record_keeps_its_place(tagged):
    problems = []
    content = '{"text": "a"}\noops\n{"text": "ở Huế"}'
    _, bad, last = tagged("a.jsonl", content, on_bad_record=problems.append)
    assert [problem.line for problem in problems] == [2]
    assert bad == {"error": str(problems[0]), "record": "oops"}
    assert last["ents"] == HUE
    with pytest.raises(InputError):
        tagged("a.jsonl", content)

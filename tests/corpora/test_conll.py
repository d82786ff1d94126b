import pytest

from spacy_vn_ta.corpora import columns
from spacy_vn_ta.files import InputError

CLEAN = "Lê_Văn B-PER\nKhoát I-PER\nở O\nHuế B-LOC-CITY\n. O\n\nVinh B-LOC\n"
ENTITIES = [("Lê Văn Khoát", "PER"), ("Huế", "LOC-CITY"), ("Vinh", "LOC")]
SHAPES = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(" ", "\t"),
    "space in a word": CLEAN.replace(" ", "\t").replace("_", " "),
    "lined up with tabs": CLEAN.replace(" ", "\t").replace("ở\t", "ở\t\t"),
    "lined up with spaces": CLEAN.replace(" ", "    "),
    "trailing tabs": CLEAN.replace(" ", "\t").replace("\n", "\t\n"),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "joined files": CLEAN.replace("Vinh", "\ufeffVinh"),
    "no last newline": CLEAN.rstrip(),
    "blank lines": "\n\n" + CLEAN.replace("\n\n", "\n \n\n") + "\n\n",
    "comments": "# id = 1\n# text = O\n" + CLEAN.replace("\n\n", "\n\n#id=2\n"),
    "header": "word tag\n" + CLEAN,
    "conll 2003": CLEAN.replace(" ", " N B-NP "),
    "tags before other columns": CLEAN.replace("\n", " x\n").replace("\n x", "\n"),
    "numbered": "1 Lê_Văn B-PER\n2 Khoát I-PER\n3 ở O\n4 Huế B-LOC-CITY\n5 . O\n\n1 Vinh B-LOC\n",
    "bioes": CLEAN.replace("I-", "E-").replace("B-LOC", "S-LOC"),
    "biluo": CLEAN.replace("I-", "L-").replace("B-LOC", "U-LOC"),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_usual_shape_gives_the_same_result(read, shape):
    result = read(SHAPES[shape])
    assert result.texts == ["Lê Văn Khoát ở Huế.", "Vinh"]
    assert result.entities == ENTITIES


def test_a_stray_tag_opens_an_entity_and_is_counted(read):
    result = read("ở O\nHuế I-LOC\nVinh B-LOC\n\nVinh I-LOC\n")
    assert result.entities == [("Huế", "LOC"), ("Vinh", "LOC"), ("Vinh", "LOC")]
    assert result.notes == [("repaired", 2), ("repaired", 5)]


@pytest.mark.parametrize("mark", ["-DOCSTART- -X- -X- O\n\n", "-DOCSTART- O\n", "-DOCSTART-\n"])
def test_document_marks_group_sentences(read, mark):
    result = read(f"{mark}{CLEAN}{mark}Huế B-LOC")
    assert result.texts == ["Lê Văn Khoát ở Huế. Vinh", "Huế"]
    assert [sentence.start for sentence in result.records[0].sentences] == [0, 20]


def test_one_mark_does_not_make_one_document_of_a_whole_corpus(read):
    count = columns.MAX_SENTENCES + 1
    assert len(read("-DOCSTART- O\n" + "Huế B-LOC\n\n" * count).records) == count


@pytest.mark.parametrize("word", ["#", "#மழை", "#=", "\ufeff", "word", "a_b"])
def test_odd_first_words_are_words(read, word):
    result = read(f"மழை O\n\n{word} O\nமதுரை B-LOC\n", lang="ta")
    assert result.texts[1] == f"{word} மதுரை"


def test_the_user_chooses_between_columns_of_tags(read):
    content = "Huế B-LOC B-PER\n"
    with pytest.raises(InputError, match="columns 2 and 3 hold tags"):
        read(content)
    assert [read(content, column=n).entities[0][1] for n in (2, 3, -1)] == ["LOC", "PER", "PER"]
    for column in (0, 1, 4, -3):
        with pytest.raises(InputError, match="choose from 2 to 3"):
            read(content, column=column)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("ở O\nHuế\nVinh B-LOC\n", ":2: 1 column where other rows have 2"),
        ("Hà Nội B-LOC\nở O\nHuế B-LOC\n", ":1: 3 columns where other rows have 2"),
        ("ở O\n\n#மழை\n", ":3: 1 column"),
        ("ở\tO\n\tO\n", ":2: the word is missing"),
        ("ở O\nHuế LOC\n", ":2: 'LOC' in column 2 is not a tag"),
        ("ở,O\nHuế,B-LOC\n", ":1: expected the conll format's word and tag"),
        ("ở O\n".encode() + "Bà O\n".encode("cp1258"), ":2: not UTF-8"),
        ("ở O\n".encode("utf-16"), ":1: not UTF-8"),
        ("", ":1: the file is empty"),
        ("-DOCSTART- O\n", ":1: no text"),
    ],
)
def test_bad_files_name_the_line_and_the_cause(read, content, message):
    with pytest.raises(InputError, match=f"corpus.txt{message}"):
        read(content, "conll")

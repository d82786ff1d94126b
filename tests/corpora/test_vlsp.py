import pytest

from spacy_vn_ta.corpora.vlsp2018 import MAX_NESTING
from spacy_vn_ta.files import InputError

ARTICLE = """<title>Trường mới</title>
<editor>Sao Mai</editor>
-DOCSTART-
<s>\t\t\t\t
Trường\t_\t_\tB-ORG\tO
Sao_Mai\t_\t_\tI-ORG\tO
Huế\t_\t_\tI-ORG\tB-LOC
.\t_\t_\tO\tO
</s>\t\t\t\t
<s>
Lê_Khoát\tNNP\tB-NP\tB-PER\tO
</s>
"""
TEXT = "Trường Sao Mai Huế. Lê Khoát"
ENTITIES = [("Trường Sao Mai Huế", "ORG"), ("Lê Khoát", "PER"), ("Huế", "LOC")]


def test_2016_articles_in_one_file_keep_sentences_and_nesting(read):
    result = read(f"\ufeff{ARTICLE}\n\ufeff{ARTICLE}".replace("\n", "\r\n"))
    assert (result.texts, result.entities, result.notes) == ([TEXT] * 2, ENTITIES * 2, [])
    assert result.records[1].sentences == [(0, 18), (20, 24)]


@pytest.mark.parametrize(
    ("old", "new", "notes"),
    [
        ("<s>\nLê", "<s>Lê", [("noted", 10)]),
        ("<s>\n", "<s>\tNy\t\t\t\n", [("noted", 10)]),
        ("<s>\n", " <s>\n", []),
        ("</title>", "\n</title>", [("noted", 2)]),
        ("<title>", "<titles>", []),
        ("\nHuế", "\n\nHuế", [("noted", 7)]),
        ("B-PER\tO", "B-PER\tOy", [("noted", 11)]),
        ("B-PER\tO", "B-PER", []),
        ("Sao_Mai", "Sao Mai", [("noted", 6)]),
        ("B-PER", "I-PER", [("repaired", 11)]),
        ("</s>\t\t\t\t\n", "", []),
        ("\t", " ", []),
    ],
)
def test_2016_flaws_are_survived_and_reported(read, old, new, notes):
    result = read(ARTICLE.replace(old, new), "vlsp2016")
    assert (result.texts, result.entities, result.notes) == ([TEXT], ENTITIES, notes)
    assert len(result.records[0].sentences) == 2


def test_2016_keeps_an_entity_that_both_columns_state(read):
    result = read("<s>\nHuế\t_\t_\tB-LOC\tB-LOC\n</s>")
    assert (result.entities, result.notes) == ([("Huế", "LOC")] * 2, [("noted", 2)])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("</title>\n<editor>Sao Mai</editor>", "", ":1: this heading"),
        ("Huế\t_\t_", "Huế", ":7: ex"),
    ],
)
def test_2016_damage_is_refused(read, old, new, message):
    with pytest.raises(InputError, match=message):
        read(ARTICLE.replace(old, new))


def markup(text):
    return text.replace("[", '<ENAMEX TYPE="').replace("|", '">').replace("]", "</ENAMEX>")


def test_2018_text_is_all_but_the_markup(read):
    result = read(markup("  a < b &amp;\r\n\r\n[ORG|Trường Sao Mai [LOC|Huế]], [PER|Khoát ]đi\r\n"))
    assert result.texts == ["  a < b &amp;\n\nTrường Sao Mai Huế, Khoát đi"]
    assert result.entities == [("Trường Sao Mai Huế", "ORG"), ("Khoát", "PER"), ("Huế", "LOC")]
    assert result.notes == [("repaired", 3)]


@pytest.mark.parametrize(
    "tag", ["<enamex type='LOC'>", "<ENAMEX TYPE=LOC>", "<ENAMEX TYPE=“LOC” >"]
)
def test_2018_tags_as_people_type_them(read, tag):
    assert read(f"ở {tag}Huế</ENAMEX>").entities == [("Huế", "LOC")]


def test_2018_broken_tags_are_rejected_and_spare_their_neighbours(read):
    result = read(markup("[ORG|Trường [LOC|Huế]\n\nở] [LOC|Vinh] [PER|] [|ai]\n[PER|Khoát"))
    assert result.entities == [("Huế", "LOC"), ("Vinh", "LOC")]
    assert sorted(result.notes) == [("rejected", line) for line in (1, 3, 3, 3, 4)]


def test_2018_limits(read):
    with pytest.raises(InputError, match=":1: entities nested more than"):
        read(markup("[ORG|a " * (MAX_NESTING + 1)))
    with pytest.raises(InputError, match=":2: a tag without its >"):
        read('ở\n<ENAMEX TYPE="LOC"Huế</ENAMEX>')

import pytest

from spacy_vn_ta.corpora.spacing import spaces_before, spell_out


@pytest.mark.parametrize(
    ("word", "text"),
    [("Lê_Văn_Khoát", "Lê Văn Khoát"), ("TP._HCM", "TP. HCM"), ("Huế_-_Vinh", "Huế - Vinh")]
    + [("con__gái", "con gái")]
    + [(kept, kept) for kept in ("_", "__", "_a", "@kayal_v", "#mưa_to", "bao_cao.pdf")]
    + [(kept, kept) for kept in ("https://example.org/a_b", "le_khoat@example.org")],
)
def test_underscores_become_spaces_in_words_alone(word, text):
    assert spell_out(word) == text


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ("Huế ( Việt Nam ) , 5 % ; 30 / 4 !", "Huế (Việt Nam), 5%; 30/4!"),
        ('tàu " Sao Mai " và “ Sao Hôm ” ...', 'tàu "Sao Mai" và “Sao Hôm”...'),
        ('Bà nói : " Đi . | Về Huế " rồi đi .', 'Bà nói: "Đi. Về Huế" rồi đi.'),
        ('" Không đóng . | Bà nói : " Đi " .', '"Không đóng. Bà nói: "Đi".'),
        ('Không mở " , rồi " đi "', 'Không mở", rồi "đi"'),
        ("tàu `` Sao Mai '' đi", "tàu ``Sao Mai'' đi"),
        ("gặp H. . | ... Rồi đi", "gặp H. . ... Rồi đi"),
    ],
)
def test_punctuation_is_spaced_as_people_type_it(tokens, text):
    sentences = [sentence.split() for sentence in tokens.split("|")]
    pairs = zip(spaces_before(sentences), sum(sentences, []), strict=True)
    assert "".join(" " * space + word for space, word in pairs) == text

import csv
import io

import pytest

TWEETS = [[101, 7, 'கயல், "மதுரை" மழை'], [102, 7, "கோவை, மழை"]]
NAMES = [[101, 7, "LOC", "மதுரை", 7, 5]]
WORDS = [['"', "O"], ["Huế", "B-LOC"], ['"', "O"], [], ["1,5", "O"]]


def save(rows, quoting):
    stream = io.StringIO()
    csv.writer(stream, "excel-tab", quoting=quoting).writerows(rows)
    return stream.getvalue()


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC])
def test_a_spreadsheet_s_quoting_is_removed(read, quoting):
    assert read(save(WORDS, quoting)).texts == ['"Huế"', "1,5"]
    result = read(
        save(TWEETS, quoting), annotations=save([*NAMES, [102, 7, "X", '"', 0, 1]], quoting)
    )
    assert result.texts == [row[2] for row in TWEETS]
    assert (result.entities, result.notes) == ([("மதுரை", "LOC")], [("rejected", 2)])


@pytest.mark.parametrize("words", [['"Huế"', "mưa"], ['"', '""""'], ['""', "mưa"]])
def test_quotes_that_are_text_are_kept(read, words):
    assert read("".join(f"{word}\tO\n\n" for word in words)).texts == words

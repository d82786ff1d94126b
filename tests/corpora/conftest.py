import pytest

from spacy_vn_ta.corpora.labels import settle_overlaps
from spacy_vn_ta.corpora.reading import read_records
from spacy_vn_ta.corpora.records import Ledger


class Reading:
    """A file's records and ledger, checked to account for every entity."""

    def __init__(self, path, format=None, annotations=None, lang="vi", **options):
        ledger = Ledger()
        self.records = read_records(path, lang, format, annotations, ledger, **options)
        settle_overlaps(self.records, ledger)
        self.texts = [record.text for record in self.records]
        self.entities = [
            (record.text[entity.start : entity.end], entity.label)
            for record in self.records
            for layer in record.layers()
            for entity in layer
        ]
        self.notes = [(note.outcome, note.place.line) for note in ledger.notes]
        assert ledger.read == len(self.entities) + ledger.count("rejected")


@pytest.fixture
def write(tmp_path):
    def write(content, name="corpus.txt"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def read(write):
    def read(content, format=None, annotations=None, **options):
        path = write(content) if isinstance(content, str | bytes) else content
        second = None if annotations is None else write(annotations, "annotations.txt")
        return Reading(path, format, second, **options)

    return read

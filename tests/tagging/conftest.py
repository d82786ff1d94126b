import json

import pytest

import spacy_vn_ta
from spacy_vn_ta.tagging import records, tag_files


@pytest.fixture(scope="session")
def save_ruler(tmp_path_factory):
    def save(**names):
        nlp = spacy_vn_ta.blank("vi")
        patterns = [{"label": label, "pattern": name} for label, name in names.items()]
        nlp.add_pipe("entity_ruler").add_patterns(patterns)
        folder = tmp_path_factory.mktemp("pipeline")
        nlp.to_disk(folder)
        return folder

    return save


@pytest.fixture(scope="session")
def ruler(save_ruler):
    return save_ruler(LOC="Huế", PER="Lê Khoát")


@pytest.fixture
def tagged(ruler, tmp_path):
    """The records that come of a file with this name and content."""

    def run(name, content, **options):
        source, target = tmp_path / name, tmp_path / "out.jsonl"
        source.write_bytes(content.encode() if isinstance(content, str) else content)
        tag_files(ruler, source, target, **options)
        return [json.loads(line) for line in target.read_text("utf-8").splitlines()]

    return run


@pytest.fixture
def many_chunks(tmp_path, monkeypatch):
    """A file of 60 chunks of 5 records."""
    monkeypatch.setattr(records, "CHUNK_RECORDS", 5)
    path = tmp_path / "many.txt"
    path.write_text("".join(f"{n} Lê Khoát ở {'và ' * (n % 7)}Huế\n" for n in range(300)), "utf-8")
    return path

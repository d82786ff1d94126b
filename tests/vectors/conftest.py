import pytest

from spacy_vn_ta.vectors.settings import Settings, ignore_progress
from spacy_vn_ta.vectors.spool import write_spool
from spacy_vn_ta.vectors.vocabulary import build_vocabulary


@pytest.fixture(scope="session")
def spooled(tmp_path_factory):
    """The spool and the vocabulary of some lines, in blocks so small that there are many."""
    path = tmp_path_factory.mktemp("spool") / "tokens"

    def make(lines, **options):
        settings = Settings(**{"min_count": 1, **options})
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("spacy_vn_ta.vectors.spool._BLOCK_TOKENS", 8)
            patch.setattr("spacy_vn_ta.vectors.spool._CACHED_CHUNKS", 3)
            spool = write_spool(lines, path, settings, ignore_progress)
        return spool, build_vocabulary(spool, settings)

    return make

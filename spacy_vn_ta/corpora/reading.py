from pathlib import Path
from .conll import read_conll
from .fire import read_fire
from .records import Ledger
from .sources import text_files
from .vlsp2016 import read_vlsp2016


def read_records(path, lang, format, ledger, *, annotations=None, column=None, members=()):
    files = text_files(path, members)
    if format == "fire":
        return read_fire(files, text_files(annotations), ledger)
    if format == "vlsp2016":
        return [r for f, l in files for r in read_vlsp2016(f, l, lang, ledger)]
    return [r for f, l in files for r in read_conll(f, l, lang, ledger, column)]


def read_docs(path, lang, format=None, annotations=None, *, column=None, members=()):
    from .docs import make_vocab, read_docbin, record_to_doc

    path, vocab = Path(path), make_vocab(lang)
    if path.suffix == ".spacy":
        return read_docbin(path, vocab)
    records = read_records(
        path, lang, format, Ledger(), annotations=annotations, column=column, members=members
    )
    return [record_to_doc(r, vocab) for r in records]

"""Empty, ready and trained pipelines.

spaCy is imported late: this module loads with the package, in commands that never need it.
"""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .files import InputError

if TYPE_CHECKING:
    from spacy.language import Language

LANGUAGES = ("vi", "ta")
READY_PIPELINES = Path(__file__).parent / "ready"


def blank(lang: str) -> "Language":
    """An empty pipeline for "vi" or "ta" with our tokenizer."""
    import spacy

    _check_language(lang)
    tokenizer = {"@tokenizers": "spacy_vn_ta.Tokenizer.v1"}
    return spacy.blank(lang, config={"nlp": {"tokenizer": tokenizer}})


def load(lang: str, **options: Any) -> "Language":
    """The ready pipeline for "vi" or "ta". Options are those of `spacy.load`."""
    import spacy

    _check_language(lang)
    return spacy.load(READY_PIPELINES / lang, **options)


def find_pipeline(name: str | Path) -> Path:
    """The folder of a pipeline, named as "vi", "ta", a folder or an installed package."""
    if isinstance(name, str) and name in LANGUAGES:
        return READY_PIPELINES / name
    if Path(name, "config.cfg").is_file():
        return Path(name)
    if str(name).isidentifier() and (package := find_spec(str(name))) and package.origin:
        for config in Path(package.origin).parent.glob("*/config.cfg"):
            return config.parent
    raise InputError(
        name,
        "not a pipeline: expected vi, ta, an installed pipeline, "
        "or a folder with a config.cfg, such as training/NAME/model-best",
    )


def use_gpu(gpu_id: int) -> None:
    """Put the pipelines that are made from now on onto this GPU; -1 leaves them on the CPU."""
    import spacy

    if gpu_id >= 0:
        try:
            spacy.require_gpu(gpu_id)
        except (ValueError, RuntimeError) as error:
            raise InputError(f"--gpu-id {gpu_id}", str(error)) from error


def load_pipeline(name: str | Path, gpu_id: int = -1) -> "Language":
    """Load what `find_pipeline` finds, or raise an InputError."""
    import spacy

    folder = find_pipeline(name)
    use_gpu(gpu_id)
    # An installed pipeline may import code of its own when it is loaded by name.
    source = folder if name in LANGUAGES or Path(name).is_dir() else name
    try:
        return spacy.load(source)
    except Exception as error:  # A damaged file can fail in any of spaCy's readers.
        cause = " ".join(str(error).split())[:300]
        raise InputError(name, f"cannot load this pipeline: {cause}") from error


def _check_language(lang: str) -> None:
    if lang not in LANGUAGES:
        raise ValueError(f"Unknown language {lang!r}: expected one of {', '.join(LANGUAGES)}")

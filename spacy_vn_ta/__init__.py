"""Vietnamese and Tamil named entity recognition for spaCy, with error analysis."""

from .loading import blank, load

__all__ = ["blank", "load"]

"""Corpus files to Docs and back."""

from .reading import read_docs

__all__ = ["read_docs"]

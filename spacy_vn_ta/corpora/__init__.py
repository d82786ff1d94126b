"""Corpus files to Docs and back."""

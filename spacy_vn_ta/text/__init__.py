"""Lookup keys, tokenizers, sentences and tag schemes."""

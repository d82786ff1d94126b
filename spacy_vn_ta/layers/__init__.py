"""Thinc architectures: the adapter between spaCy and torch."""

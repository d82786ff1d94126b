"""Inconsistencies within and between corpora, found without a model."""

from .report import audit_corpora

__all__ = ["audit_corpora"]

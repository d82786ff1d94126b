"""Errors, comparisons and audits: pure functions over spans."""

from .alignment import TextMismatch
from .comparison import compare_systems
from .errors import analyze_errors

__all__ = ["TextMismatch", "analyze_errors", "compare_systems"]

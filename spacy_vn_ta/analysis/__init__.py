"""Scores, error types and audits: pure functions over spans."""

"""Tagging files in bulk, on one machine or a cluster."""

"""Streaming files through a pipeline, on one core or a cluster."""

from .run import Tally, tag_files

__all__ = ["Tally", "tag_files"]

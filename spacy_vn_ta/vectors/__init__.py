"""Word vectors: training, files and lookup."""

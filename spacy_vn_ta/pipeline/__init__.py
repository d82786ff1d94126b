"""spaCy components and their factories."""

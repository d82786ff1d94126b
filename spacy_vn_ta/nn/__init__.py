"""The networks and the CRF, which know nothing of spaCy."""

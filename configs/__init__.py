"""Training configs, installed as `spacy_vn_ta.configs`."""

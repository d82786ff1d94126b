"""What `spacy train` needs from us, and distillation."""

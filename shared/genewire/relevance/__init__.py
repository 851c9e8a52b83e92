"""How sure it is that an article names a concept, and is about it: EP, confidence and subject."""

"""Finds where a text names something: the CRF, its second pass, the rules on spans and the dictionary tagger."""

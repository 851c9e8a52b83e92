"""What can be read off a text with no model: tokens, name keys, sentences and abbreviations."""
